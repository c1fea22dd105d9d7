import { twice } from '../../../simulation/study/sizing';
import { backoffOf } from '../analysis/calls/hold';
import type { OutboundCall } from '../analysis/inventory';
import type { Bound, OperationKind, TimeoutCover } from '../catalog/client-entry';
import { measuredEndpoint, type Measured } from '../measurements/measured';
import type { Workspace } from '../workspace/workspace';
import { isPerAttempt } from './bounds';
import { policyTimeoutOf } from './policy-timeout';

const USUAL_MS: Record<OperationKind, number> = {
  request: 10_000,
  'long-poll': 90_000,
  model: 180_000,
  upload: 600_000,
  download: 600_000,
  stream: 600_000,
};
const IDLE_MS = 60_000;
/** What a call may take of an enclosing deadline, so that its caller has time left to answer. */
const SHARE_OF_DEADLINE = 0.8;
/** A long poll is answered at the end of its hold, and the answer has still to travel. */
const POLL_MARGIN = 1.5;

/** With fewer, the p99 is little more than the slowest call that happened to be seen. */
const LEAST_SUCCESSES = 50;
/** One lost packet or a cold connection takes about this long, however fast the dependency is. */
const LEAST_MEASURED_MS = 1000;

/** A longer timeout was chosen for a transfer or a model, and does not protect an ordinary request. */
export const LONGEST_ORDINARY_MS = 60_000;

/** What a timeout measures. */
export interface Timing {
  covers: TimeoutCover;
  perAttempt: boolean;
}

/** Without a bound it is a deadline for the whole call. */
export function timingOf(bound: Bound | undefined): Timing {
  return {
    covers: bound && 'covers' in bound ? bound.covers : 'total',
    perAttempt: bound !== undefined && isPerAttempt(bound),
  };
}

/** Whether one figure for a dependency's latency describes the call. */
export function isOrdinary({ operation }: OutboundCall): boolean {
  return operation === 'request' || operation === 'model';
}

export function isUnbounded({ timeout }: OutboundCall): boolean {
  return timeout.state === 'absent' || timeout.state === 'ineffective' || timeout.state === 'reused';
}

/** Twice the p99, which says nothing of other work that is done before the body is read. */
export function configuredMs(call: OutboundCall): number | undefined {
  const { p99Ms } = call.dependency;
  return p99Ms !== undefined && isOrdinary(call) && !call.readsBodyLate ? twice(p99Ms) : undefined;
}

/**
 * Twice the measured p99, where none is configured. Only the call's own endpoint counts, as the dependency's others
 * may be far quicker, and the hosts that were seen say nothing of the next one that the data names.
 */
export function measuredTimeout(
  workspace: Workspace,
  call: OutboundCall,
): { ms: number; p99Ms: number; measured: Measured } | undefined {
  const { hostVaries, p50Ms = 0, p99Ms: configured } = call.dependency;
  if (configured !== undefined || hostVaries || !isOrdinary(call) || call.readsBodyLate) return undefined;
  const measured = measuredEndpoint(workspace, call);
  // A configured p50 above the measured p99 says that the traces are not typical.
  if (measured?.p99Ms === undefined || measured.successes < LEAST_SUCCESSES || p50Ms > measured.p99Ms)
    return undefined;
  const { p99Ms } = measured;
  return { ms: Math.max(LEAST_MEASURED_MS, Math.ceil((2 * p99Ms) / 100) * 100), p99Ms, measured };
}

/** The timeout for a call that has none. */
export function plannedMs(workspace: Workspace, call: OutboundCall, timing: Timing): number {
  const { operation, serverHoldMs = 0, timeout } = call;
  const isIdle = timing.covers === 'idle' && (operation === 'stream' || operation === 'download');
  const usual = isIdle ? IDLE_MS : Math.max(USUAL_MS[operation], POLL_MARGIN * serverHoldMs);
  // A policy's timeout is for the whole call, so it is no value for each of several attempts.
  const followsPolicy = operation === 'request' && !repeats(call, timing) && !call.readsBodyLate;
  const declared = followsPolicy ? policyTimeoutOf(workspace, call) : undefined;
  const measuredMs = measuredTimeout(workspace, call)?.ms;
  const isDeclaredFit = declared && declared <= LONGEST_ORDINARY_MS && declared >= (measuredMs ?? 0);
  const ms = (isDeclaredFit ? declared : undefined) ?? configuredMs(call) ?? measuredMs ?? usual;
  // The client's option takes the place of its default, which must not grow.
  const defaultMs = timing.perAttempt && 'defaultMs' in timeout ? timeout.defaultMs : undefined;
  return Math.min(ms, defaultMs ?? Infinity, roomFor(call, timing));
}

/** A model may think for as long between two parts of its answer as before the first. */
export function longestSilenceMs({ timeout }: OutboundCall): number {
  return Math.max(USUAL_MS.model, ('ms' in timeout && timeout.ms) || 0);
}

/** The most that fits under the enclosing deadline. */
export function roomFor(call: OutboundCall, timing: Timing): number {
  const { enclosingDeadline: deadline, attempts } = call;
  if (!deadline) return Infinity;
  const eachTry = (deadline.ms * SHARE_OF_DEADLINE) / deadline.attempts;
  const afterSleeps = eachTry - backoffOf(attempts);
  const ms = repeats(call, timing) ? (afterSleeps > 0 ? afterSleeps : eachTry) / attempts.count : eachTry;
  const grain = 10 ** Math.max(0, Math.floor(Math.log10(ms)) - 1);
  return Math.max(1, Math.floor(ms / grain) * grain);
}

export function repeats({ attempts }: OutboundCall, { perAttempt }: Timing): boolean {
  return perAttempt && attempts.afterTimeout && attempts.count > 1;
}
