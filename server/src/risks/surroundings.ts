import type { CallPath } from '../analysis/inventory';
import { append, getOrCreate } from '../collections';
import type { Resource, Route, Service } from '../resources/application';
import { isWithin } from '../workspace/paths';

interface Place {
  route: Route;
  holds: Resource[];
}

/** The application, indexed for the questions that ranking asks. */
export class Surroundings {
  private readonly places = new Map<CallPath, Place>();
  private readonly users = new Map<Resource, Route[]>();
  private readonly loose = new Map<string, Route>();

  constructor(readonly services: readonly Service[]) {
    for (const { routes, resources } of services) {
      const byId = new Map(resources.map((resource) => [resource.id, resource]));
      const named = (ids: string[]): Resource[] => ids.flatMap((id) => byId.get(id) ?? []);
      for (const route of routes) {
        for (const resource of named(route.uses)) append(this.users, resource, route);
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
    return { route, holds: [] };
  }

  usersOf(resource: Resource): Route[] {
    return this.users.get(resource) ?? [];
  }

  serviceOf(file: string): Service | undefined {
    return this.services
      .filter(({ folder }) => isWithin(folder, file))
      .sort((first, second) => second.folder.length - first.folder.length)[0];
  }
}
