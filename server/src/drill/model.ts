import type { Call, Scenario } from '../../../simulation/scenario';
import { routeKey } from '../../../simulation/topology';
import type { OutboundCall } from '../analysis/inventory';
import type { StoreClient } from '../analysis/store-client';
import { cascadeOfCall } from '../cascade/cascade-of-call';
import { pathNamesOf } from '../resources/path-name';
import type { Reviewer } from '../reviewer';
import { processOf } from '../workspace/processes';
import { limitOf } from './holds';
import type { SeenRoute } from './routes';

/** The drilled routes as the code has them, before any measured number goes in. */
export interface Model {
  scenario: Scenario;
  /** The service of the scenario that is to fail. */
  dependency: string;
  notes: string[];
}

/** The cascade that `simulate` shows for the call, with every drilled route in it. */
export function modelOfCalls(
  reviewer: Reviewer,
  calls: OutboundCall[],
  routes: SeenRoute[],
): Model | undefined {
  const callers = routes
    .filter(({ callsDependency }) => callsDependency)
    .sort((a, b) => b.before.length - a.before.length);
  const [studied] = callers.flatMap(({ entry }) =>
    calls.flatMap((call) => {
      const path =
        entry &&
        call.paths.find((each) => each.entry?.name === entry.name && each.entry.at.file === entry.at.file);
      return path ? { call, entry: pathNamesOf(reviewer.workspace, call).get(path) } : [];
    }),
  );
  const { call = calls[0], entry } = studied ?? {};
  if (!call) return undefined;
  const alsoRoutes = routes.flatMap((route) => route.entry ?? []);
  const { scenario, dependency } = cascadeOfCall(reviewer, call, {
    entry,
    alsoRoutes,
    nameFile: String,
  }).cascade;
  return { scenario, dependency, notes: [] };
}

/** The review does not list a store's queries, so a route has one if it was seen to. */
export function modelOfStore(
  { workspace }: Reviewer,
  { dependency, pool, waits }: StoreClient,
  routes: SeenRoute[],
): Model {
  const store = `${dependency.name} (remote)`;
  const size = pool && 'size' in pool ? pool.size : undefined;
  const query: Call = {
    to: routeKey(store, 'query'),
    sockets: size ? { id: store, limit: size } : undefined,
    timeoutMs: limitOf(waits.command),
    deadlineMs: limitOf(waits.pool) && (limitOf(waits.pool) ?? 0) + (limitOf(waits.command) ?? 0),
  };
  const services: Scenario['services'] = { [store]: { routes: { query: { workMs: 0, calls: [] } } } };
  for (const { service, entry, callsDependency, callees } of routes) {
    if (!service || !entry) continue;
    const { slots, slotsAre = 'requests' } = processOf(workspace, entry.at.file).configured ?? {};
    const below = [...callees].flatMap((callee) =>
      callee.service && callee.entry ? { to: routeKey(callee.service, callee.entry.name) } : [],
    );
    services[service] ??= { workers: slotsAre === 'requests' ? slots : undefined, routes: {} };
    services[service].routes[entry.name] = {
      workMs: 0,
      calls: [...below, ...(callsDependency ? [query] : [])],
    };
  }
  return {
    scenario: { version: 1, seed: 1, durationMs: 1000, services, traffic: [], faults: [] },
    dependency: store,
    notes: ["The review does not follow a store's queries, so the prediction knows of no catch around them."],
  };
}
