import { isBackground, isOneOff } from '../analysis/entry-points/traffic';
import type { CallPath, EntryPoint, OutboundCall } from '../analysis/inventory';
import type { FileOutline } from '../analysis/outline';
import { sameSpan, spanKey } from '../analysis/same-span';
import { MAY_DECLARE_ENTRY, MAY_SET_DEADLINE } from '../catalog/sharing';
import { getOrCreate } from '../collections';
import { measuredRoute } from '../measurements/measured';
import type { Reviewer } from '../reviewer';
import type { Deadline, Resource, Route, Service } from './application';
import { type Platform, platformsIn, runs } from './platforms';
import { Pools } from './pools';
import { type Process, processOf } from '../workspace/processes';
import { statedFor } from './stated';

/** A process with all that was found for it, before the parts are joined. */
interface Found {
  process: Process;
  routes: Map<string, Route>;
  deadlines: FileOutline['deadlines'];
}

export function servicesOf(reviewer: Reviewer): Service[] {
  const { workspace, analysis } = reviewer;
  const byFolder = new Map<string, Found>();
  const byFile = new Map<string, Found>();
  const foundFor = (file: string): Found =>
    getOrCreate(byFile, file, () => {
      const process = processOf(workspace, file);
      return getOrCreate(byFolder, process.folder, () => ({ process, routes: new Map(), deadlines: [] }));
    });
  const routeAt = (entry: EntryPoint): Route => {
    const { process, routes } = foundFor(entry.at.file);
    const key = entry.kind === 'start-up' ? entry.name : `${entry.name} ${spanKey(entry.at)}`;
    return getOrCreate(routes, key, () => ({ id: `${process.folder} ${key}`, entry, uses: [], calls: [] }));
  };

  const inventories = workspace.sourceFiles().flatMap((file) => reviewer.review(file).inventory ?? []);
  for (const { file, calls } of inventories) {
    for (const call of calls)
      for (const path of call.paths)
        if (path.entry) routeAt(path.entry).calls.push({ call, path, holds: [] });
    const text = workspace.text(file) ?? '';
    const outline =
      MAY_DECLARE_ENTRY.test(text) || MAY_SET_DEADLINE.test(text) ? analysis.outline(file) : undefined;
    // A worker's event listeners look like its jobs.
    outline?.entries.filter((entry) => entry.kind !== 'job' || analysis.workerLimit(entry)).forEach(routeAt);
    if (outline?.deadlines.length) foundFor(file).deadlines.push(...outline.deadlines);
  }

  const pools = new Pools(
    reviewer,
    inventories.flatMap(({ stores }) => stores),
  );
  const served = [...byFolder.values()].filter(({ routes }) => routes.size > 0);
  const platforms = platformsIn(workspace);
  const ownerOf = ({ file, service }: Platform): Found | undefined =>
    served.find(({ process }) => process.name === service) ??
    served.find(({ process }) => process.folder === processOf(workspace, file).folder) ??
    (served.length === 1 ? served[0] : undefined);
  return served.map((found) =>
    serviceOf(
      reviewer,
      found,
      pools,
      platforms.filter((each) => ownerOf(each) === found),
    ),
  );
}

function serviceOf(reviewer: Reviewer, found: Found, pools: Pools, platforms: Platform[]): Service {
  const { process } = found;
  const routes = [...found.routes.values()];
  const resources = new Map<string, Resource>();
  const workers = workersOf(reviewer, routes);
  for (const route of routes) {
    const { entry } = route;
    const use = (resource: Resource): string => {
      if (!resources.has(resource.id)) resources.set(resource.id, asConfigured(resource, process));
      if (!route.uses.includes(resource.id)) route.uses.push(resource.id);
      return resource.id;
    };
    const hosts = platforms.filter((platform) => runs(platform, entry));
    const limit =
      workers.get(route) ?? statedLimit(process, entry) ?? hosts.find((each) => each.limit)?.limit;
    const throughout = limit ? [use(limit)] : [];
    if (!isOneOff(entry)) pools.neededBy(route, process).forEach(use);
    for (const each of route.calls) {
      const own = each.path.isUnawaited
        ? []
        : [...throughout, ...poolsHeldOn(each.path, pools, process).map(use)];
      each.holds = [...new Set([...own, ...agentOf(each.call).map(use)])];
    }
    Object.assign(route, rateOf(reviewer, route, process));
    route.deadline = deadlineOf(entry, found, hosts);
  }
  return { name: process.name, folder: process.folder, routes, resources: [...resources.values()] };
}

