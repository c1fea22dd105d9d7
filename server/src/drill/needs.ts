import type { SeenCall, SeenRequest } from '../../../runtime/run-log';
import type { EntryPoint } from '../analysis/inventory';
import type { CodeMap } from '../recording/code-map';

/** So many of a route's requests must make a call that the review does not expect of it. */
const UNEXPECTED_SHARE = 0.2;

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
  const isExpected = (call: SeenCall): boolean =>
    code.reviewedAs(call).some(({ paths }) => paths.some((path) => entry && path.entry?.name === entry.name));
  const healthy = callsOf(before);
  if (healthy.length === 0) return callsOf(during).some((call) => before.length === 0 || isExpected(call));
  const isOwn =
    healthy.length >= UNEXPECTED_SHARE * before.length ||
    healthy.some((call) => isExpected(call) || code.reviewedAs(call).length === 0);
  return isOwn && 2 * healthy.filter(isWaitedFor).length >= healthy.length;
}
