import type { Drilled } from '../../../runtime/drill';
import type { Fault } from '../../../runtime/relay';
import { formatShare } from '../../../simulation/study/format';
import { limitPhrase } from '../limits';
import { counted, duration, listed } from '../rules/wording';
import { hasNoLimit, pileOf, type StatedHold } from './holds';
import type { Counts } from './report';
import { type Arrival, isOk, type SeenRoute } from './routes';

/** A route has suffered once it loses more than this share of its requests, and at least this many. */
const HARM = { share: 0.05, requests: 2 };
/** Below this, a route is broken before any fault. */
const HEALTHY_SHARE = 0.5;
/** A request that was on its way when the fault began may still get through. */
const IN_TRANSIT_MS = 100;

export function countsOf(arrivals: Arrival[], patienceMs: number): Counts {
  return { arrived: arrivals.length, ok: arrivals.filter((arrival) => isOk(arrival, patienceMs)).length };
}

export function shareOf({ arrived, ok }: Counts): number {
  return ok / arrived;
}

export function isBroken({ before, patienceMs }: SeenRoute): boolean {
  return shareOf(countsOf(before, patienceMs)) < HEALTHY_SHARE;
}

/** A sentence for each way in which the service did not hold. */
export function harmsIn(
  name: string,
  fault: Fault,
  drilled: Drilled,
  routes: SeenRoute[],
  stated: StatedHold,
): string[] {
  const { exit, faultFrom, seenUntil } = drilled;
  const crash =
    exit && !exit.isClean
      ? [`The command ${exit.how}, ${duration(exit.at - faultFrom)} into the fault.`]
      : [];
  const suffering = routes.filter(hasSuffered);
  const outer = suffering.filter(({ isInner }) => !isInner);
  const bystanders = (outer.length > 0 ? outer : suffering).map(
    ({ name: route, before, during, patienceMs }) => {
      const [from, to] = [before, during].map((arrivals) =>
        formatShare(shareOf(countsOf(arrivals, patienceMs))),
      );
      return `${route} does not need ${name}, and fell from ${from} to ${to}.`;
    },
  );
  const piles = routes.flatMap((route) => {
    const pile = fault.kind === 'slow' ? waitedOut(route, fault.delayMs, stated) : pileOf(route, seenUntil);
    const [first] = pile;
    if (!first || (exit && seenUntil - first.at < route.patienceMs)) return [];
    const requests = `${counted(pile.length, 'request')} to ${route.name}`;
    return fault.kind === 'slow'
      ? `${requests} waited longer than their callers did, behind a call that did not give up.`
      : `${requests} piled up behind a call that had not given up after ${duration(seenUntil - first.at)}.`;
  });
  return [...crash, ...bystanders, ...piles];
}

function hasSuffered(route: SeenRoute): boolean {
  if (route.needsDependency || route.before.length === 0 || isBroken(route)) return false;
  const during = countsOf(route.during, route.patienceMs);
  const lost = shareOf(countsOf(route.before, route.patienceMs)) * during.arrived - during.ok;
  return lost >= HARM.requests && lost > HARM.share * during.arrived;
}

/** A slow call ends in the end, so only the review can say that nothing would have ended it. */
function waitedOut(
  { callsDependency, during, patienceMs }: SeenRoute,
  delayMs: number,
  stated: StatedHold,
): Arrival[] {
  if (!callsDependency || !hasNoLimit(stated)) return [];
  return during.filter(
    ({ at, answeredAt = Infinity, calls }) =>
      calls.some(({ isAimedAt }) => isAimedAt) && answeredAt - at > Math.max(patienceMs, delayMs),
  );
}

/** Why a fault would prove nothing, from the healthy phase alone. */
export function whyUnready(name: string, { log }: Drilled, routes: SeenRoute[]): string | undefined {
  const broken = routes.find((route) => route.streams.size > 0 && isBroken(route));
  if (broken) {
    const { status, outside } = broken.before.findLast((arrival) => !isOk(arrival, broken.patienceMs)) ?? {};
    const how =
      (status ?? 0) >= 500
        ? `answers ${status}`
        : status
          ? `takes longer than ${duration(broken.patienceMs)}; give --patience`
          : `gives no answer${outside?.error ? ` (${outside.error})` : ''}`;
    return `${broken.name} fails before any fault: it ${how}`;
  }
  if (log.relayed.length > 0) return undefined;
  if (log.calls.some(({ isAimedAt }) => isAimedAt))
    return `no connection matched ${name}, though it was called: a proxy or a mock stands in between. Drill the proxy by its host:port`;
  const addresses = [...new Set(log.calls.map(({ address }) => address))];
  const refused = routes.flatMap(({ name: route, before }) => {
    const { status = 0 } = before[0] ?? {};
    return status >= 300 && before.every((arrival) => arrival.status === status)
      ? `${route} answers ${status}`
      : [];
  });
  const seen =
    addresses.length > 0
      ? `The service called only ${addresses.slice(0, 10).join(', ')}`
      : 'The service called nothing';
  const advice =
    'Send to a route that calls it, or give its host:port. Unix sockets and native drivers cannot be drilled';
  return [`no connection matched ${name}`, seen, ...refused, advice].join('. ');
}

/** Why the fault proved nothing. */
export function whyUnproved(
  name: string,
  fault: Fault,
  drilled: Drilled,
  routes: SeenRoute[],
): string | undefined {
  const { log, faultFrom, seenUntil } = drilled;
  const calls = log.calls.filter(({ isAimedAt, at }) => isAimedAt && at >= faultFrom && at <= seenUntil);
  if (log.relayed.length === 0) return whyUnready(name, drilled, routes);
  if (calls.length === 0 && !log.relayed.some(({ at }) => at >= faultFrom && at <= seenUntil))
    return `no call to ${name} was made during the fault; send to a route that calls it each time`;
  const soonestMs = fault.kind === 'slow' ? fault.delayMs / 2 : Infinity;
  const escaped = calls.filter(
    ({ method, at, endedAt = Infinity, outcome }) =>
      method && outcome !== 'no-answer' && at > faultFrom + IN_TRANSIT_MS && endedAt - at < soonestMs,
  );
  if (escaped.length > 0) {
    const hosts = listed(
      [...new Set(escaped.map(({ address }) => address))].map((address) => ({ name: address })),
    );
    return `${counted(escaped.length, 'call')} to ${hosts} got past the fault: through a proxy, on a connection that other code had opened, or beyond ${limitPhrase('drilledAddresses')}. Give its host:port`;
  }
  return routes.some(({ during }) => during.length > 0) ? undefined : 'no request arrived during the fault';
}
