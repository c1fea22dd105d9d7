import type { OutboundCall } from '../inventory';

/** A request under a race is ended this much later, so that the race still decides what its caller gets. */
export const RACE_GRACE_MS = 500;

export function outlastsDeadline({ holdMs = 0, enclosingDeadline: deadline }: OutboundCall): boolean {
  if (!deadline) return false;
  const graceMs = deadline.isRace && deadline.attempts === 1 ? RACE_GRACE_MS : 0;
  return holdMs * deadline.attempts > deadline.ms + graceMs;
}
