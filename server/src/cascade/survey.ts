import { isOneOff } from '../analysis/entry-points/traffic';
import type { EntryPoint } from '../analysis/inventory';
import { sameSpan } from '../analysis/same-span';
import type { Wait } from '../analysis/store-client';
import { measuredRoute } from '../measurements/measured';
import { applicationOf, type Resource, type Route, type Service } from '../resources/application';
import { configuredProcesses, type Process, processOf } from '../workspace/processes';
import type { Reviewer } from '../reviewer';
import type { FileConfig } from '../workspace/workspace';

export type { Process };

/** A route of the application, or one that is known only by its name. */
export interface FoundRoute extends Partial<Omit<Route, 'calls'>> {
  name: string;
  calls: Route['calls'];
}

/** The processes around a file, with their routes and what those share. */
export class Survey {
  readonly config: FileConfig;
  readonly configured: Process[];

  constructor(
    private readonly reviewer: Reviewer,
    near: string,
  ) {
    this.config = reviewer.workspace.configFor(near);
    this.configured = configuredProcesses(this.config);
  }

  processOf(file: string): Process {
    return processOf(this.reviewer.workspace, file, this.configured);
  }

  routesOf(process: Process): FoundRoute[] {
    return (this.serviceOf(process)?.routes ?? []).filter(({ entry }) => !isOneOff(entry)).map(named);
  }

  routeAt({ name, kind, at }: EntryPoint): FoundRoute | undefined {
    const route = this.serviceOf(this.processOf(at.file))?.routes.find(
      ({ entry }) => entry.name === name && (kind === 'start-up' || sameSpan(entry.at, at)),
    );
    return route && named(route);
  }

  measuredRateOf({ entry }: FoundRoute): number {
    return (entry && measuredRoute(this.reviewer.workspace, entry)?.perSecond) ?? 0;
  }

  resourcesOf(process: Process, ids: readonly string[]): Resource[] {
    return this.serviceOf(process)?.resources.filter(({ id }) => ids.includes(id)) ?? [];
  }

  /** How long a pool's client lets a caller wait for a connection. */
  waitFor({ kind, madeAt }: Resource): Wait | undefined {
    if (kind !== 'pool' || !madeAt) return undefined;
    const stores = this.reviewer.review(madeAt.file).inventory?.stores;
    return stores?.find(({ expression }) => sameSpan(expression, madeAt))?.waits.pool;
  }

  private serviceOf({ folder }: Process): Service | undefined {
    return applicationOf(this.reviewer).find((service) => service.folder === folder);
  }
}

function named(route: Route): FoundRoute {
  return { ...route, name: route.entry.name };
}
