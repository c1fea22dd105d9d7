import type { Attempts } from '../attempts';
import type { Timeout } from '../inventory';

/** Code may ask for any number of attempts. Sleeps after this many are taken to be as long as the last. */
const LISTED_SLEEPS = 1_000;
/** No timer runs longer. */
const LONGEST_SLEEP_MS = 2 ** 31 - 1;

/** The longest that a silent dependency can keep a call, its client's own attempts and backoff included. */
export function holdOf(timeout: Timeout, attempts: Attempts): number | undefined {
  if (timeout.state === 'unknown' || timeout.state === 'reused') return undefined;
  const ms = timeout.state === 'present' ? timeout.ms : timeout.defaultMs;
  if (ms === undefined) return undefined;
  const repeats = attempts.afterTimeout && (timeout.state !== 'present' || timeout.perAttempt);
  const totalMs = repeats ? ms * attempts.count + backoffOf(attempts) : ms;
  return Math.min(totalMs, (timeout.state === 'present' ? timeout.overallMs : undefined) ?? Infinity);
}

/** The longest that a client sleeps between its attempts, in all. */
export function backoffOf({ backoff, count }: Attempts): number {
  const sleeps = sleepsOf(backoff, count);
  const unlisted = Number.isFinite(count) ? Math.max(0, count - 1 - sleeps.length) : 0;
  return Math.round(sleeps.reduce((sum, ms) => sum + ms, unlisted * (sleeps.at(-1) ?? 0)));
}

/** The longest sleep before each retry. */
export function sleepsOf(backoff: Attempts['backoff'], count: number): number[] {
  const { firstMs = 0, factor = 1, maxMs = LONGEST_SLEEP_MS } = typeof backoff === 'object' ? backoff : {};
  return Array.from({ length: Math.min(count - 1, LISTED_SLEEPS) }, (_, index) =>
    Math.min(maxMs, firstMs * factor ** index),
  );
}
