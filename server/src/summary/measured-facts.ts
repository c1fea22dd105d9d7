import type { OutboundCall } from '../analysis/inventory';
import { getOrCreate } from '../collections';
import {
  measuredDependency,
  measuredEndpoint,
  measuredService,
  type Measured,
} from '../measurements/measured';
import { counted, duration } from '../rules/wording';
import { listsHost } from '../workspace/config/hosts';
import type { ServiceFigures } from '../workspace/config/measurements-file';
import type { Workspace } from '../workspace/workspace';
import type { Fact } from './call-facts';

export type UnmatchedHost = ServiceFigures['unmatchedHosts'][string] & { host: string };

export const SOURCES = { traces: 'in traces', recording: 'in a recording' };
const ROUTES_SHOWN = 3;

export function measuredFacts(workspace: Workspace, call: OutboundCall): Fact[] {
  const own = measuredEndpoint(workspace, call);
  const measured = own ?? measuredDependency(workspace, call);
  if (!measured) return [];
  const { p50Ms, p99Ms } = call.dependency;
  const stated = [p50Ms && `p50 of ${duration(p50Ms)}`, p99Ms && `p99 of ${duration(p99Ms)}`].filter(Boolean);
  const text = [
    `${describeMeasured(measured)} ${SOURCES[measured.by]}${own ? '' : ', over all calls to this dependency'}`,
    ...(stated.length > 0
      ? [`the configured ${stated.join(' and ')} ${stated.length > 1 ? 'win' : 'wins'}`]
      : []),
  ];
  return [{ label: 'Measured', text: text.join('; ') }];
}

/** Such as "p50 42 ms, p99 181 ms, 5.9 a second, from 206 calls". */
export function describeMeasured({ calls, successes, perSecond, p50Ms, p99Ms }: Measured): string {
  return [
    p50Ms !== undefined && `p50 ${duration(p50Ms)}`,
    p99Ms !== undefined && `p99 ${duration(p99Ms)}`,
    perSecond !== undefined && describeRate(perSecond),
    `from ${counted(calls, 'call')}${successes < calls ? ` (${calls - successes} failed)` : ''}`,
  ]
    .filter(Boolean)
    .join(', ');
}

export function describeRate(perSecond: number): string {
  return `${Number(perSecond.toPrecision(perSecond < 10 ? 2 : 3))} a second`;
}

/** The hosts that the files' services were seen to call, and that neither the code nor seawall.json accounts for. */
export function unmatchedHostsIn(
  files: readonly { workspace: Workspace; file: string }[],
): { workspace: Workspace; storedIn: string; unmatched: UnmatchedHost }[] {
  const services = new Map<ServiceFigures, ReturnType<typeof unmatchedHostsIn>>();
  for (const { workspace, file } of files) {
    const service = measuredService(workspace, file);
    if (!service) continue;
    getOrCreate(services, service.figures, () => {
      const { dependencies } = workspace.configFor(file).config;
      return Object.entries(service.figures.unmatchedHosts)
        .filter(([host]) => !Object.keys(dependencies).some((name) => listsHost(dependencies, name, host)))
        .map(([host, figures]) => ({ workspace, storedIn: service.file, unmatched: { ...figures, host } }));
    });
  }
  return [...services.values()].flat();
}

export function whyUnmatched({ routes, candidates, ...measured }: UnmatchedHost): string {
  const rest = routes.length - ROUTES_SHOWN;
  const callers = routes.slice(0, ROUTES_SHOWN).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
  const seen = `${counted(measured.calls, 'call')} ${SOURCES[measured.by]}${callers && `, from ${callers}`}`;
  return `${seen}; ${candidates ? `it may be ${candidates.join(' or ')}` : 'no call in the code fits it'}`;
}

/** The host, and for each dependency that it may be, the line for "dependencies" in seawall.json. */
export function unmatchedHostLines(unmatched: UnmatchedHost): string[] {
  const { host, candidates = [] } = unmatched;
  return [
    `  ${host}: ${whyUnmatched(unmatched)}`,
    ...candidates.map((name) => `    ${lineToAdd(name, host)}`),
  ];
}

export function lineToAdd(dependency: string, host: string): string {
  const name = dependency.replace(/ in \S+\.[cm]?[jt]sx?$/, '');
  return `${JSON.stringify(name)}: { "hosts": [${JSON.stringify(host)}] }`;
}

export const HOW_TO_MATCH =
  'Add the line that is right to "dependencies" in seawall.json, and import or record again.';
