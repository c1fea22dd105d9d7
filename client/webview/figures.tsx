import type { JSX } from 'preact';
import { type Cascade, type Figure, SLOT_MEANINGS } from '../../simulation/study/cascade';
import { contradictionIn, mayBeZero } from '../../simulation/study/edits';
import { EditButton } from './edit-button';
import { editor } from './editor';
import type { Notice } from './messages';
import { NoticeLines } from './notice-lines';
import { NumberField } from './number-field';
import type { Change, Settings } from './settings';
import { pointOf, SourceLink } from './source-link';

const ORIGINS: Record<Figure['origin'], string> = {
  read: 'read from code',
  configured: 'configured',
  default: 'default',
  measured: 'measured',
  assumed: 'assumed',
  edited: 'edited here',
};

interface Props {
  cascade: Cascade;
  settings: Settings;
  notice?: Notice;
  isLost?: boolean;
  change: Change;
}

/** Every number of the scenario, with where it came from. */
export function Figures({ cascade, settings, notice, isLost, change }: Props): JSX.Element {
  const { figures, services, premises, notes, scenario } = cascade;
  const edited = figures.filter(({ origin }) => origin === 'edited');
  const contradiction = contradictionIn(cascade);
  const edit = (id: string, value: number): void => change({ edits: { ...settings.edits, [id]: value } });
  return (
    <section aria-labelledby="numbers">
      <h2 id="numbers" tabIndex={-1}>
        Numbers
      </h2>
      <table class="numbers" aria-label="Numbers">
        {services.map(({ name, slotsAre }) => (
          <tbody key={name}>
            <tr>
              <th class="group" colSpan={3} scope="rowgroup">
                {name}
                {slotsAre && scenario.services[name]?.workers && (
                  <span class="muted"> – its slots are the {SLOT_MEANINGS[slotsAre]}</span>
                )}
              </th>
            </tr>
            {figures
              .filter(({ service }) => service === name)
              .map((figure) => (
                <FigureRow key={figure.id} cascade={cascade} figure={figure} edit={edit} />
              ))}
          </tbody>
        ))}
      </table>
      {contradiction && (
        <p class="problem" role="alert">
          {contradiction}
        </p>
      )}
      <div class="row">
        {editor && (
          <EditButton
            request={{ kind: 'save', edits: settings.edits }}
            disabled={isLost || !!contradiction || !edited.some(({ canBeSaved }) => canBeSaved)}
            notice={notice}
          >
            Save numbers
          </EditButton>
        )}
        <button class="secondary" disabled={edited.length === 0} onClick={() => change({ edits: {} })}>
          Reset numbers
        </button>
        <label>
          Seed{' '}
          <NumberField
            label="Seed"
            value={scenario.seed}
            min={0}
            max={0xffff_ffff}
            isWhole
            onChange={(seed) => change({ seed })}
          />
        </label>
        <NoticeLines notice={notice} about="save" />
      </div>
      <ul class="muted">
        {premises.map((premise) => (
          <li>Assumed: {premise}.</li>
        ))}
        {notes.map((note) => (
          <li>{note}</li>
        ))}
        <li>
          Arrivals are random. A request whose caller has left is dropped from a queue but, once started, runs
          to its end.
        </li>
      </ul>
    </section>
  );
}

function FigureRow({
  cascade,
  figure,
  edit,
}: {
  cascade: Cascade;
  figure: Figure;
  edit: (id: string, value: number) => void;
}): JSX.Element {
  const { id, kind, service, label, value, unit, origin, source, field } = figure;
  const isWhole = unit === '';
  const least = kind === 'rate' ? 0.01 : 1;
  return (
    <tr class={figure.isWhatIf && 'what-if'}>
      <th scope="row">{label}</th>
      <td class="value">
        {field ? (
          <NumberField
            label={`${service} ${label}`}
            value={value}
            min={mayBeZero(cascade, figure) ? 0 : least}
            isWhole={isWhole}
            onChange={(to) => edit(figure.editedAs ?? id, to)}
          />
        ) : (
          value.toLocaleString('en-US')
        )}{' '}
        {unit}
      </td>
      <td>
        <span class={`origin ${origin}`}>{figure.isWhatIf ? 'what-if' : ORIGINS[origin]}</span>{' '}
        {editor && origin === 'edited' && !figure.canBeSaved && (
          <span class="muted">seawall.json has no place for it</span>
        )}
        {source && origin !== 'edited' && <SourceLink source={source}>{pointOf(source)}</SourceLink>}
      </td>
    </tr>
  );
}
