import { p99Ms } from '../latency';
import type { Scenario } from '../scenario';
import { covers, Topology } from '../topology';
import { callsAt, type Cascade } from './cascade';
import { figuresIn } from './figures';
import { healthyMs } from './outage';
import { suggestProtections } from './protect';

/** A scenario file is about what its first fault strikes or, with none, the end of its first chain of calls. */
export function cascadeOfScenario(scenario: Scenario): Cascade {
  const topology = new Topology(scenario);
  const nodes = topology.calleesFirst;
  const called = new Set(nodes.flatMap(({ route }) => route.calls.map(({ to }) => to)));
  const dependency =
    scenario.faults[0]?.on ?? (nodes.find(({ key }) => called.has(key)) ?? nodes[0])?.service ?? '';
  const callers = nodes.filter((node) => !covers(dependency, node));
  const sites = callers.flatMap(({ key, service, route }) =>
    route.calls.flatMap(({ to }, index) =>
      covers(dependency, topology.node(to)) ? { route: key, index, service } : [],
    ),
  );
  const calls = sites.filter(({ service }) => service === sites[0]?.service);
  const [call] = callsAt(scenario, calls);
  const slowestMs = Math.max(
    healthyMs({ scenario, dependency }),
    call ? p99Ms(topology.node(call.to).route.workMs) : 0,
  );
  return {
    scenario,
    dependency,
    calls,
    isRead: true,
    suggested: suggestProtections(call, slowestMs, scenario.services[sites[0]?.service ?? '']?.workers),
    figures: figuresIn(scenario).map((figure) => ({ ...figure, origin: 'configured', canBeSaved: false })),
    premises: [],
    notes: [],
    steps: [],
    paths: { names: [], chosen: 0 },
    services: Object.keys(scenario.services).map((name) => ({ name })),
    routes: [],
  };
}
