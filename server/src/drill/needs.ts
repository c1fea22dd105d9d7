import type { SeenCall, SeenRequest } from '../../../runtime/run-log';
import type { CallPath, EntryPoint, OutboundCall } from '../analysis/inventory';
import type { CodeMap } from '../recording/code-map';
import { percentile } from './percentile';

/** So many of a route's requests must make a call that the review does not expect of it. */
const UNEXPECTED_SHARE = 0.2;
/** An answer that comes this long before its call ends did not wait for it. */
const CLEAR_LEAD_MS = 200;

interface Requests {
  entry?: EntryPoint;
  before: SeenRequest[];
  during: SeenRequest[];
}

/** A call that is started and forgotten is answered early in its course. A client reports its end a moment late. */
export function isWaitedFor({ at, endedAt = Infinity, request }: SeenCall): boolean {
  return !!request && (request.answeredAt ?? Infinity) >= (at + endedAt) / 2;
}

/**
 * Whether a route makes such calls and waits for them. A request that a queue lets in may run as the one that made
 * room for it, so a stray call proves nothing, and least of all in a fault.
 */
export function waitsFor(
  code: CodeMap,
  { entry, before, during }: Requests,
  isMeant: (call: SeenCall) => boolean,
): boolean {
  const callsOf = (requests: SeenRequest[]): SeenCall[] =>
    requests.flatMap(({ calls, answeredAt = Infinity }) =>
      calls.filter((call) => call.at <= answeredAt && isMeant(call)),
    );
  const isExpected = (call: SeenCall): boolean => isReviewedAsWaiting(entry, code.reviewedAs(call));
  if (isSeenNotToWait(before, callsOf(during))) return false;
  const healthy = callsOf(before).filter(
    (call) => isExpected(call) || pathsFrom(entry, code.reviewedAs(call)).length === 0,
  );
  if (healthy.length === 0) return callsOf(during).some((call) => before.length === 0 || isExpected(call));
  const isOwn =
    healthy.length >= UNEXPECTED_SHARE * before.length ||
    healthy.some((call) => isExpected(call) || code.reviewedAs(call).length === 0);
  return isOwn && 2 * healthy.filter(isWaitedFor).length >= healthy.length;
}

/** It shows a need that no call does, as where requests share one call or its cached answer. */
export function isReviewedAsWaiting(entry: EntryPoint | undefined, calls: OutboundCall[]): boolean {
  return pathsFrom(entry, calls).some(({ isUnawaited }) => !isUnawaited);
}

function pathsFrom(entry: EntryPoint | undefined, calls: OutboundCall[]): CallPath[] {
  return calls.flatMap(({ paths }) => paths.filter((path) => entry && path.entry?.name === entry.name));
}

/** A quick call ends before the answer whether or not anything waits for it. Only the fault tells them apart. */
function isSeenNotToWait(before: SeenRequest[], faulted: SeenCall[]): boolean {
  const durations = before.flatMap(({ at, answeredAt }) => (answeredAt === undefined ? [] : answeredAt - at));
  const usualMs = 2 * (percentile(durations, 0.9) ?? 0);
  const answeredAnyway = faulted.filter(({ method, endedAt = Infinity, request }) => {
    const { at = 0, answeredAt = Infinity, status = 500 } = request ?? {};
    return method && status < 500 && answeredAt - at <= usualMs && endedAt - answeredAt > CLEAR_LEAD_MS;
  });
  return answeredAnyway.length >= 2;
}
