import type { CallPath } from '../analysis/inventory';
import type { StoreClient } from '../analysis/store-client';
import { append, getOrCreate } from '../collections';
import type { Resource, Route, Service } from '../resources/application';
import { isWithin } from '../workspace/paths';
import { usualRateOf } from './weights';

interface Place {
  route: Route;
  holds: Resource[];
}

/** The application, indexed for the questions that ranking asks. */
export class Surroundings {
  private readonly places = new Map<CallPath, Place>();
  private readonly users = new Map<string, Route[]>();
  /** A route that traces of its service never show is quieter than any that they do. */
  private readonly ceilings = new Map<Route, number>();
  private readonly loose = new Map<string, Route>();

  constructor(
    readonly services: readonly Service[],
    private readonly clients: readonly StoreClient[] = [],
  ) {
    for (const { routes, resources } of services) {
      const byId = new Map(resources.map((resource) => [resource.id, resource]));
      const named = (ids: string[]): Resource[] => ids.flatMap((id) => byId.get(id) ?? []);
      const measured = routes.flatMap(
        ({ rateOrigin, perSecond }) => (rateOrigin === 'measured' && perSecond) || [],
      );
      const ceiling = Math.min(...measured) / 2;
      for (const route of routes) {
        if (route.entry.kind === 'route') this.ceilings.set(route, ceiling);
        for (const id of route.uses) append(this.users, id, route);
        for (const { path, holds } of route.calls) this.places.set(path, { route, holds: named(holds) });
      }
    }
  }

  /** An entry point that no service lists still waits. */
  placeOf(path: CallPath): Place | undefined {
    const { entry } = path;
    const known = this.places.get(path);
    if (known || !entry) return known;
    const id = `${entry.at.file} ${entry.name}`;
    const perSecond = entry.everyMs && 1000 / entry.everyMs;
    const route = getOrCreate(this.loose, id, () => ({ id, entry, perSecond, uses: [], calls: [] }));
    const { concurrency, name } = entry;
    if (!concurrency || path.isUnawaited) return { route, holds: [] };
    return {
      route,
      holds: [{ id, name: `the ${name.replace(/^job /, '')} worker`, kind: 'worker', ...concurrency }],
    };
  }

  /** For ordering only, since it may be assumed. */
  rateOf(route: Route): number {
    return route.perSecond ?? Math.min(usualRateOf(route.entry), this.ceilings.get(route) ?? Infinity);
  }

  totalRateOf(routes: readonly Route[]): number {
    return routes.reduce((sum, route) => sum + this.rateOf(route), 0);
  }

  busiestFirst(routes: Iterable<Route>): Route[] {
    return [...new Set(routes)].sort((first, second) => this.rateOf(second) - this.rateOf(first));
  }

  usersOf(resource: Resource): Route[] {
    return this.users.get(resource.id) ?? [];
  }

  /** How many clients its service has for the same store, itself included. */
  clientsLike({ at, dependency }: StoreClient): number {
    const service = this.serviceOf(at.file);
    return this.clients.filter(
      (other) => other.dependency.name === dependency.name && this.serviceOf(other.at.file) === service,
    ).length;
  }

  serviceOf(file: string): Service | undefined {
    return this.services
      .filter(({ folder }) => isWithin(folder, file))
      .sort((first, second) => second.folder.length - first.folder.length)[0];
  }
}
