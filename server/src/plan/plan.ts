import type { BreakerValues } from '../../../simulation/study/cascade';
import { USUAL_BREAKER } from '../../../simulation/study/protect';
import type { Limit } from '../../../simulation/study/sizing';
import { RACE_GRACE_MS } from '../analysis/calls/deadline';
import { looksLikeMs } from '../analysis/calls/long-poll';
import type { OutboundCall } from '../analysis/inventory';
import type { Reviewer } from '../reviewer';
import { boundOnClient, boundsOf, boundsOnCall } from './bounds';
import { isTooWideFor, plannedLimit } from './bulkhead';
import { libraryCallBehind, rootOf } from './root';
import { isUnbounded, plannedMs, timingOf, type Timing } from './timeout';

/** What a call is to be given where it lacks it. The light bulb, `seawall fix` and the page all read this. */
export interface Plan {
  /** Absent where the call has a timeout, which then stays. */
  timeout?: Timing & { ms: number };
  breaker: BreakerValues;
  /** A call inside a wide fan-out bypasses it. */
  bulkhead: Limit & { isBypassed: boolean };
}

export function planFor(reviewer: Reviewer, call: OutboundCall): Plan {
  const library = libraryCallBehind(reviewer, call) ?? call;
  const limit = plannedLimit(reviewer, library);
  return {
    timeout: isUnbounded(call) ? timeoutFor(reviewer, call) : undefined,
    breaker: USUAL_BREAKER,
    bulkhead: { ...limit, isBypassed: isTooWideFor(library, limit.limit) },
  };
}

function timeoutFor(reviewer: Reviewer, call: OutboundCall): Plan['timeout'] {
  const bounds = boundsOf(call);
  const onCall = rootOf(reviewer, call) === 'client' ? undefined : boundsOnCall(bounds, call.operation)[0];
  const timing = timingOf(onCall ?? boundOnClient(bounds));
  return { ...timing, ms: keptMs(call) ?? plannedMs(reviewer.workspace, call, timing) };
}

/** A deadline that is there but does not work keeps its value, unless it only ever timed one phase. */
export function keptMs({ timeout, operation }: OutboundCall): number | undefined {
  if (timeout.state === 'reused') return timeout.ms;
  if (timeout.state !== 'ineffective' || timesOnePhase(timeout.reason)) return undefined;
  if (/is sent/.test(timeout.reason) && (operation === 'long-poll' || !looksLikeMs(timeout.ms)))
    return undefined;
  return timeout.ms && timeout.flaw === 'race' ? timeout.ms + RACE_GRACE_MS : timeout.ms;
}

export function timesOnePhase(reason: string): boolean {
  return /covers only|starts only|ends with|hint to/.test(reason);
}
