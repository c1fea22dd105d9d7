import type { Span } from '../analysis/inventory';
import { getOrCreate } from '../collections';
import { applicationOf, capacityOf, type Origin, type Resource, type Route } from '../resources/application';
import type { Reviewer } from '../reviewer';
import { counted, duration } from '../rules/wording';
import { isWithin, relativePath } from '../workspace/paths';
import { perInstance, PLACES } from './phrases';
import type { MapPool, MapRoute, MapService, Place } from './risk-map';
import { sharedFolder } from './risk-map-commands';
import { groupRoutes } from './risk-map-groups';

const ORIGIN_WORDS: Record<Origin, string> = {
  read: '',
  default: ', by default',
  configured: ', configured',
  measured: ', measured',
};

/** Numbers the routes and pools of the services that hold the files, and names places. */
export class Layout {
  readonly root: string;
  readonly services: MapService[] = [];
  readonly routes: MapRoute[] = [];
  readonly pools: MapPool[] = [];
  private readonly reviewers: Reviewer[];
  private readonly routeIndexes = new Map<string, number>();
  private readonly poolIndexes = new Map<string, number>();

  constructor(
    filesByProject: Map<Reviewer, string[]>,
    affected: ReadonlySet<Route>,
    private readonly uriOf: ((file: string) => string) | undefined,
  ) {
    this.reviewers = [...filesByProject.keys()];
    this.root = sharedFolder(this.reviewers.map(({ workspace }) => workspace.root));
    for (const [reviewer, files] of filesByProject) {
      for (const { name, folder, routes, resources } of applicationOf(reviewer)) {
        const isShown =
          files.some((file) => isWithin(folder, file)) || routes.some((route) => affected.has(route));
        if (!isShown) continue;
        const pools = resources.map((resource) => this.pool(resource));
        const members = routes.map((route) => ({ index: this.route(route, name), entry: route.entry }));
        this.services.push({ name, pools, groups: groupRoutes(members) });
      }
    }
  }

  place({ file, start }: Span): Place {
    const owner = this.reviewers.find(({ workspace }) => isWithin(workspace.root, file)) ?? this.reviewers[0];
    const { line = 1, column = 1 } = owner?.workspace.position(file, start) ?? {};
    const path = relativePath(this.root, file);
    return { file: this.uriOf?.(file) ?? path, path, line, column };
  }

  /** Its index. A risk may hold one that no service lists, which is added. The same goes for a route. */
  pool(resource: Resource): number {
    const { id, kind, name, origin = 'read', at } = resource;
    return getOrCreate(this.poolIndexes, id, () => {
      const [size, each] = [capacityOf(resource), perInstance(resource)];
      const words =
        size === undefined
          ? 'size unknown'
          : counted(size, PLACES[kind]) + (each ? `, ${each}` : '') + ORIGIN_WORDS[origin];
      return this.pools.push({ name: name.replace(/^the /, ''), size: words, at: at && this.place(at) }) - 1;
    });
  }

  route(route: Route, service?: string): number {
    return getOrCreate(this.routeIndexes, route.id, () => {
      const { name, at } = route.entry;
      const uses = route.uses.flatMap((id) => this.poolIndexes.get(id) ?? []);
      return this.routes.push({ name, service, at: this.place(at), rate: rateOf(route), uses }) - 1;
    });
  }
}

function rateOf({ perSecond, rateOrigin = 'read' }: Route): string | undefined {
  if (!perSecond) return undefined;
  const rate = perSecond < 0.1 ? `every ${duration(1000 / perSecond)}` : `${Number(perSecond.toFixed(1))}/s`;
  return rate + ORIGIN_WORDS[rateOrigin];
}
