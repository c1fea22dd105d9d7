import type { Drilled } from '../../../runtime/drill';
import { withoutIds } from '../../../runtime/paths';
import type { SeenCall, SeenRequest } from '../../../runtime/run-log';
import type { SentRequest, Stream } from '../../../runtime/sender';
import { assumedPatience } from '../../../simulation/study/assumptions';
import { routeKey } from '../../../simulation/topology';
import type { EntryPoint } from '../analysis/inventory';
import { getOrCreate, groupBy } from '../collections';
import { LIMITS } from '../limits';
import type { Asked, CodeMap } from '../recording/code-map';
import { processOf } from '../workspace/processes';
import type { Workspace } from '../workspace/workspace';
import { isReviewedAsWaiting, waitsFor } from './needs';
import { percentile } from './percentile';

const OTHER_ROUTES = '(other routes)';

/** A request as the service saw it. One of `--send` also has what its sender saw, and may never have got in. */
export type Arrival = SeenRequest & { outside?: SentRequest };

export interface SeenRoute {
  /** Unique in the drill. */
  name: string;
  service?: string;
  entry?: EntryPoint;
  before: Arrival[];
  during: Arrival[];
  streams: Set<Stream>;
  /** The routes of the same command that it waits for. */
  callees: Set<SeenRoute>;
  isInner: boolean;
  /** It was seen to wait for its own calls to the dependency. */
  callsDependency: boolean;
  /** Or the review says that it waits for a call that was seen. */
  waitsForDependency: boolean;
  needsDependency: boolean;
  patienceMs: number;
}

export function isOk(
  { at, answeredAt = Infinity, leftAt, status = 500, outside }: Arrival,
  patienceMs: number,
): boolean {
  const isHeard = !outside || (outside.status ?? 500) < 500;
  return isHeard && leftAt === undefined && status < 500 && answeredAt - at <= patienceMs;
}

/** The routes that had requests in either phase, outer ones first. The dependency's own are left out. */
export function routesSeen(
  workspace: Workspace,
  code: CodeMap,
  drilled: Drilled,
  givenPatienceMs?: number,
): SeenRoute[] {
  const routes = new Map<string, SeenRoute>();
  const keyOf = (asked: Asked): { key: string; name: string; service?: string; entry?: EntryPoint } => {
    const entry = code.entryOf(asked);
    const name = entry?.name ?? `${asked.method} ${withoutIds(asked.path)}`;
    const service = (entry && code.serviceOn(asked.port)?.name) ?? `port ${asked.port}`;
    return { key: routeKey(service, name), name, service, entry };
  };
  const add = (identity: ReturnType<typeof keyOf>): SeenRoute =>
    getOrCreate(routes, identity.key, () => ({
      ...identity,
      before: [],
      during: [],
      streams: new Set(),
      callees: new Set(),
      isInner: false,
      callsDependency: false,
      waitsForDependency: false,
      needsDependency: false,
      patienceMs: 0,
    }));
  for (const arrival of arrivalsIn(code, drilled)) {
    const identity = keyOf(arrival);
    const hasRoom = identity.entry || routes.has(identity.key) || routes.size < LIMITS.drilledRoutes.value;
    const route = add(hasRoom ? identity : { key: OTHER_ROUTES, name: OTHER_ROUTES });
    (arrival.at < drilled.faultFrom ? route.before : route.during).push(arrival);
    if (arrival.outside) route.streams.add(arrival.outside.stream);
  }

  const all = [...routes.values()];
  const calleeOf = (call: SeenCall): SeenRoute | undefined => {
    const { method, path } = call;
    const port = code.ownPortOf(call);
    return port && method && path !== undefined ? routes.get(keyOf({ port, method, path }).key) : undefined;
  };
  const seenCalls = code.reviewedAimedCalls();
  for (const route of all) {
    route.callsDependency = waitsFor(code, route, (call) => !!call.isAimedAt);
    const makesCalls = route.before.some(({ calls }) => calls.some(({ isAimedAt }) => isAimedAt));
    route.waitsForDependency =
      route.callsDependency || (!makesCalls && isReviewedAsWaiting(route.entry, seenCalls));
    const callees = new Map(
      [...route.before, ...route.during].flatMap(({ calls }) => calls.map((call) => [call, calleeOf(call)])),
    );
    for (const callee of new Set(callees.values())) {
      if (!callee || callee === route) continue;
      callee.isInner = callee.streams.size === 0;
      if (waitsFor(code, route, (call) => callees.get(call) === callee)) route.callees.add(callee);
    }
  }
  for (const route of all)
    route.needsDependency = [...reachedFrom(route)].some((each) => each.waitsForDependency);
  for (const route of all.toSorted((a, b) => Number(a.isInner) - Number(b.isInner))) {
    if (route.isInner && route.patienceMs > 0) continue;
    const patienceMs = givenPatienceMs ?? patienceOf(workspace, route);
    for (const each of reachedFrom(route))
      if (each === route || each.isInner) each.patienceMs = Math.max(each.patienceMs, patienceMs);
  }
  all.forEach((route) => moveStraddlers(route, drilled));
  return named(all);
}

