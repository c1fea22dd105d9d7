import path from 'node:path';
import { isOneOff } from '../analysis/entry-points/traffic';
import type { CallPath, EntryPoint, OutboundCall } from '../analysis/inventory';
import { LIMITS } from '../limits';
import type { Reviewer } from '../reviewer';
import type { Config } from '../workspace/config/schema';
import { isWithin, normalisePath } from '../workspace/paths';
import type { FileConfig } from '../workspace/workspace';

/** A program that runs by itself: an entry of `services` in seawall.json, or else a package. */
export interface Process {
  name: string;
  folder: string;
  configured?: Config['services'][string];
}

export interface FoundRoute {
  name: string;
  entry?: EntryPoint;
  calls: { call: OutboundCall; path: CallPath }[];
}

/** The processes around a file, with their routes and the calls that each route makes. */
export class Survey {
  readonly config: FileConfig;
  readonly configured: Process[];
  private readonly routes = new Map<string, FoundRoute[]>();

  constructor(
    private readonly reviewer: Reviewer,
    private readonly near: string,
  ) {
    this.config = reviewer.workspace.configFor(near);
    this.configured = Object.entries(this.config.config.services).map(([name, configured]) => ({
      name,
      folder: normalisePath(path.resolve(this.config.folder, configured.folder)),
      configured,
    }));
  }

  processOf(file: string): Process {
    const { workspace } = this.reviewer;
    const holders = this.configured.filter(({ folder }) => isWithin(folder, file));
    const [innermost] = holders.sort((a, b) => b.folder.length - a.folder.length);
    if (innermost) return innermost;
    const found = workspace.packageOf(file);
    const folder = found?.folder ?? workspace.root;
    const name = found?.name?.replace(/^@.*\//, '') || path.basename(folder) || 'service';
    return { name: this.configured.some((other) => other.name === name) ? `${name} (rest)` : name, folder };
  }

  /** Whether every file that the process may run was read, so that a route without a call has none. */
  isComplete(process: Process): boolean {
    return this.filesOf(process).length <= LIMITS.surveyedFiles.value;
  }

  /** The nearest first. */
  routesOf(process: Process): FoundRoute[] {
    const known = this.routes.get(process.name);
    if (known) return known;
    const routes = new Map<string, FoundRoute>();
    const routeAt = (entry: EntryPoint | undefined): FoundRoute | undefined => {
      if (!entry || isOneOff(entry) || this.processOf(entry.at.file).name !== process.name) return undefined;
      const route = routes.get(entry.name) ?? { name: entry.name, entry, calls: [] };
      routes.set(entry.name, route);
      return route;
    };
    for (const file of this.filesOf(process).slice(0, LIMITS.surveyedFiles.value)) {
      for (const call of this.reviewer.review(file).inventory?.calls ?? []) {
        for (const path of call.paths) routeAt(path.entry)?.calls.push({ call, path });
      }
      this.reviewer.entryPoints(file).forEach(routeAt);
    }
    this.routes.set(process.name, [...routes.values()]);
    return [...routes.values()];
  }

  /** Its own files, and where services are configured, the shared ones that belong to none. */
  private filesOf(process: Process): string[] {
    const { workspace } = this.reviewer;
    const isOwn = (file: string): boolean => isWithin(process.folder, file);
    const isShared = (file: string): boolean =>
      process.configured !== undefined && !this.configured.some(({ folder }) => isWithin(folder, file));
    const nearness = (file: string): number => {
      let shared = 0;
      while (shared < file.length && file[shared] === this.near[shared]) shared++;
      return shared + (isOwn(file) ? 10_000 : 0);
    };
    return workspace
      .sourceFiles()
      .filter((file) => (isOwn(file) || isShared(file)) && workspace.role(file) === 'server')
      .map((file) => ({ file, nearness: nearness(file) }))
      .sort((a, b) => b.nearness - a.nearness)
      .map(({ file }) => file);
  }
}
