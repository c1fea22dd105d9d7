import type { ComponentChildren, JSX } from 'preact';
import { type BreakerValues, callsAt, type Cascade, type Switch } from '../../simulation/study/cascade';
import { differences, protectionsOf, SWITCH_NAMES, SWITCHES } from '../../simulation/study/protect';
import { EditButton } from './edit-button';
import { editor } from './editor';
import type { Notice } from './messages';
import { NoticeLines } from './notice-lines';
import { NumberField } from './number-field';
import {
  type Change,
  chosenProtections,
  type ProtectionValues,
  protectionValues,
  type Settings,
} from './settings';

interface Props {
  cascade: Cascade;
  settings: Settings;
  notice?: Notice;
  isLost?: boolean;
  change: Change;
}

export function ProtectionControls({ cascade, settings, notice, isLost, change }: Props): JSX.Element {
  const values = protectionValues(cascade, settings);
  const chosen = chosenProtections(cascade, settings);
  const { written = protectionsOf(callsAt(cascade.scenario, cascade.calls)[0]), locks = {} } =
    cascade.editing ?? {};
  const set = (value: Partial<ProtectionValues>): void =>
    change({ values: { ...settings.values, ...value } });
  const protection = (name: Switch, fields?: ComponentChildren): JSX.Element => (
    <span class={`protection ${name}`}>
      <label>
        <input
          type="checkbox"
          checked={name in chosen}
          disabled={name in locks}
          aria-describedby={locks[name] && `lock-${name}`}
          onChange={({ currentTarget }) =>
            change({ switches: { ...settings.switches, [name]: currentTarget.checked } })
          }
        />
        {SWITCH_NAMES[name]}
      </label>
      <fieldset disabled={!(name in chosen) || locks[name]?.keepsValue}>{fields}</fieldset>
    </span>
  );
  const changed = differences(chosen, written);
  const removed = changed.filter((name) => !(name in chosen));

  return (
    <section class="protections" aria-label="Protections">
      <div class="row">
        {protection(
          'timeoutMs',
          <>
            <NumberField
              label="Timeout in milliseconds"
              value={values.timeoutMs}
              min={1}
              isWhole
              onChange={(timeoutMs) => set({ timeoutMs })}
            />{' '}
            ms
          </>,
        )}
        {protection(
          'bulkhead',
          <NumberField
            label="Bulkhead limit"
            value={values.bulkhead.limit}
            max={100_000}
            min={1}
            isWhole
            onChange={(limit) => set({ bulkhead: { limit } })}
          />,
        )}
        {protection(
          'retries',
          <>
            <NumberField
              label="Number of retries"
              value={values.retries}
              min={1}
              max={10}
              isWhole
              onChange={(retries) => set({ retries })}
            />{' '}
            ×
          </>,
        )}
        {protection('fallback')}
      </div>
      {protection(
        'breaker',
        <BreakerFields
          values={values.breaker}
          set={(part) => set({ breaker: { ...(settings.values.breaker ?? values.breaker), ...part } })}
        />,
      )}
      {SWITCHES.filter((name) => name in locks).map((name) => (
        <p class="muted locks" id={`lock-${name}`}>
          {SWITCH_NAMES[name]} cannot be {written[name] ? 'removed' : 'added'} from here:{' '}
          {locks[name]?.reason}.
        </p>
      ))}
      {!cascade.isRead &&
        changed.some((name) => name in chosen && (name === 'retries' || name === 'fallback')) && (
          <p class="muted">
            ⚠ This call may write. A retry can repeat the write, and a fallback must never report it as done.
          </p>
        )}
      {editor && (
        <div class="row">
          <EditButton
            request={{ kind: 'apply', protections: chosen }}
            disabled={isLost || changed.length === 0}
            notice={notice}
          >
            Apply to code
          </EditButton>
          {removed.length > 0 && (
            <span>It removes: {removed.map((name) => SWITCH_NAMES[name].toLowerCase()).join(', ')}.</span>
          )}
          {!isLost && changed.length === 0 && Object.keys(chosen).length > 0 && (
            <span class="muted">The code already has these.</span>
          )}
          <NoticeLines notice={notice} about="apply" />
        </div>
      )}
    </section>
  );
}

function BreakerFields({
  values,
  set,
}: {
  values: BreakerValues;
  set: (part: Partial<BreakerValues>) => void;
}): JSX.Element {
  const field = (
    name: keyof BreakerValues,
    label: string,
    min: number,
    max: number,
    scale = 1,
  ): JSX.Element => (
    <NumberField
      {...{ label, min, max }}
      isWhole={scale === 1}
      value={Number((values[name] * scale).toFixed(3))}
      onChange={(value) => set({ [name]: Number((value / scale).toFixed(name === 'openMs' ? 0 : 5)) })}
    />
  );
  return (
    <>
      <span>opens at {field('threshold', 'Failure threshold in percent', 1, 100, 100)} %</span>
      <span>of the last {field('window', 'Window in calls', 1, 10_000)}</span>
      <span>(at least {field('minimumCalls', 'Minimum calls', 1, values.window)}),</span>
      <span>for {field('openMs', 'Open time in seconds', 0.1, 3600, 0.001)} s</span>
      <span>± {field('jitter', 'Jitter in percent', 0, 100, 100)} %;</span>
      <span>closes after {field('probes', 'Probes', 1, 100)} probes</span>
    </>
  );
}
