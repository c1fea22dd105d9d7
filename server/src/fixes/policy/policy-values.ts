import type { BreakerValues } from '../../../../simulation/study/cascade';
import { USUAL_BREAKER } from '../../../../simulation/study/protect';
import type { CallNode } from '../../syntax/nodes';
import type { Option } from '../edits/options';
import { withhold } from '../fix';
import type { Site } from '../site';
import type { Chosen } from '../timeouts/chosen-timeout';

/** What a policy is to have. The plan fills in what is missing. */
export interface PolicyValues {
  timeoutMs?: number;
  breaker?: Partial<BreakerValues>;
  bulkhead?: { limit?: number };
  retries?: number;
}

export interface Protection extends Omit<PolicyValues, 'timeoutMs'> {
  /** Adds no timeout to a call that has none, for a breaker or bulkhead alone. */
  keepsTimeout?: boolean;
  /** The values were chosen by the user, so they replace those of an existing policy. */
  chosen?: Chosen;
  /** More options for this call, such as its fallback. */
  callOptions?(site: Site, target: CallNode): Option[];
}

export const FULL_POLICY: Protection = { breaker: {}, bulkhead: {} };

/** The longest delay that a timer takes. */
const MAX_MS = 2 ** 31 - 1;

/** These go into code, and the module throws on a breaker that makes no sense. */
export function checkValues({ timeoutMs, breaker, bulkhead, retries }: PolicyValues): void {
  const check = (name: string, value: unknown, low: number, high: number, isWhole = true): void => {
    const isValid =
      typeof value === 'number' && value >= low && value <= high && (!isWhole || Number.isInteger(value));
    if (value !== undefined && !isValid)
      withhold(`${name} must be a ${isWhole ? 'whole ' : ''}number from ${low} to ${high}`);
  };
  check('timeoutMs', timeoutMs, 1, MAX_MS);
  check('retries', retries, 0, 10);
  check("the bulkhead's limit", bulkhead?.limit, 1, 100_000);
  check('window', breaker?.window, 1, 10_000);
  check('minimumCalls', breaker?.minimumCalls, 1, breaker?.window ?? USUAL_BREAKER.window);
  check('threshold', breaker?.threshold, 0.01, 1, false);
  check('openMs', breaker?.openMs, 1, MAX_MS);
  check('jitter', breaker?.jitter, 0, 1, false);
  check('probes', breaker?.probes, 1, 100);
}

/** The small module has defaults, so only the open time, and what differs from them, is written out. */
export function breakerCode(
  values: BreakerValues,
  isReleased: boolean,
  numeral: (value: number) => string,
): string {
  const all = { ...values, minimumCalls: Math.min(values.minimumCalls, values.window) };
  const names = (Object.keys(USUAL_BREAKER) as (keyof BreakerValues)[]).filter(
    (name) => isReleased || name === 'openMs' || all[name] !== USUAL_BREAKER[name],
  );
  return `{ ${names.map((name) => `${name}: ${numeral(all[name])}`).join(', ')} }`;
}
