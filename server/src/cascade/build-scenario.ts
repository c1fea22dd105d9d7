import type { Call, Route, Scenario, Service } from '../../../simulation/scenario';
import { demandOf } from '../../../simulation/study/demand';
import { Topology } from '../../../simulation/topology';
import { modelOf } from './call-model';
import { keyOf, type Numbers } from './numbers';
import { isBackground, type RouteGraph, type GraphRoute, type GraphService } from './route-graph';

/** Assumed traffic leaves a healthy service three quarters idle, so that only the fault can fill it. */
const ASSUMED_LOAD = {
  waiting: { perSecond: 15, shareOfSlots: 0.2 },
  others: { perSecond: 40, shareOfSlots: 0.1 },
};
const ASSUMED_PATIENCE_MS = 2000;

export function buildScenario(graph: RouteGraph, numbers: Numbers, dependency: string): Scenario {
  const services = callersFirst(graph).map((service) => [service.name, serviceOf(service, numbers)] as const);
  const scenario: Scenario = {
    version: 1,
    seed: 1,
    durationMs: 1000,
    services: Object.fromEntries(services),
    traffic: [],
    faults: [],
  };
  const topology = new Topology(scenario);
  const reaching = topology.reaching(dependency);
  const isLimited = (name: string): boolean =>
    name !== dependency && scenario.services[name]?.workers !== undefined;
  const home = graph.caller.service;
  if (
    !graph.routes.some(
      (route) => reaching.has(keyOf(route)) && isLimited(route.service.name) && leadsTo(route, graph.caller),
    )
  ) {
    Object.assign(scenario.services[home.name] ?? {}, { workers: numbers.slots(home, true) });
  }
  addTraffic(topology, graph, numbers, reaching);
  return scenario;
}

function leadsTo(route: GraphRoute, goal: GraphRoute): boolean {
  return route === goal || route.calls.some(({ to }) => leadsTo(to, goal));
}

function callersFirst({ routes }: RouteGraph): GraphService[] {
  const ordered = new Set<GraphRoute>();
  const visit = (route: GraphRoute): void => {
    if (ordered.has(route)) return;
    routes.filter(({ calls }) => calls.some(({ to }) => to === route)).forEach(visit);
    ordered.add(route);
  };
  routes.forEach(visit);
  return [...new Set([...ordered].map(({ service }) => service))];
}

function serviceOf(service: GraphService, numbers: Numbers): Service {
  const isDatabase = numbers.slotKind(service) === 'database';
  const routes = [...service.routes.values()].map((route): [string, Route] => {
    const calls = route.calls.map(({ call, path, to }): Call => ({
      to: keyOf(to),
      ...modelOf(call, path).protections,
      fanOut: numbers.fanOut(route, to, path),
    }));
    const holdsConnection = route.calls.some(({ path }) =>
      path.guards.some(({ kind }) => kind === 'transaction'),
    );
    const releasesSlotBeforeCalls = (isDatabase && !holdsConnection) || undefined;
    return [route.name, { workMs: numbers.work(route), calls, releasesSlotBeforeCalls }];
  });
  namePolicies(
    service.name,
    routes.flatMap(([, { calls }]) => calls),
  );
  return {
    workers: numbers.slots(service, false),
    instances: numbers.instances(service),
    routes: Object.fromEntries(routes),
  };
}

/** Two processes never share a policy's state, and an exported page should not give its path away. */
function namePolicies(service: string, calls: Call[]): void {
  const policies = calls.flatMap(({ breaker, bulkhead }) => [breaker ?? [], bulkhead ?? []].flat());
  const places = [...new Set(policies.map(({ id }) => id))];
  for (const policy of policies) policy.id = `${service} policy ${places.indexOf(policy.id) + 1}`;
}

function addTraffic(topology: Topology, graph: RouteGraph, numbers: Numbers, reaching: Set<string>): void {
  const { scenario } = topology;
  const { routes } = graph;
  const callersOf = (route: GraphRoute): GraphRoute[] =>
    routes.filter(({ calls }) => calls.some(({ to }) => to === route));
  const onlyCalledBy = (route: GraphRoute): GraphRoute[] =>
    route.calls.flatMap(({ to }) =>
      to.found && callersOf(to).length === 1 ? [to, ...onlyCalledBy(to)] : [],
    );
  const healthy = demandOf(topology);
  const healthyMs = (route: GraphRoute): number => Math.max(1, healthy.get(keyOf(route))?.ms ?? 0);
  const send = (route: GraphRoute, perSecond: number): void => {
    const assumedMs = Math.max(ASSUMED_PATIENCE_MS, Math.ceil((5 * healthyMs(route)) / 1000) * 1000);
    const patienceMs = isBackground(route) ? undefined : numbers.patience(route, assumedMs);
    scenario.traffic.push({ to: keyOf(route), perSecond, patienceMs });
  };

  // The call's own route comes first, and so draws the arrivals that the measured runs gave it.
  const waits = (route: GraphRoute): boolean => reaching.has(keyOf(route));
  const entries = routes.filter((route) => callersOf(route).length === 0);
  entries.sort((a, b) => Number(leadsTo(b, graph.caller)) - Number(leadsTo(a, graph.caller)));
  const slots = Math.min(
    ...routes.filter(waits).map(({ service }) => scenario.services[service.name]?.workers ?? Infinity),
  );
  for (const route of entries) {
    const { perSecond, shareOfSlots } = ASSUMED_LOAD[waits(route) ? 'waiting' : 'others'];
    const peers = entries.filter((other) => waits(other) === waits(route)).length;
    const assumed = Math.min(perSecond, (shareOfSlots * slots * 1000) / healthyMs(route)) / peers;
    send(route, numbers.rate([route, ...onlyCalledBy(route)], Number(assumed.toPrecision(2))));
  }
  const byKey = new Map(routes.map((route) => [keyOf(route), route]));
  for (const { key } of topology.calleesFirst.toReversed()) {
    const route = byKey.get(key);
    const given = route && !entries.includes(route) && numbers.givenRate(route);
    const rest = given ? given - (demandOf(topology).get(key)?.perSecond ?? 0) : 0;
    if (route && rest > 0.001) send(route, numbers.directRate(route, Number(rest.toPrecision(4))));
  }
}
