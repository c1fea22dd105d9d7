import type { JSX } from 'preact';
import type { Cascade } from '../../simulation/study/cascade';
import type { Choices } from '../../simulation/study/comparison';
import { formatMs } from '../../simulation/study/format';
import { type Condition, CONDITIONS } from '../../simulation/study/outage';
import type { Change, Settings } from './settings';

const LABELS: Record<Condition, string> = { healthy: 'Healthy', slow: 'Slow', down: 'Down' };

interface Props {
  cascade: Cascade;
  settings: Settings;
  choices: Choices;
  usualSlowMs: number;
  /** Absent while paused. */
  playingAtMs?: number;
  change: Change;
}

export function ConditionControl({
  cascade,
  settings,
  choices,
  usualSlowMs,
  playingAtMs,
  change,
}: Props): JSX.Element {
  const past = choices.phases?.filter(({ fromMs }) => fromMs <= (playingAtMs ?? 0));
  const current =
    playingAtMs === undefined || !past ? settings.condition : (past.at(-1)?.condition ?? 'healthy');
  // The same seed replays the past exactly, so a switch during play changes only what follows it.
  const choose = (condition: Condition): void =>
    change({
      condition,
      phases: playingAtMs === undefined || !past ? undefined : [...past, { fromMs: playingAtMs, condition }],
    });
  return (
    <>
      <div class="row" role="radiogroup" aria-label={`Condition of ${cascade.dependency}`}>
        <b class="name">{cascade.dependency}</b>
        {cascade.scenario.faults.length > 0 && (
          <label>
            <input
              type="radio"
              name="condition"
              checked={!current}
              onChange={() => change({ condition: undefined, phases: undefined })}
            />
            As in the file
          </label>
        )}
        {CONDITIONS.map((condition) => (
          <label>
            <input
              type="radio"
              name="condition"
              checked={condition === current}
              onChange={() => choose(condition)}
            />
            {LABELS[condition]}
          </label>
        ))}
      </div>
      <label class="latency">
        <input
          type="range"
          aria-label="Latency when slow"
          aria-valuetext={formatMs(choices.slowMs)}
          min={100}
          max={Math.max(2 * usualSlowMs, choices.slowMs)}
          step={100}
          value={choices.slowMs}
          disabled={!choices.phases?.some(({ condition }) => condition === 'slow')}
          onInput={({ currentTarget }) => change({ slowMs: currentTarget.valueAsNumber })}
        />
        <span>{formatMs(choices.slowMs)}</span>
      </label>
    </>
  );
}
