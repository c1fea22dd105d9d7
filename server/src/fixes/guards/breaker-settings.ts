import ts from 'typescript';
import type { Breaker, BreakerSettings } from '../../analysis/inventory';
import type { CallNode } from '../../analysis/syntax/nodes';
import type { Draft } from '../edits/draft';
import { bare, operand, setOptions, slotAt, writtenAt, type Option } from '../edits/options';
import { withhold } from '../fix';
import { cockatielName } from './cockatiel-names';

type Tuned = keyof Omit<BreakerSettings, 'window' | 'windowMs' | 'jitter'>;

/** For each setting, the range that is left alone, and each library's option with its usual value. */
const TUNING: Record<
  Tuned,
  { low: number; high: number } & Record<string, number | [option: string, usual: string]>
> = {
  minimumCalls: {
    low: 3,
    high: Infinity,
    cockatiel: ['breaker.minimumNumberOfCalls', '10'],
    opossum: ['volumeThreshold', '10'],
    seawall: ['breaker.minimumCalls', '10'],
  },
  consecutiveFailures: { low: 3, high: Infinity },
  threshold: {
    low: 0.1,
    high: 0.9,
    cockatiel: ['breaker.threshold', '0.5'],
    opossum: ['errorThresholdPercentage', '50'],
    seawall: ['breaker.threshold', '0.5'],
  },
  openMs: {
    low: 1000,
    high: 120_000,
    cockatiel: ['halfOpenAfter', '10000'],
    opossum: ['resetTimeout', '10000'],
    seawall: ['breaker.openMs', '10000'],
  },
  probes: { low: 1, high: 20, cockatiel: ['halfOpenSampling.calls', '3'], seawall: ['breaker.probes', '3'] },
};

export function setBreakerOptions(draft: Draft, { expression, library }: Breaker, options: Option[]): void {
  const slot = slotAt(draft.callAt(expression), library === 'seawall' ? 0 : 1);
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
  const options = (Object.keys(TUNING) as Tuned[]).flatMap((setting): Option[] => {
    const { low, high, [library]: place } = TUNING[setting];
    const value = settings[setting];
    if (value === undefined || (low <= value && value <= high)) return [];
    if (setting === 'consecutiveFailures') return (draft.replace(consecutiveCount(made), '5'), []);
    if (typeof place !== 'object') withhold(`${library} has no such setting`);
    const [name, usual] = place;
    const written = writtenAt(made.arguments?.[1], name);
    if (written && ts.isNewExpression(written)) withhold('its open time comes from a backoff');
    const isWindowTooSmall = setting === 'minimumCalls' && (settings.window ?? Infinity) < Number(usual);
    const window = { name: library === 'cockatiel' ? 'breaker.size' : 'breaker.window', value: '20' };
    return [{ name, value: usual }, ...(isWindowTooSmall ? [window] : [])];
  });
  setBreakerOptions(draft, breaker, options);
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
  if (library === 'seawall')
    return setBreakerOptions(draft, breaker, [{ name: 'breaker.jitter', value: '0.2' }]);
  const made = draft.callAt(expression);
  const openTime = (written: ts.Expression | undefined): string => {
    const number = written && ts.isNewExpression(written) ? written.arguments?.[0] : written;
    return number ? operand(number) : String(settings.openMs ?? withhold('its open time cannot be read'));
  };
  if (library === 'opossum') {
    // It has no hook for the open time. Drawn once for each process, it still keeps a fleet out of step.
    return setBreakerOptions(draft, breaker, [
      { name: 'resetTimeout', value: (written) => `${openTime(written)} * ${JITTER}` },
    ]);
  }
  const value = (written: ts.Expression | undefined): string => {
    const replaced = written && ts.isNewExpression(written) ? written.expression : undefined;
    return `new ${cockatielName(draft, made, 'DelegateBackoff', replaced)}(() => ${openTime(written)} * ${JITTER})`;
  };
  setBreakerOptions(draft, breaker, [{ name: 'halfOpenAfter', value }]);
}
