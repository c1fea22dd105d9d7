import type { Timeout } from '../inventory';
import type { Invocation } from '../values/value';

/** A timeout while it is being worked out. */
export type TimeoutStatus =
  | Present
  | Exclude<Timeout, { state: 'present' | 'unknown' | 'reused' }>
  /** `isMixed`: bounded on some branches, which a caller's arguments may choose between. */
  | { state: 'unknown'; reason: string; isMixed?: boolean };

export interface Present extends Extract<Timeout, { state: 'present' }> {
  /** The call that started a signal's clock. */
  started?: Invocation;
  /** The `setTimeout` calls behind a controller. */
  timers?: Invocation[];
  /** The tightest of the longer bounds that spans all attempts. */
  overall?: Present;
}

export const ABSENT: TimeoutStatus = { state: 'absent' };
/** What a parameter gives when it is not known what callers pass. */
export const FORWARDED: TimeoutStatus = { state: 'unknown', reason: 'its callers decide' };

export function unknown(reason: string): TimeoutStatus {
  return { state: 'unknown', reason };
}

/** Of several bounds that all apply, the one that counts. */
export function strongest(statuses: TimeoutStatus[]): TimeoutStatus {
  const [tightest, ...longer] = presentIn(statuses).sort(
    (first, second) => (first.ms ?? Infinity) - (second.ms ?? Infinity) || 0,
  );
  const overall = longer.find(({ perAttempt, covers }) => !perAttempt && covers === 'total');
  if (tightest?.perAttempt && overall) return { ...tightest, overall };
  return tightest ?? firstOf(statuses, 'unknown') ?? firstOf(statuses, 'ineffective') ?? ABSENT;
}

/** Of several branches of which one applies, what can be said of all. A caller's override spoils no default. */
export function acrossBranches(statuses: TimeoutStatus[]): TimeoutStatus {
  const [longest] = presentIn(statuses).sort((first, second) => (second.ms ?? 0) - (first.ms ?? 0));
  const unbounded = firstOf(statuses, 'ineffective') ?? firstOf(statuses, 'absent');
  const mixed = statuses.find((status) => status.state === 'unknown' && status.isMixed);
  if (longest && unbounded)
    return { state: 'unknown', reason: 'it is set on some branches only', isMixed: true };
  if (!mixed && longest?.overall && presentIn(statuses).some(({ overall }) => !overall))
    return { ...longest, overall: undefined };
  return mixed ?? longest ?? firstOf(statuses, 'unknown') ?? unbounded ?? ABSENT;
}

function presentIn(statuses: TimeoutStatus[]): Present[] {
  return statuses.filter((status) => status.state === 'present');
}

function firstOf(statuses: TimeoutStatus[], state: TimeoutStatus['state']): TimeoutStatus | undefined {
  const found = statuses.filter((status) => status.state === state);
  return found.find((status) => status !== FORWARDED) ?? found[0];
}

export function toTimeout(status: TimeoutStatus): Timeout {
  if (status.state === 'unknown') return { state: 'unknown', reason: status.reason };
  if (status.state !== 'present') return status;
  const { state, ms, setAt, covers, perAttempt } = status;
  return { state, ms, setAt, covers, perAttempt };
}
