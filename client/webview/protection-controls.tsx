import type { ComponentChildren, JSX } from 'preact';
import { type BreakerValues, callsAt, type Cascade } from '../../simulation/study/cascade';
import { protectionsOf } from '../../simulation/study/protect';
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
  type Switch,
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
  const written = protectionsOf(callsAt(cascade.scenario, cascade.calls)[0]);
  const set = (value: Partial<ProtectionValues>): void =>
    change({ values: { ...settings.values, ...value } });
  const protection = (name: Switch, label: string, fields?: ComponentChildren): JSX.Element => (
    <span class={`protection ${name}`}>
      <label>
        <input
          type="checkbox"
          checked={name in chosen}
          onChange={({ currentTarget }) =>
            change({ switches: { ...settings.switches, [name]: currentTarget.checked } })
          }
        />
        {label}
      </label>
      <fieldset disabled={!(name in chosen)}>{fields}</fieldset>
    </span>
  );
  const isNew = (Object.keys(chosen) as Switch[]).some(
    (name) => JSON.stringify(chosen[name]) !== JSON.stringify(written[name]),
  );
  // Retries that the client already makes must not be added a second time.
  const toApply = { ...chosen, retries: chosen.retries === written.retries ? undefined : chosen.retries };

  return (
    <section class="protections" aria-label="Protections">
      <div class="row">
        {protection(
          'timeoutMs',
          'Timeout',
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
          'Bulkhead',
          <NumberField
            label="Bulkhead limit"
            value={values.bulkhead.limit}
            min={1}
            isWhole
            onChange={(limit) => set({ bulkhead: { limit } })}
          />,
        )}
        {protection(
          'retries',
          'Retry',
          <>
            <NumberField
              label="Number of retries"
              value={values.retries}
              min={1}
              max={99}
              isWhole
              onChange={(retries) => set({ retries })}
            />{' '}
            ×
          </>,
        )}
        {protection('fallback', 'Fallback')}
      </div>
      {protection(
        'breaker',
        'Breaker',
        <BreakerFields values={values.breaker} set={(breaker) => set({ breaker })} />,
      )}
      {!cascade.isRead && (toApply.retries || (chosen.fallback && !written.fallback)) && (
        <p class="muted">
          ⚠ This call may write. A retry can repeat the write, and a fallback must never report it as done.
        </p>
      )}
      {editor && (
        <div class="row">
          <EditButton
            request={{ kind: 'apply', protections: toApply }}
            disabled={isLost || !isNew}
            notice={notice}
          >
            Apply to code
          </EditButton>
          {!isLost && !isNew && Object.keys(chosen).length > 0 && (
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
  set: (values: BreakerValues) => void;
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
      onChange={(value) => {
        const next = { ...values, [name]: Number((value / scale).toFixed(5)) };
        set({ ...next, minimumCalls: Math.min(next.minimumCalls, next.window) });
      }}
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
