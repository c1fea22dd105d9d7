import { sum } from '../results';
import type { Scenario } from '../scenario';
import { covers, type RouteNode, Topology } from '../topology';
import { demandOf, type RouteDemand } from './demand';

/** Stands for a dependency that never answers. */
const LONGEST_MS = 3_600_000;

/** The service whose slots come under the most strain as the dependency slows down. */
export interface Strain {
  service: string;
  slots: number;
  /** The latency at which they run out: 0 if they do when all is healthy, absent if they never do. */
  tippingMs?: number;
  /** At that latency, or at the worst. Each list has its busiest route first. */
  waiting: (RouteNode & RouteDemand)[];
  others: (RouteNode & RouteDemand)[];
}

export function slotsNeeded({ waiting, others }: Strain): number {
  return sum([...waiting, ...others].map(({ slots }) => slots));
}

/** Absent where nothing that waits on the dependency has a limit. */
export function strainOf(scenario: Scenario, dependency: string): Strain | undefined {
  const topology = new Topology(scenario);
  const reaching = topology.reaching(dependency);
  const limited = topology.calleesFirst.filter(
    ({ key, service, route }) =>
      reaching.has(key) && !route.needsNoSlot && scenario.services[service]?.workers !== undefined,
  );
  const callers = limited.filter((node) => !covers(dependency, node));
  const services = new Set((callers.length > 0 ? callers : limited).map(({ service }) => service));
  if (services.size === 0) return undefined;

  const load = (strain: Strain): number => slotsNeeded(strain) / strain.slots;
  const worstAt = (ms: number | undefined): Strain => {
    const demand = demandOf(topology, ms === undefined ? undefined : { on: dependency, ms });
    const strains = [...services].map((service): Strain => {
      const { workers = 0, instances = 1 } = scenario.services[service] ?? {};
      const routes = topology.calleesFirst
        .filter((node) => node.service === service && !node.route.needsNoSlot)
        .map((node) => ({ ...node, ...(demand.get(node.key) as RouteDemand) }))
        .filter(({ perSecond }) => perSecond > 0)
        .sort((a, b) => b.perSecond - a.perSecond);
      const waiting = routes.filter(({ key }) => reaching.has(key));
      return {
        service,
        slots: workers * instances,
        waiting,
        others: routes.filter(({ key }) => !reaching.has(key)),
      };
    });
    return strains.reduce((worst, strain) => (load(strain) > load(worst) ? strain : worst));
  };

  const healthy = worstAt(undefined);
  if (load(healthy) >= 1) return { ...healthy, tippingMs: 0 };
  // A timeout that cuts off later calls can make a slower dependency cheaper, so climb before bisecting.
  let worst = healthy;
  let [fits, overflows] = [0, 1];
  for (let strain = worstAt(overflows); load(strain) < 1; strain = worstAt(overflows)) {
    if (load(strain) >= load(worst)) worst = strain;
    if (overflows > LONGEST_MS) return worst;
    [fits, overflows] = [overflows, overflows * 2];
  }
  while (overflows - fits > Math.max(0.01, overflows / 10_000)) {
    const middle = (fits + overflows) / 2;
    if (load(worstAt(middle)) < 1) fits = middle;
    else overflows = middle;
  }
  return { ...worstAt(overflows), tippingMs: overflows };
}

/** The latency at which the calls to a dependency take all the sockets of their agent. Absent if they give up first. */
export function socketStrainOf(
  scenario: Scenario,
  dependency: string,
): { limit: number; perSecond: number; tippingMs: number } | undefined {
  const topology = new Topology(scenario);
  const demand = demandOf(topology);
  const capped = topology.calleesFirst.flatMap(({ key, service, route }) =>
    route.calls
      .filter(({ to, sockets }) => sockets && covers(dependency, topology.node(to)))
      .map((call) => {
        const instances = scenario.services[service]?.instances ?? 1;
        return { call, perSecond: ((demand.get(key)?.perSecond ?? 0) * (call.fanOut ?? 1)) / instances };
      }),
  );
  const { sockets, timeoutMs = Infinity, deadlineMs = Infinity, bulkhead } = capped[0]?.call ?? {};
  if (!sockets || (bulkhead && bulkhead.limit <= sockets.limit)) return undefined;
  const perSecond = sum(
    capped.filter(({ call }) => call.sockets?.id === sockets.id).map((each) => each.perSecond),
  );
  const tippingMs = (sockets.limit / perSecond) * 1000;
  return tippingMs < Math.min(timeoutMs, deadlineMs, LONGEST_MS)
    ? { limit: sockets.limit, perSecond, tippingMs }
    : undefined;
}
