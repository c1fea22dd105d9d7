import type { EntryPoint } from '../analysis/inventory';
import { spanKey } from '../analysis/same-span';
import { getOrCreate } from '../collections';
import type { Reviewer } from '../reviewer';
import type { Resource, Route, Service } from './application';
import { processOf } from './processes';

export function servicesOf(reviewer: Reviewer): Service[] {
  const { workspace } = reviewer;
  const services = new Map<string, Service>();
  const routes = new Map<string, Route>();
  const use = (service: Service, route: Route, resource: Resource): string => {
    if (!service.resources.some(({ id }) => id === resource.id)) service.resources.push(resource);
    if (!route.uses.includes(resource.id)) route.uses.push(resource.id);
    return resource.id;
  };
  const routeAt = (entry: EntryPoint): [Service, Route] => {
    const { name, folder, configured } = processOf(workspace, entry.at.file);
    const service = getOrCreate(services, folder, () => ({ name, folder, routes: [], resources: [] }));
    const id = `${folder} ${entry.name}`;
    const route = getOrCreate(routes, id, () => {
      const given = configured?.routes?.[entry.name]?.perSecond;
      const perSecond = given ?? (entry.everyMs ? 1000 / entry.everyMs : undefined);
      const rateOrigin = given !== undefined ? 'configured' : perSecond ? 'read' : undefined;
      const made: Route = { id, entry, perSecond, rateOrigin, uses: [], calls: [] };
      service.routes.push(made);
      return made;
    });
    return [service, route];
  };
  for (const file of workspace.sourceFiles()) {
    for (const call of reviewer.review(file).inventory?.calls ?? []) {
      for (const path of call.paths) {
        if (!path.entry) continue;
        const [service, route] = routeAt(path.entry);
        const { concurrency, name } = path.entry;
        const held = path.guards.flatMap((guard): Resource[] =>
          guard.kind === 'transaction' && guard.pool
            ? [
                {
                  id: spanKey(guard.pool.at),
                  name: 'the database pool',
                  kind: 'pool',
                  origin: 'read',
                  ...guard.pool,
                },
              ]
            : [],
        );
        if (concurrency)
          held.push({
            id: spanKey(concurrency.at),
            name: `the ${name.slice(4)} worker`,
            kind: 'worker',
            origin: 'read',
            ...concurrency,
          });
        const holds = path.isUnawaited ? [] : held.map((resource) => use(service, route, resource));
        route.calls.push({ call, path, holds });
      }
    }
    reviewer.entryPoints(file).forEach(routeAt);
  }
  return [...services.values()];
}
