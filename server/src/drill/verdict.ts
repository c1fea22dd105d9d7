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
  // What a crash cut short says nothing more.
  if (exit && !exit.isClean)
    return [
      `A process of the service ${exit.how}, ${duration(Math.max(0, exit.at - faultFrom))} into the fault.`,
    ];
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
    const pile =
      fault.kind === 'slow' ? waitedOut(route, seenUntil, fault.delayMs, stated) : pileOf(route, seenUntil);
    const [first] = pile;
    if (!first || (exit && seenUntil - first.at < route.patienceMs)) return [];
    const requests = `${counted(pile.length, 'request')} to ${route.name}`;
    return fault.kind === 'slow'
      ? `${requests} waited longer than their callers did, behind a call that did not give up.`
      : `${requests} piled up behind a call that had not given up after ${duration(seenUntil - first.at)}.`;
  });
  return [...bystanders, ...routes.flatMap((route) => refusalsOf(name, route)), ...piles];
}

function hasSuffered(route: SeenRoute): boolean {
  return hasLost(route, (arrival) => isOk(arrival, route.patienceMs));
}

/** A 4xx counts as served, but a route that sheds load with a 429 has suffered all the same. */
function refusalsOf(name: string, route: SeenRoute): string[] {
  const isRefused = ({ status = 0 }: Arrival): boolean => status >= 400 && status < 500;
  if (route.isInner || !hasLost(route, (arrival) => !isRefused(arrival))) return [];
  const refused = route.during.filter(isRefused);
  const statuses = [...new Set(refused.map(({ status }) => status))].join(' or ');
  return [
    `${route.name} does not need ${name}, and answered ${statuses} to ${formatShare(refused.length / route.during.length)} of its requests.`,
  ];
}

function hasLost(route: SeenRoute, isGood: (arrival: Arrival) => boolean): boolean {
  const { needsDependency, before, during } = route;
  if (needsDependency || before.length === 0 || isBroken(route)) return false;
  const share = before.filter(isGood).length / before.length;
  const lost = share * during.length - during.filter(isGood).length;
  // A route that fails now and then by itself needs a larger loss than chance would give.
  const byChance = 3 * Math.sqrt(share * (1 - share) * during.length * (1 + during.length / before.length));
  return lost >= HARM.requests && lost > Math.max(HARM.share * during.length, byChance);
}

/** A slow call ends in the end, so only the review can say that nothing would have ended it. */
function waitedOut(
  { waitsForDependency, during, patienceMs }: SeenRoute,
  seenUntil: number,
  delayMs: number,
  stated: StatedHold,
): Arrival[] {
  if (!waitsForDependency || !hasNoLimit(stated)) return [];
  const late = during.filter(
    ({ at, answeredAt = seenUntil }) => answeredAt - at > Math.max(patienceMs, delayMs),
  );
  return late.length >= HARM.requests ? late : [];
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
