import type { Drilled } from '../../../runtime/drill';
import type { SeenCall } from '../../../runtime/run-log';
import type { OutboundCall } from '../analysis/inventory';
import type { StoreClient, Wait } from '../analysis/store-client';
import { groupBy } from '../collections';
import { describeHold } from '../rules/hold-wording';
import { duration } from '../rules/wording';
import { percentile } from './percentile';
import type { DrilledCalls } from './report';
import type { Arrival, SeenRoute } from './routes';

/** A pause in the calls counts once it is this long, and this many were due. */
const PAUSE = { ms: 1000, dueCalls: 5 };
/** A request whose caller has left and whose last call ended this long ago is not going to try again. */
const BETWEEN_ATTEMPTS_MS = 2000;
/** A pool may send a waiting query as the request that gave the connection back, just before that one is answered. */
const HANDOVER_MS = 20;
const NO_LIMIT = 'no limit';
/** A drill does not wait out a longer one, such as the five minutes of `fetch`. */
const LONGEST_LIMIT_MS = 60_000;

export type StatedHold = DrilledCalls['statedHold'];

/** The longest that the review states for any of these. */
export function statedHoldOf(calls: OutboundCall[], clients: StoreClient[]): StatedHold {
  const holds = [
    ...calls.map((call) => ({ text: describeHold(call), ms: call.holdMs })),
    ...clients.map(holdOfStore),
  ];
  const rankOf = ({ text, ms }: StatedHold): number =>
    ms ?? (text === NO_LIMIT ? Infinity : Number.MAX_VALUE);
  return (
    holds.sort((a, b) => Number(rankOf(b) > rankOf(a)) - Number(rankOf(a) > rankOf(b)))[0] ?? {
      text: 'unknown',
    }
  );
}

export function hasNoLimit({ text, ms = 0 }: StatedHold): boolean {
  return text === NO_LIMIT || ms > LONGEST_LIMIT_MS;
}

export function limitOf(wait: Wait | undefined): number | undefined {
  return (wait && 'ms' in wait && wait.ms) || undefined;
}

function holdOfStore({ pileUp, waits }: StoreClient): StatedHold {
  if (pileUp.state === 'unbounded') return { text: NO_LIMIT };
  const limits = [waits.pool, waits.offline, waits.command].flatMap((wait) => limitOf(wait) ?? []);
  if (limits.length === 0) return { text: 'unknown' };
  const ms = Math.max(...limits);
  const caveat = waits.command?.state === 'none' ? ' for a connection, and no limit for an answer' : '';
  return { text: duration(ms) + caveat, ms };
}

/** A store's client may give a command up and keep its socket, which shows only in the request's answer. */
export function endOf({ method, at, endedAt = Infinity, request }: SeenCall, seenUntil: number): number {
  const { answeredAt = Infinity } = request ?? {};
  const end = Math.min(endedAt, !method && answeredAt > at + HANDOVER_MS ? answeredAt : Infinity);
  return end <= seenUntil ? end : Infinity;
}

/** Whether its handler is still at it. Some frameworks never end an answer that nobody waits for. */
export function isWaiting({ answeredAt = Infinity, leftAt, calls }: Arrival, seenUntil: number): boolean {
  if (answeredAt <= seenUntil) return false;
  const lastEnd = Math.max(
    ...calls.filter(({ isAimedAt }) => isAimedAt).map((call) => endOf(call, seenUntil)),
  );
  return leftAt === undefined || lastEnd === -Infinity || seenUntil - lastEnd < BETWEEN_ATTEMPTS_MS;
}

/** The requests that wait behind a call that has not given up. None where a limit turned the later ones away. */
export function pileOf({ waitsForDependency, during }: SeenRoute, seenUntil: number): Arrival[] {
  if (!waitsForDependency) return [];
  const first = during.find(({ calls }) => calls.some(({ isAimedAt }) => isAimedAt)) ?? during[0];
  const waits = (arrival: Arrival): boolean => isWaiting(arrival, seenUntil);
  return first && waits(first) && during.slice(during.length >> 1).some(waits) ? during.filter(waits) : [];
}