/** A request that the fault caught on its way says nothing against the healthy phase. */
function moveStraddlers(route: SeenRoute, { faultFrom, seenUntil }: Drilled): void {
  const { before, during, patienceMs } = route;
  const end = Math.min(faultFrom, seenUntil);
  const isCaught = (arrival: Arrival): boolean =>
    end - arrival.at < patienceMs &&
    !isOk(arrival, patienceMs) &&
    ((arrival.outside ? arrival.outside.endedAt : (arrival.answeredAt ?? arrival.leftAt)) ?? Infinity) > end;
  route.before = before.filter((arrival) => !isCaught(arrival));
  route.during = [...before.filter(isCaught), ...during];
}

function arrivalsIn(code: CodeMap, { log, sent, healthyFrom, faultTo }: Drilled): Arrival[] {
  const faultedPorts = new Set(
    log.calls.flatMap((call) => (call.isAimedAt ? (code.ownPortOf(call) ?? []) : [])),
  );
  const unseen = new Map(sent.map((each) => [each.number, each]));
  const arrivals = log.requests
    .toSorted((a, b) => a.at - b.at)
    .flatMap((request): Arrival[] => {
      // A gateway may pass the header on.
      const outside = unseen.get(request.sent ?? 0);
      unseen.delete(request.sent ?? 0);
      return outside || !faultedPorts.has(request.port) ? [{ ...request, outside }] : [];
    });
  const likes = new Map(arrivals.map((arrival) => [arrival.outside?.stream, arrival]));
  const lost = [...unseen.values()].map((outside): Arrival => {
    const { method, url } = outside.stream;
    const { port = Number(url.port), route } = likes.get(outside.stream) ?? {};
    return {
      port,
      method,
      path: url.pathname,
      route,
      at: outside.at,
      leftAt: outside.at,
      calls: [],
      outside,
    };
  });
  return [...arrivals, ...lost]
    .filter(({ at, outside }) => (outside?.at ?? at) >= healthyFrom && (outside?.at ?? at) <= faultTo)
    .sort((a, b) => a.at - b.at);
}

function reachedFrom(route: SeenRoute): Set<SeenRoute> {
  const reached = new Set([route]);
  for (const { callees } of reached) callees.forEach((callee) => reached.add(callee));
  return reached;
}

/** As seawall.json gives it, or else as the simulation would assume it. */
function patienceOf(workspace: Workspace, { entry, before }: SeenRoute): number {
  const configured =
    entry && processOf(workspace, entry.at.file).configured?.routes?.[entry.name]?.patienceMs;
  const durations = before.flatMap(({ at, answeredAt }) => (answeredAt === undefined ? [] : answeredAt - at));
  return configured ?? assumedPatience(percentile(durations, 0.5) ?? 0);
}

function named(routes: SeenRoute[]): SeenRoute[] {
  const outer = groupBy(
    routes.filter(({ isInner }) => !isInner),
    ({ name }) => name,
  );
  for (const route of routes)
    if (route.service && (route.isInner || outer.get(route.name)?.length !== 1))
      route.name = routeKey(route.service, route.name);
  return routes.sort((a, b) => Number(a.isInner) - Number(b.isInner) || (a.name < b.name ? -1 : 1));
}
