import type { OutboundCall, Timeout } from '../inventory';

/** The longest that a call can wait, its client's own attempts included. */
export function holdOf(
  timeout: Timeout,
  { count, afterTimeout }: OutboundCall['attempts'],
): number | undefined {
  if (timeout.state === 'unknown' || timeout.state === 'reused') return undefined;
  const ms = timeout.state === 'present' ? timeout.ms : timeout.defaultMs;
  const repeats = afterTimeout && (timeout.state !== 'present' || timeout.perAttempt);
  return ms === undefined ? undefined : ms * (repeats ? count : 1);
}
