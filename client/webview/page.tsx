import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Pausable } from '../../simulation/simulate';
import type { Cascade } from '../../simulation/study/cascade';
import { contradictionIn, withEdits } from '../../simulation/study/edits';
import {
  type Choices,
  compareProtections,
  type Comparison,
  runWithoutLimits,
  type Side,
} from '../../simulation/study/comparison';
import { type Experiment, EXPERIMENTS, runExperiment } from '../../simulation/study/experiments';
import { defaultSlowMs, usualPhases } from '../../simulation/study/outage';
import { HOW_ROUTES_ARE_JUDGED, routeTable, serviceTable, type Table } from '../../simulation/study/tables';
import { verdictOf } from '../../simulation/study/verdict';
import { BreakerLog } from './breaker-log';
import { Charts } from './charts';
import { ConditionControl } from './condition-control';
import { DrillOffer } from './drill-offer';
import { editor } from './editor';
import { Figures } from './figures';
import { Heading } from './heading';
import type { Notice } from './messages';
import { PathGraph } from './path-graph';
import { ProtectionControls } from './protection-controls';
import { ResultTable } from './result-table';
import { type Change, simulatedProtections, type Settings } from './settings';
import { refuseIfTooLarge } from './size-limit';
import { Transport } from './transport';
import { usePausable } from './use-pausable';

interface Props {
  cascade: Cascade;
  settings: Settings;
  notice?: Notice;
  /** The call is no longer in the code, so nothing can be written for it. */
  isLost?: boolean;
  /** Why no drill can be run here. */
  drillRefusal?: string;
  change: Change;
}

export function Page({
  cascade: written,
  settings,
  notice,
  isLost,
  drillRefusal,
  change,
}: Props): JSX.Element {
  const [isPlaying, setPlaying] = useState(false);
  const cascade = useMemo(() => {
    const edited = withEdits(written, settings.edits);
    edited.scenario.seed = settings.seed ?? edited.scenario.seed;
    return edited;
  }, [written, settings.edits, settings.seed]);
  const verdict = useMemo(() => verdictOf(cascade), [cascade]);
  const usualSlowMs = useMemo(() => defaultSlowMs(cascade), [cascade]);

  const { durationMs } = cascade.scenario;
  const experiment = EXPERIMENTS.find(({ id }) => id === settings.experiment);
  const choices: Choices = {
    phases: settings.phases ?? (settings.condition && usualPhases(settings.condition, durationMs)),
    slowMs: settings.slowMs ?? usualSlowMs,
    protections: simulatedProtections(cascade, settings),
  };
  const isLimitAssumed = cascade.figures.some(({ isWhatIf, value }) => isWhatIf && value > 0);
  const { result, problem, isBusy } = usePausable(
    () => run(cascade, experiment, choices, isLimitAssumed),
    [cascade, experiment, JSON.stringify(choices)],
  );
  // Until it is played, the path shows the same seconds as the summary and the tables.
  const rest = settings.atMs === undefined ? result?.period : undefined;
  const atMs = Math.min(durationMs, settings.atMs ?? (rest ? (rest.from + rest.to) * 500 : 0));
  const second = Math.min(Math.ceil(durationMs / 1000) - 1, Math.floor(atMs / 1000));
  const service = verdict.service ?? Object.keys(cascade.scenario.services)[0] ?? '';

  return (
    <main aria-busy={isBusy}>
      <Heading cascade={cascade} verdict={verdict} />
      <div class="row">
        {!experiment && (
          <ConditionControl
            {...{ cascade, settings, choices, usualSlowMs, change }}
            playingAtMs={isPlaying ? atMs : undefined}
          />
        )}
        {cascade.calls.length > 0 && (
          <select
            class="experiments"
            aria-label="Experiment"
            value={experiment?.id ?? ''}
            onChange={({ currentTarget }) =>
              change({ experiment: currentTarget.value || undefined, atMs: undefined })
            }
          >
            <option value="">{experiment ? 'Back to this call' : 'Experiments…'}</option>
            {EXPERIMENTS.map(({ id, title }) => (
              <option value={id}>{title}</option>
            ))}
          </select>
        )}
      </div>
      {problem && (
        <p class="problem" role="alert">
          This cannot be simulated. {problem}
        </p>
      )}
      {result && (
        <>
          <p class="summary" role="status">
            {result.summary}
          </p>
          {result.sides.map((side) => (
            <PathGraph
              cascade={cascade}
              side={side}
              atMs={atMs}
              period={rest ?? { from: second, to: second + 1 }}
            />
          ))}
          <Transport
            {...{ atMs, durationMs, isPlaying, setPlaying, rest }}
            seek={(to) => change({ atMs: to })}
          />
        </>
      )}
      {!experiment && cascade.calls.length > 0 && (
        <ProtectionControls {...{ cascade, settings, notice, isLost, change }} />
      )}
      {editor && !experiment && (
        <DrillOffer
          condition={settings.condition}
          slowMs={choices.slowMs}
          refusal={drillRefusal}
          isLost={isLost}
        />
      )}
      {result && (
        <>
          <Charts
            cascade={cascade}
            sides={result.sides}
            unlimited={result.unlimited}
            service={service}
            atMs={atMs}
          />
          <h2>
            Seconds {result.period.from} to {result.period.to}
          </h2>
          <ResultTables comparison={result} />
          <BreakerLog sides={result.sides} />
        </>
      )}
      <Figures {...{ cascade, settings, notice, isLost, change }} />
    </main>
  );
}

function ResultTables({ comparison }: { comparison: Comparison }): JSX.Element {
  const tables = useMemo(
    () => [routeTable, serviceTable].map((make) => make(comparison.sides, comparison.period)),
    [comparison],
  );
  const [routes, services] = tables as [Table, Table];
  return (
    <>
      <ResultTable table={routes} />
      <p class="muted">{HOW_ROUTES_ARE_JUDGED}</p>
      <ResultTable table={services} />
    </>
  );
}

function* run(
  cascade: Cascade,
  experiment: Experiment | undefined,
  choices: Choices,
  liftsLimits: boolean,
): Pausable<Comparison & { unlimited?: Side[] }> {
  const contradiction = contradictionIn(cascade);
  if (contradiction) throw new Error(contradiction);
  refuseIfTooLarge(cascade.scenario);
  if (experiment) return yield* runExperiment(cascade, experiment);
  const comparison = yield* compareProtections(cascade, choices);
  if (!liftsLimits) return comparison;
  const [first, second] = comparison.sides;
  return { ...comparison, unlimited: [yield* runWithoutLimits(first), yield* runWithoutLimits(second)] };
}
