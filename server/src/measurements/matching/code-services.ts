import type { EntryPoint, OutboundCall } from '../../analysis/inventory';
import { getOrCreate } from '../../collections';
import { processOf } from '../../workspace/processes';
import type { Reviewer } from '../../reviewer';
import { isWithin } from '../../workspace/paths';
import { hasOpenHost } from './named-hosts';
import { callPattern, routePattern, Vocabulary, type Pattern } from './path-shapes';
import { pathsPassedTo } from './written-paths';

export interface CodeRoute {
  entry: EntryPoint;
  /** A job's is its queue. */
  pattern: Pattern;
}

export interface CodeCall {
  call: OutboundCall;
  /** Empty where the path is not known. */
  pattern: Pattern;
  /** Some of the paths that its callers pass to it. */
  passed: Pattern[];
  /** The names of the service's entry points that reach it. */
  entries: Set<string>;
}

/** What the code says of one service. Its calls include those that it reaches in shared packages. */
export interface CodeService {
  name: string;
  folder: string;
  routes: CodeRoute[];
  calls: CodeCall[];
}

/** The services in a folder, or the one around it. */
export function codeServices(reviewer: Reviewer, within: string): CodeService[] {
  const { workspace } = reviewer;
  const services = new Map<string, CodeService>();
  const byFile = new Map<string, CodeService>();
  const serviceOf = (file: string): CodeService =>
    getOrCreate(byFile, file, () => {
      const { name, folder } = processOf(workspace, file);
      return getOrCreate(services, folder, () => ({ name, folder, routes: [], calls: [] }));
    });
  const inScope = new Set<CodeService>();
  for (const file of workspace.sourceFiles()) {
    const { inventory } = reviewer.review(file);
    if (!inventory) continue;
    if (isWithin(within, file)) inScope.add(serviceOf(file));
    for (const entry of reviewer.entryPoints(file)) {
      const path = entry.kind === 'job' ? entry.name.replace(/^job /, '') : entry.path;
      if (path !== undefined) serviceOf(file).routes.push({ entry, pattern: routePattern(path) });
    }
    for (const call of inventory.calls.filter(({ leftToCallers }) => !leftToCallers.dependency)) {
      const entries = call.paths.flatMap(({ entry }) => entry ?? []);
      const passed = hasOpenHost(workspace, call) ? pathsPassedTo(workspace, call) : [];
      for (const service of new Set([file, ...entries.map(({ at }) => at.file)].map(serviceOf))) {
        const own = entries.filter(({ at }) => serviceOf(at.file) === service);
        const pattern = callPattern(call.request.path ?? '');
        service.calls.push({ call, pattern, passed, entries: new Set(own.map(({ name }) => name)) });
      }
    }
  }
  return [...inScope].filter(({ routes, calls }) => routes.length + calls.length > 0);
}

export function vocabularyOf(services: CodeService[]): Vocabulary {
  return new Vocabulary(
    services.flatMap(({ routes, calls }) => [
      ...routes.map(({ pattern }) => pattern),
      ...calls.flatMap(({ pattern, passed }) => [pattern, ...passed]),
    ]),
  );
}
