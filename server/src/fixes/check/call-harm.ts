import type { OutboundCall } from '../../analysis/inventory';
import { isTooWideFor } from '../../plan/bulkhead';
import { isOrdinary, isUnbounded, LONGEST_ORDINARY_MS, measuredTimeout, plannedMs } from '../../plan/timeout';
import { duration } from '../../rules/wording';
import type { Workspace } from '../../workspace/workspace';
import type { Fix } from '../fix';
import { CUTS_FEED, ENDS_SHARING, isSharedInRender } from '../timeouts/unsuited';
import type { Pair } from './pairs';

/** How an edit leaves a call worse off, worded to follow "the call at a.ts:4". */
export function harmTo(
  workspace: Workspace,
  { before, after }: Pair,
  isChosen: boolean,
  removed?: Fix['removes'],
): string | undefined {
  if (!after) return 'could no longer be reviewed';
  return (
    lostSight(before, after, removed) ??
    unsuitedTimeout(before, after, isChosen) ??
    (isChosen
      ? undefined
      : (longerWait(before, after) ??
        underP99(workspace, before, after) ??
        cutsOtherPaths(workspace, before, after) ??
        wrongValue(workspace, before, after))) ??
    rejectedBurst(before, after)
  );
}

function lostSight(before: OutboundCall, after: OutboundCall, removed: Fix['removes']): string | undefined {
  if (before.timeout.state === 'present' && after.timeout.state !== 'present' && removed !== 'timeoutMs')
    return 'might lose its timeout';
  if (before.timeout.state === 'unknown' && isUnbounded(after)) return 'might lose its timeout';
  if (isUnbounded(before) && after.timeout.state === 'unknown')
    return 'would lose its warning, with no timeout that can be confirmed';
  for (const name of ['breaker', 'bulkhead'] as const) {
    if (before[name].state === 'present' && after[name].state !== 'present' && removed !== name)
      return `might lose its ${name}`;
    if (before[name].state === 'absent' && after[name].state === 'unknown')
      return `would lose its warning, with no ${name} that can be confirmed`;
  }
  return undefined;
}

function unsuitedTimeout(
  before: OutboundCall,
  { timeout }: OutboundCall,
  isChosen: boolean,
): string | undefined {
  if (!isUnbounded(before) || timeout.state !== 'present') return undefined;
  if (isSharedInRender([before])) return ENDS_SHARING;
  return before.mayNeverEnd && timeout.covers !== 'headers' && !isChosen ? CUTS_FEED : undefined;
}

function longerWait(before: OutboundCall, { timeout, holdMs }: OutboundCall): string | undefined {
  // A signal leaves the library's default in force, where an option takes its place.
  const keepsDefault = isUnbounded(before) && timeout.state === 'present' && !timeout.perAttempt;
  if (before.holdMs === undefined || keepsDefault) return undefined;
  if (holdMs === undefined)
    return isUnbounded(before) ? undefined : `might wait longer than its ${duration(before.holdMs)}`;
  return holdMs > before.holdMs
    ? `would wait ${duration(holdMs)} in place of ${duration(before.holdMs)}`
    : undefined;
}

/** A deadline that is shared out among the attempts may leave each too little. */
function underP99(workspace: Workspace, before: OutboundCall, { timeout }: OutboundCall): string | undefined {
  const p99Ms = before.dependency.p99Ms ?? measuredTimeout(workspace, before)?.p99Ms;
  if (p99Ms === undefined || !isOrdinary(before) || timeout.state !== 'present') return undefined;
  const earlierMs = 'ms' in before.timeout ? before.timeout.ms : undefined;
  return timeout.ms !== undefined && timeout.ms < Math.min(p99Ms, earlierMs ?? Infinity)
    ? `would be cut off at ${duration(timeout.ms)}, under its p99 of ${duration(p99Ms)}`
    : undefined;
}

/** One caller's short deadline is no reason to cut off the callers that have time. */
function cutsOtherPaths(
  workspace: Workspace,
  before: OutboundCall,
  { timeout }: OutboundCall,
): string | undefined {
  if (!before.enclosingDeadline?.isOnSomePaths || timeout.state !== 'present' || !timeout.ms)
    return undefined;
  const earlierMs = 'ms' in before.timeout ? before.timeout.ms : undefined;
  const usualMs = plannedMs(workspace, { ...before, enclosingDeadline: undefined }, timeout);
  return timeout.ms < Math.min(usualMs / 3, earlierMs ?? Infinity)
    ? `would be cut off at ${duration(timeout.ms)} for every caller, to suit the deadline of one`
    : undefined;
}

/** A timeout that is meant for another call may cut this one short, or be too long to protect it. */
function wrongValue(
  workspace: Workspace,
  before: OutboundCall,
  { timeout }: OutboundCall,
): string | undefined {
  if (timeout.state !== 'present' || timeout.ms === undefined) return undefined;
  const { ms } = timeout;
  const earlier = before.timeout;
  if (earlier.state === 'ineffective' || earlier.state === 'reused') return undefined;
  if (earlier.state === 'present') {
    const isMended =
      earlier.untimedBodyAt || (before.holdMs ?? 0) >= (before.enclosingDeadline?.ms ?? Infinity);
    if (isMended || !earlier.setAt || ms >= (earlier.ms ?? Infinity)) return undefined;
    return `would be cut off at ${duration(ms)}, before its own ${earlier.ms ? duration(earlier.ms) : 'timeout'}`;
  }
  const neededMs = plannedMs(workspace, before, timeout);
  // A wrapper's own timer may count the same value in another way.
  const leastMs = Math.min(neededMs, plannedMs(workspace, before, { ...timeout, covers: 'idle' }));
  if (ms < leastMs) return `would be cut off at ${duration(ms)}, and may need ${duration(neededMs)}`;
  const isRequest = before.operation === 'request' || before.servesRequestsToo;
  const isTooLong = isRequest && ms > Math.max(before.servesRequestsToo ? 0 : neededMs, LONGEST_ORDINARY_MS);
  return earlier.state === 'absent' && isTooLong
    ? `would lose its warning and still wait ${duration(ms)} for an ordinary request`
    : undefined;
}

function rejectedBurst(before: OutboundCall, after: OutboundCall): string | undefined {
  const limitOn = ({ bulkhead }: OutboundCall): number =>
    (bulkhead.state === 'present' ? bulkhead.guard.limit : undefined) ?? Infinity;
  const limit = limitOn(after);
  return limit < limitOn(before) && isTooWideFor(after, limit)
    ? `is inside a fan-out, so a bulkhead of ${limit} would reject healthy calls`
    : undefined;
}