export function callsSeen(
  drilled: Drilled,
  routes: SeenRoute[],
  review: { statedHold: StatedHold; isRetried: boolean },
  seconds: number,
): DrilledCalls {
  const { log, healthyFrom, faultFrom, faultTo, seenUntil } = drilled;
  const calls = log.calls
    .filter(({ isAimedAt, at }) => isAimedAt && at >= healthyFrom && at <= seenUntil)
    .sort((a, b) => a.at - b.at);
  const during = calls.filter(({ at }) => at >= faultFrom);
  // A client's own attempts make one hold, as in the review. A retry around it makes a call each time.
  const { statedHold, isRetried } = review;
  const holds = [...groupBy(during, (call): object => (isRetried && call.request) || call).values()]
    .flatMap((own) => [...groupBy(own, ({ method, path }) => `${method} ${path}`).values()])
    .map((attempts) => ({
      from: Math.min(...attempts.map(({ at }) => at)),
      to: attempts.reduce((last, call) => Math.max(last, endOf(call, seenUntil)), 0),
    }));
  const ended = holds.flatMap(({ from, to }) => (to < Infinity ? Math.round(to - from) : []));
  const open = holds.filter(({ to }) => to === Infinity).map(({ from }) => Math.round(seenUntil - from));
  const inFlight = peaksOf(calls, drilled, seconds);
  const faultSecond = Math.round((faultFrom - healthyFrom) / 1000);
  return {
    before: calls.length - during.length,
    during: during.filter(({ at }) => at <= faultTo).length,
    heldMs:
      ended.length > 0 ? { p50: percentile(ended, 0.5) ?? 0, longest: percentile(ended, 1) ?? 0 } : undefined,
    stillHeld: open.length > 0 ? { count: open.length, longestMs: percentile(open, 1) ?? 0 } : undefined,
    statedHold,
    peakInFlight: {
      before: Math.max(0, ...inFlight.slice(0, faultSecond)),
      during: Math.max(0, ...inFlight.slice(faultSecond)),
    },
    inFlight,
    stoppedAfterMs: firstPause(drilled, routes, calls.length - during.length, during),
  };
}

/** Which second of the drill a moment lies in. Those of the fault count from its start. */
export function secondOf(at: number, { healthyFrom, faultFrom }: Drilled, seconds: number): number {
  const faultSecond = Math.round((faultFrom - healthyFrom) / 1000);
  return at < faultFrom
    ? Math.min(faultSecond - 1, Math.max(0, Math.floor((at - healthyFrom) / 1000)))
    : Math.min(seconds - 1, faultSecond + Math.floor((at - faultFrom) / 1000));
}

function peaksOf(calls: SeenCall[], drilled: Drilled, seconds: number): number[] {
  const changes = calls
    .flatMap((call) => [
      { at: call.at, by: 1 },
      { at: endOf(call, drilled.seenUntil), by: -1 },
    ])
    .filter(({ at }) => at <= drilled.faultTo)
    .sort((a, b) => a.at - b.at);
  const bySecond = groupBy(changes, ({ at }) => secondOf(at, drilled, seconds));
  let inFlight = 0;
  return Array.from({ length: seconds }, (_, second) =>
    (bySecond.get(second) ?? []).reduce((peak, { by }) => Math.max(peak, (inFlight += by)), inFlight),
  );
}

function firstPause(
  { faultFrom, faultTo }: Drilled,
  routes: SeenRoute[],
  callsBefore: number,
  during: SeenCall[],
): number | undefined {
  const needing = routes.filter(({ needsDependency, isInner }) => needsDependency && !isInner);
  const callsPerRequest = callsBefore / needing.flatMap(({ before }) => before).length;
  const arrivals = needing.flatMap((route) => route.during);
  const moments = [faultFrom, ...during.map(({ at }) => at).filter((at) => at < faultTo), faultTo];
  const last = moments.find((from, index) => {
    const to = moments[index + 1] ?? from;
    return (
      to - from >= PAUSE.ms &&
      arrivals.filter(({ at }) => from < at && at < to).length * callsPerRequest >= PAUSE.dueCalls
    );
  });
  return last === undefined ? undefined : Math.round(last - faultFrom);
}
