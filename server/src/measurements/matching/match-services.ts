import { append, groupBy } from '../../collections';
import { ImportRefused } from '../observation';
import type { Label } from '../summing/observations';
import type { Workspace } from '../../workspace/workspace';
import type { CodeService } from './code-services';
import { namesHost } from './named-hosts';
import { entryServing } from './match-routes';
import { isWord, routePattern } from './path-shapes';

interface Evidence {
  name: string;
  service: CodeService;
  /** How many of the service's routes and hosts the traces show. */
  routes: number;
  hosts: number;
  /** Of the requests that could tell services apart, those that fit a route. */
  share: number;
}

/** Which of the services in the traces are the project's. `chosen` are those that the user named. */
export function matchServices(
  workspace: Workspace,
  counts: ReadonlyMap<Label, number>,
  services: CodeService[],
  chosen: readonly string[],
): Map<string, CodeService> {
  const labelsByName = groupBy([...counts.keys()], ({ service }) => service);
  const names = [...labelsByName.keys()].sort();
  const shown = names.join(', ');
  if (labelsByName.size === 0) throw new ImportRefused('the traces hold no request and no outbound call');
  const missing = chosen.find((name) => !labelsByName.has(name));
  if (missing !== undefined) throw new ImportRefused(`the traces have no service "${missing}", but ${shown}`);

  const matched = new Map<string, CodeService>();
  const claims = new Map<CodeService, Evidence[]>();
  for (const [name, labels] of labelsByName) {
    if (chosen.length > 0 && !chosen.includes(name)) continue;
    const namesake = services.find((service) => plainName(service.name) === plainName(name));
    if (namesake) {
      matched.set(name, namesake);
      continue;
    }
    const [best, next] = services
      .map((service) => ({ name, service, ...evidenceFor(workspace, service, labels, counts) }))
      .sort(byStrength);
    if (!best || (next && byStrength(best, next) === 0)) continue;
    const isAlone = labelsByName.size === 1 && best.routes + best.hosts > 0 && !(best.share < 0.1);
    if (chosen.length > 0) matched.set(name, best.service);
    else if (best.share >= 0.5 || isAlone) append(claims, best.service, best);
  }
  const taken = new Set(matched.values());
  for (const [service, rivals] of claims) {
    const [best, next] = rivals.sort(byStrength);
    if (!best || taken.has(service)) continue;
    // A gateway has the routes of the service behind it, but not its hosts.
    if (next && best.hosts <= next.hosts && best.routes < 2 * next.routes)
      throw new ImportRefused(
        `${rivals.map(({ name }) => name).join(' and ')} in the traces all fit the code of ${service.name}; choose with --service NAME`,
        names,
      );
    matched.set(best.name, service);
  }
  if (matched.size > 0) return matched;
  throw new ImportRefused(
    chosen.length > 0
      ? `cannot tell which part of this project is ${chosen.join(' or ')}; import from that service's folder`
      : `no service in the traces (${shown}) has the name or the routes of this project; if one is this project, choose it with --service NAME`,
    chosen.length > 0 ? undefined : names,
  );
}

function evidenceFor(
  workspace: Workspace,
  service: CodeService,
  labels: Label[],
  counts: ReadonlyMap<Label, number>,
): Omit<Evidence, 'name' | 'service'> {
  const routes = new Set<string>();
  let fitting = 0;
  let telling = 0;
  for (const label of labels.filter(({ kind }) => kind !== 'call')) {
    const entry = entryServing(label, service.routes);
    // Any service has a health probe, and any request fits `/:page`.
    if (entry && (entry.kind === 'health-probe' || !routePattern(entry.path ?? entry.name).some(isWord)))
      continue;
    telling += counts.get(label) ?? 0;
    if (!entry) continue;
    fitting += counts.get(label) ?? 0;
    routes.add(entry.name);
  }
  const hosts = [...new Set(labels.flatMap(({ host }) => host ?? []))].filter((host) =>
    service.calls.some(({ call }) => namesHost(workspace, call, host)),
  );
  return { routes: routes.size, hosts: hosts.length, share: fitting / telling };
}

function byStrength(first: Evidence, second: Evidence): number {
  return second.routes + second.hosts - first.routes - first.hosts;
}

function plainName(name: string): string {
  return name.toLowerCase().replaceAll(/^@.*\/|[^\p{L}\p{N}]/gu, '');
}
