import type { Call, Route, Scenario, Service } from '../../../simulation/scenario';
import { assumedPatience } from '../../../simulation/study/assumptions';
import { demandOf } from '../../../simulation/study/demand';
import { Topology } from '../../../simulation/topology';
import { isBackground, isOneOff } from '../analysis/entry-points/traffic';
import { modelOf } from './call-model';
import { keyOf, type Numbers } from './numbers';
import type { RouteGraph, GraphRoute, GraphService } from './route-graph';
import { keeps, needs } from './shared-limit';

export function buildScenario(graph: RouteGraph, numbers: Numbers): Scenario {
  const services = callersFirst(graph).map((service) => [service.name, serviceOf(service, numbers)] as const);
  const scenario: Scenario = {
    version: 1,
    seed: 1,
    durationMs: 1000,
    services: Object.fromEntries(services),
    traffic: [],
    faults: [],
  };
  addTraffic(new Topology(scenario), graph, numbers);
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
  const { limit } = service;
  const routes = [...service.routes.values()].map((route): [string, Route] => {
    const { found } = route;
    const calls = route.calls.map(({ call, path, to }): Call => ({
      to: keyOf(to),
      ...modelOf(call, path, route).protections,
      fanOut: numbers.fanOut(route, to, path),
    }));
    const needsNoSlot = (limit && found && !needs(limit, found)) || undefined;
    const releasesSlotBeforeCalls = (limit && !needsNoSlot && !keeps(limit, route.calls)) || undefined;
    return [route.name, { workMs: numbers.work(route), calls, releasesSlotBeforeCalls, needsNoSlot }];
  });
  namePolicies(
    service.name,
    routes.flatMap(([, { calls }]) => calls),
  );
  return {
    workers: numbers.slots(service),
    instances: numbers.instances(service),
    ...limit?.queueing,
    routes: Object.fromEntries(routes),
  };
}

/** Two processes never share a policy's state, and an exported page should not give its path away. */
function namePolicies(service: string, calls: Call[]): void {
  const policies = calls.flatMap(({ breaker, bulkhead, sockets }) =>
    [breaker ?? [], bulkhead ?? [], sockets ?? []].flat(),
  );
  const places = [...new Set(policies.map(({ id }) => id))];
  for (const policy of policies) policy.id = `${service} policy ${places.indexOf(policy.id) + 1}`;
}

function addTraffic(topology: Topology, graph: RouteGraph, numbers: Numbers): void {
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
    const assumedMs = assumedPatience(healthyMs(route));
    const entry = route.found?.entry;
    const patienceMs =
      isBackground(entry) || isOneOff(entry) ? undefined : numbers.patience(route, assumedMs);
    const isRegular = entry?.kind === 'schedule' || isOneOff(entry) || undefined;
    scenario.traffic.push({ to: keyOf(route), perSecond, patienceMs, isRegular });
  };

  // The call's own route comes first, and so draws the arrivals that the measured runs gave it.
  const entries = routes.filter((route) => callersOf(route).length === 0);
  entries.sort((a, b) => Number(leadsTo(b, graph.caller)) - Number(leadsTo(a, graph.caller)));
  for (const route of entries) send(route, numbers.rate([route, ...onlyCalledBy(route)]));
  const byKey = new Map(routes.map((route) => [keyOf(route), route]));
  for (const { key } of topology.calleesFirst.toReversed()) {
    const route = byKey.get(key);
    const given = route && !entries.includes(route) && numbers.totalRate(route);
    const rest = given ? given - (demandOf(topology).get(key)?.perSecond ?? 0) : 0;
    if (route && rest > 0.001) send(route, numbers.directRate(route, Number(rest.toPrecision(4))));
  }
}
