import { backoffOf, holdOf } from '../analysis/calls/hold';
import type { OutboundCall } from '../analysis/inventory';
import { describeOutside } from '../catalog/versions';
import { duration } from './wording';

type Held = Pick<OutboundCall, 'timeout' | 'attempts' | 'holdMs'>;

/** Such as "31.5 s in all: 3 attempts of 10 s, with backoff", or "10 s", "no limit" or "unknown". */
export function describeHold(call: Held): string {
  const { holdMs, timeout } = call;
  if (holdMs === undefined)
    return timeout.state === 'absent' || timeout.state === 'ineffective' ? 'no limit' : 'unknown';
  const parts = partsOf(call);
  return parts ? `${duration(holdMs)} in all: ${parts}` : duration(holdMs);
}

/** For a message, such as "for 4 min (3 attempts of 80 s, with backoff), or longer with a trickling body". */
export function heldFor(call: Held): string {
  if (call.holdMs === undefined) return 'for ever';
  const parts = partsOf(call);
  return `for ${duration(call.holdMs)}${parts ? ` (${parts})` : ''}${orLonger(call)}`;
}

/** Such as "can hold this request for ever". What a version outside the catalog does is a guess, and says so. */
export function canHold(held: string, call: Held & Pick<OutboundCall, 'outsideVersion'>): string {
  const { outsideVersion: outside } = call;
  const hold = `hold ${held} ${heldFor(call)}`;
  return outside ? `may ${hold} (${describeOutside(outside)})` : `can ${hold}`;
}

/** The caveats as the end of a sentence that states the hold. Empty where there are none. */
export function orLonger(call: Held): string {
  const causes = caveatsOf(call).map(({ cause }) => cause);
  return causes.length > 0 ? `, or longer with ${causes.join(' or ')}` : '';
}

/** A sentence for each thing that can outlast the stated hold. */
export function holdCaveats(call: Held): string[] {
  return caveatsOf(call).map(({ sentence }) => sentence);
}

function partsOf({ holdMs = 0, timeout, attempts }: Held): string | undefined {
  const eachMs =
    timeout.state === 'present' ? timeout.ms : 'defaultMs' in timeout ? timeout.defaultMs : undefined;
  if (!eachMs || eachMs >= holdMs) return undefined;
  if (timeout.state === 'present' && timeout.overallMs === holdMs)
    return `attempts of ${duration(eachMs)} until the deadline`;
  return `${attempts.count} attempts of ${duration(eachMs)}${backoffOf(attempts) > 0 ? ', with backoff' : ''}`;
}

interface Caveat {
  cause: string;
  sentence: string;
}

function caveatsOf(call: Held): Caveat[] {
  if (call.holdMs === undefined) return [];
  return [bodyCaveat(call), slowErrorsCaveat(call), sleepCaveat(call)].filter((each) => each !== undefined);
}

/** Whether one deadline spans every attempt. */
function hasDeadline({ timeout }: Held): boolean {
  return timeout.state === 'present' && (!timeout.perAttempt || timeout.overallMs !== undefined);
}

function bodyCaveat({ timeout, holdMs }: Held): Caveat | undefined {
  const present = timeout.state === 'present' ? timeout : undefined;
  if (present?.overallMs === holdMs) return undefined;
  const limit = present?.overallMs === undefined ? '' : ` (${duration(present.overallMs)} at most)`;
  if (present?.isLostInPipe)
    return {
      cause: 'a slow body',
      sentence: "pipe() hides the timeout's error, so the wait for a stalled body never ends.",
    };
  if (present?.covers === 'headers' || present?.untimedBodyAt) {
    return {
      cause: `a slow body${limit}`,
      sentence: `The timeout ends at the headers, so a body that stalls or trickles can outlast it${limit}.`,
    };
  }
  // Every default that is too long to count is an idle timeout.
  if (present?.covers === 'total') return undefined;
  return {
    cause: `a trickling body${limit}`,
    sentence: `The timeout restarts with each chunk, so a trickling body can outlast it${limit}.`,
  };
}

/** A client that gives up at a timeout still retries an error that comes just before it. */
function slowErrorsCaveat({ timeout, attempts, holdMs = 0 }: Held): Caveat | undefined {
  const longestMs = holdOf(timeout, { ...attempts, afterTimeout: true }) ?? 0;
  if (longestMs <= holdMs) return undefined;
  return {
    cause: 'retries of slow errors',
    sentence: `Errors are retried, so slow ones can take ${duration(longestMs)} in all.`,
  };
}

function sleepCaveat(call: Held): Caveat | undefined {
  const { obeysRetryAfter, sleepsThroughSignal, backoff } = call.attempts;
  const isCutShort = hasDeadline(call);
  if (isCutShort && !sleepsThroughSignal) return undefined;
  const reach = isCutShort ? 'and the signal does not end that sleep' : 'which the timeout does not count';
  if (obeysRetryAfter) {
    const own = backoff === 'custom' ? 'its own backoff or ' : '';
    return {
      cause: `${own}a Retry-After`,
      sentence: `The client sleeps for ${own}as long as a Retry-After header asks, ${reach}.`,
    };
  }
  return isCutShort || backoff === 'custom'
    ? { cause: 'its backoff', sentence: `The client sleeps between attempts, ${reach}.` }
    : undefined;
}
