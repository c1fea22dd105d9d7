import ts from 'typescript';
import { USUAL_BREAKER } from '../../../../simulation/study/protect';
import type { Breaker, BreakerSettings } from '../../analysis/inventory';
import { Project } from '../../analysis/project';
import type { CallNode } from '../../syntax/nodes';
import { ofKind } from '../../analysis/values/value';
import { policyById } from '../../catalog/lookup';
import type { BreakerTraits } from '../../catalog/policy-entry';
import { valuesOf } from '../callers';
import type { Draft } from '../edits/draft';
import { bare, operand, setOptions, slotAt, writtenAt, type Option } from '../edits/options';
import { withhold } from '../fix';
import { exportName, requireVersion } from './library-exports';

type Tuned = keyof Omit<BreakerSettings, 'window' | 'windowMs' | 'jitter'>;

const USUAL: Record<Tuned, number> = { ...USUAL_BREAKER, consecutiveFailures: 5 };

/** For each setting, the range that is left alone. */
const SOUND: Record<Tuned, { low: number; high: number }> = {
  minimumCalls: { low: 3, high: Infinity },
  consecutiveFailures: { low: 3, high: Infinity },
  threshold: { low: 0.1, high: 0.9 },
  openMs: { low: 1000, high: 120_000 },
  probes: { low: 1, high: 20 },
};

export function traitsOf({ library }: Breaker): BreakerTraits {
  return policyById(library)?.breaker ?? withhold(`it is not known how to change a breaker of ${library}`);
}

/** For a fix after which the breaker would reject more calls than it does. */
export function refuseIfClientErrorsCount({ countsClientErrors }: Breaker): void {
  if (countsClientErrors)
    withhold(
      'it counts 4xx as a failure, so a few bad requests would shut out healthy ones; stop that first',
    );
}

export function setBreakerOptions(draft: Draft, breaker: Breaker, options: Option[]): void {
  const slot = slotAt(draft.callAt(breaker.expression), traitsOf(breaker).optionsArgument);
  const nested = options.filter(({ name }) => name.includes('.'));
  if (nested.some(({ name }) => !isWrittenOut(writtenAt(slot.given, name.replace(/\..*/, '')))))
    withhold('its settings are made elsewhere');
  setOptions(
    draft,
    slot,
    options.map((option) => ({ ...option, overridesSpread: true })),
  );
}

function isWrittenOut(value: ts.Expression | undefined): boolean {
  return (
    value !== undefined && (ts.isObjectLiteralExpression(bare(value)) || ts.isNewExpression(bare(value)))
  );
}

export function tune(draft: Draft, breaker: Breaker): void {
  const { settings, library, expression } = breaker;
  const made = draft.callAt(expression);
  const { options: names, optionsArgument } = traitsOf(breaker);
  const options = (Object.keys(SOUND) as Tuned[]).flatMap((setting): Option[] => {
    const { low, high } = SOUND[setting];
    const value = settings[setting];
    if (value === undefined || (low <= value && value <= high)) return [];
    const usual = USUAL[setting];
    if ((setting === 'threshold' && value > high) || (setting === 'openMs' && value < low))
      refuseIfClientErrorsCount(breaker);
    if (setting === 'consecutiveFailures') return (draft.replace(consecutiveCount(made), `${usual}`), []);
    const { name, times = 1 } = names[setting] ?? withhold(`${library} has no such setting`);
    if (isBackoff(draft, writtenAt(made.arguments?.[optionsArgument], name)))
      withhold('its open time comes from a backoff');
    const isWindowTooSmall = setting === 'minimumCalls' && (settings.window ?? Infinity) < usual;
    const window =
      isWindowTooSmall && names.window ? [{ name: names.window.name, value: `${USUAL_BREAKER.window}` }] : [];
    return [{ name, value: `${usual * times}` }, ...window];
  });
  setBreakerOptions(draft, breaker, options);
}

function isBackoff({ workspace }: Draft, written: ts.Expression | undefined): boolean {
  const values = written ? valuesOf(new Project(workspace), written) : [];
  return ofKind(values, 'external').some(({ path }) => path.endsWith('Backoff()'));
}

function mayBeMissing({ workspace }: Draft, written: ts.Expression): boolean {
  return valuesOf(new Project(workspace), written).some(
    ({ kind }) => kind === 'nothing' || kind === 'parameter',
  );
}

function consecutiveCount(made: CallNode): ts.Node {
  const counter = writtenAt(made.arguments?.[1], 'breaker');
  return (
    (counter && ts.isNewExpression(counter) && counter.arguments?.[0]) ||
    withhold('its settings are made elsewhere')
  );
}

const JITTER = '(0.8 + 0.4 * Math.random())';

export function addJitter(draft: Draft, breaker: Breaker): void {
  const { library, settings, expression } = breaker;
  const { jitter } = traitsOf(breaker);
  if (jitter.mechanism === 'option')
    return setBreakerOptions(draft, breaker, [{ name: jitter.option, value: '0.2' }]);
  const made = draft.callAt(expression);
  const openTime = (written: ts.Expression | undefined): string => {
    const number = written && ts.isNewExpression(written) ? written.arguments?.[0] : written;
    if (isBackoff(draft, number)) withhold('its backoff is made elsewhere');
    // The library has a default for a missing time, and none for NaN.
    if (number && jitter.mechanism === 'drawn-open-time' && mayBeMissing(draft, number))
      withhold('its open time may not be set');
    return number ? operand(number) : String(settings.openMs ?? withhold('its open time cannot be read'));
  };
  if (jitter.mechanism === 'drawn-open-time') {
    // It has no hook for the open time. Drawn once for each process, it still keeps a fleet out of step.
    return setBreakerOptions(draft, breaker, [
      { name: jitter.option, value: (written) => `${openTime(written)} * ${JITTER}` },
    ]);
  }
  requireVersion(draft, expression.file, library, jitter.since);
  const value = (written: ts.Expression | undefined): string => {
    const replaced = written && ts.isNewExpression(written) ? written.expression : undefined;
    return `new ${exportName(draft, made, library, jitter.name, replaced)}(() => ${openTime(written)} * ${JITTER})`;
  };
  setBreakerOptions(draft, breaker, [{ name: jitter.option, value }]);
}
