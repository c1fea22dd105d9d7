import type { Bound } from '../../catalog/client-entry';
import type { TimeoutStatus } from './timeout-status';

/** Nobody means to wait this many seconds, so the number was taken for milliseconds. */
const FEWEST_MISTAKEN = 1000;

/** Corrects a status that was judged by the bare number, where the bound counts in seconds. */
export function inMilliseconds(bound: Bound, status: TimeoutStatus): TimeoutStatus {
  if (!bound.inSeconds || status.state !== 'present' || status.ms === undefined) return status;
  const { ms: seconds, setAt } = status;
  if (seconds < FEWEST_MISTAKEN || !setAt) return { ...status, ms: seconds * 1000 };
  return {
    state: 'ineffective',
    flaw: 'ignored-option',
    reason: `its timeout of ${seconds} is in seconds`,
    at: setAt,
    ms: seconds,
    defaultMs: seconds * 1000,
  };
}
