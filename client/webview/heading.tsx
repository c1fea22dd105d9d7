import type { JSX } from 'preact';
import type { Cascade } from '../../simulation/study/cascade';
import { plural } from '../../simulation/study/format';
import type { Verdict } from '../../simulation/study/verdict';
import { editor } from './editor';
import { SourceLink } from './source-link';

export function Heading({ cascade, verdict }: { cascade: Cascade; verdict: Verdict }): JSX.Element {
  const { steps, paths, figures } = cascade;
  const assumed = figures.filter(({ origin }) => origin === 'assumed').length;
  const whatIf = figures.find(({ isWhatIf, value }) => isWhatIf && value === 0);
  return (
    <header>
      <h1 aria-live="polite">{verdict.sentence}</h1>
      <p class="muted">
        {verdict.reasoning}{' '}
        <button class="link" onClick={() => document.getElementById('numbers')?.focus()}>
          {assumed > 0 ? `${plural(assumed, 'number')} assumed` : 'Where the numbers come from'}
        </button>
        {whatIf && (
          <>
            {' · '}
            <button
              class="link"
              onClick={() => document.querySelector<HTMLElement>('.what-if input')?.focus()}
            >
              Try a limit
            </button>
          </>
        )}
      </p>
      {editor && paths.names.length > 1 && (
        <label class="row">
          Path from
          <select
            onChange={({ currentTarget }) =>
              editor?.postMessage({ kind: 'choose-entry', entry: currentTarget.value })
            }
          >
            {paths.names.map((name, index) => (
              <option value={name} selected={index === paths.chosen}>
                {name}
              </option>
            ))}
          </select>
        </label>
      )}
      <ol class="steps" aria-label="Call path">
        {steps.map(({ name, source }) => (
          <li>
            <SourceLink source={source}>{name}</SourceLink>
          </li>
        ))}
      </ol>
    </header>
  );
}
