import type { Timeout } from '../inventory';
import type { Invocation } from '../values/value';

/** A timeout while it is being worked out. */
export type Verdict =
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

export const ABSENT: Verdict = { state: 'absent' };
/** What a parameter gives when it is not known what callers pass. */
export const FORWARDED: Verdict = { state: 'unknown', reason: 'its callers decide' };

export function unknown(reason: string): Verdict {
  return { state: 'unknown', reason };
}

/** Of several bounds that all apply, the one that counts. */
export function strongest(verdicts: Verdict[]): Verdict {
  const [tightest, ...longer] = presentIn(verdicts).sort(
    (first, second) => (first.ms ?? Infinity) - (second.ms ?? Infinity) || 0,
  );
  const overall = longer.find(({ perAttempt, covers }) => !perAttempt && covers === 'total');
  if (tightest?.perAttempt && overall) return { ...tightest, overall };
  return tightest ?? firstOf(verdicts, 'unknown') ?? firstOf(verdicts, 'ineffective') ?? ABSENT;
}

/** Of several branches of which one applies, what can be said of all. A caller's override spoils no default. */
export function acrossBranches(verdicts: Verdict[]): Verdict {
  const [longest] = presentIn(verdicts).sort((first, second) => (second.ms ?? 0) - (first.ms ?? 0));
  const unbounded = firstOf(verdicts, 'ineffective') ?? firstOf(verdicts, 'absent');
  const mixed = verdicts.find((verdict) => verdict.state === 'unknown' && verdict.isMixed);
  if (longest && unbounded)
    return { state: 'unknown', reason: 'it is set on some branches only', isMixed: true };
  if (!mixed && longest?.overall && presentIn(verdicts).some(({ overall }) => !overall))
    return { ...longest, overall: undefined };
  return mixed ?? longest ?? firstOf(verdicts, 'unknown') ?? unbounded ?? ABSENT;
}

function presentIn(verdicts: Verdict[]): Present[] {
  return verdicts.filter((verdict) => verdict.state === 'present');
}

function firstOf(verdicts: Verdict[], state: Verdict['state']): Verdict | undefined {
  const found = verdicts.filter((verdict) => verdict.state === state);
  return found.find((verdict) => verdict !== FORWARDED) ?? found[0];
}

export function toTimeout(verdict: Verdict): Timeout {
  if (verdict.state === 'unknown') return { state: 'unknown', reason: verdict.reason };
  if (verdict.state !== 'present') return verdict;
  const { state, ms, setAt, covers, perAttempt } = verdict;
  return { state, ms, setAt, covers, perAttempt };
}