function poolsHeldOn({ guards }: CallPath, pools: Pools, process: Process): Resource[] {
  return guards.flatMap((guard) =>
    guard.kind === 'transaction' || guard.kind === 'connection' ? (pools.heldBy(guard, process) ?? []) : [],
  );
}

/** An agent counts its sockets for each host apart, so calls to many hosts share none. */
function agentOf({ sockets, dependency }: OutboundCall): Resource[] {
  if (!sockets || dependency.isHostSupplied) return [];
  const { size, at, isDefault } = sockets;
  const origin = size === undefined ? undefined : isDefault ? 'default' : 'read';
  return [
    {
      id: `agent ${spanKey(at)} ${dependency.name}`,
      name: `the agent for ${dependency.name}`,
      kind: 'agent',
      size,
      origin,
      at,
    },
  ];
}

function workersOf({ analysis }: Reviewer, routes: Route[]): Map<Route, Resource> {
  const byId = new Map<string, Resource>();
  const byRoute = new Map<Route, Resource>();
  for (const route of routes) {
    const { entry } = route;
    const limit = entry.kind === 'job' ? analysis.workerLimit(entry) : undefined;
    if (!limit) continue;
    const { size, at, isDefault, isPerQueue } = limit;
    const id = `worker ${isPerQueue ? `${at.file} ${entry.name}` : spanKey(at)}`;
    const name = `the ${entry.name.replace(/^job /, '')} worker`;
    const worker = getOrCreate(byId, id, (): Resource => ({
      id,
      name,
      kind: 'worker',
      size: 0,
      origin: 'default',
      at,
    }));
    const earlier = isPerQueue ? worker.size : 0;
    worker.size = size === undefined || earlier === undefined ? undefined : earlier + size;
    if (!isDefault || worker.size === undefined)
      worker.origin = worker.size === undefined ? undefined : 'read';
    byRoute.set(route, worker);
  }
  return byRoute;
}

/** `slots` in seawall.json limits requests, unless `slotsAre` says otherwise. */
function statedLimit({ configured, name, folder }: Process, entry: EntryPoint): Resource | undefined {
  const { slots, slotsAre = 'requests' } = configured ?? {};
  const applies = isBackground(entry)
    ? slotsAre === 'jobs' && entry.kind === 'job'
    : slotsAre === 'requests' && !isOneOff(entry);
  return slots && applies
    ? {
        id: `slots ${folder}`,
        name: `the slots of ${name}`,
        kind: 'configured',
        size: slots,
        origin: 'configured',
      }
    : undefined;
}

function asConfigured(resource: Resource, { configured }: Process): Resource {
  const { slots, slotsAre } = configured ?? {};
  const isMeant = resource.kind === (slotsAre === 'database' ? 'pool' : slotsAre === 'jobs' && 'worker');
  return slots && isMeant ? { ...resource, size: slots, origin: 'configured' } : resource;
}

function rateOf(
  reviewer: Reviewer,
  route: Route,
  { configured }: Process,
): Pick<Route, 'perSecond' | 'rateOrigin'> {
  const { entry, calls } = route;
  const places = [entry.at, ...calls.map(({ call }) => call.at)];
  const stated =
    statedFor(reviewer, 'perSecond', places)?.perSecond ?? configured?.routes?.[entry.name]?.perSecond;
  if (stated !== undefined) return { perSecond: stated, rateOrigin: 'configured' };
  if (entry.everyMs) return { perSecond: 1000 / entry.everyMs, rateOrigin: 'read' };
  const measured = measuredRoute(reviewer.workspace, entry);
  return measured ? { perSecond: measured.perSecond, rateOrigin: 'measured' } : {};
}

function deadlineOf(entry: EntryPoint, { deadlines }: Found, hosts: Platform[]): Deadline | undefined {
  const own = deadlines.filter(({ route, under = '' }) =>
    route
      ? sameSpan(route, entry.at)
      : entry.kind === 'route' && `${entry.path ?? ''}/`.startsWith(under.replace(/\/?$/, '/')),
  );
  const all: Deadline[] = [
    ...(entry.deadline ? [{ ...entry.deadline, endsRun: true }] : []),
    ...own.map(({ ms, at }) => ({ ms, at })),
    ...hosts.flatMap(({ deadline }) => deadline ?? []),
  ];
  return all.filter(({ ms }) => ms > 0).sort((first, second) => first.ms - second.ms)[0];
}
