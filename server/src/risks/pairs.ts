import type { Span } from '../analysis/inventory';
import { groupBy } from '../collections';
import { identityAt } from '../syntax/code-identity';
import { relativePath } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import type { Exposure } from './exposure';
import type { Risk } from './risk';

/** The risks of one state of a project. */
export interface Version {
  workspace: Workspace;
  risks: readonly Risk[];
}

/** A call of a risk, or its client, with what tells it apart wherever its lines have moved. */
export interface Site {
  risk: Risk;
  at: Span;
  exposure?: Exposure;
  file: string;
  scope: string;
  code: string;
  dependency: string;
}

/** One call or client, before and after a change. */
export interface Pair {
  then: Site;
  now: Site;
}

type Mark = 'file' | 'scope' | 'code' | 'dependency';

/** The surest first. The later ones follow a renamed file or function, an edited argument, and moved code. */
const MARKS: Mark[][] = [
  ['file', 'scope', 'code', 'dependency'],
  ['file', 'scope', 'code'],
  ['scope', 'code', 'dependency'],
  ['file', 'code', 'dependency'],
  ['file', 'scope', 'dependency'],
  ['scope', 'code'],
  ['code', 'dependency'],
  ['scope', 'dependency'],
];

export function sitesOf({ workspace, risks }: Version): Site[] {
  const siteAt = (risk: Risk, at: Span, dependency: string, exposure?: Exposure): Site => {
    const source = workspace.syntax(at.file);
    const { code = '', scope = '' } = source ? identityAt(source, at) : {};
    return { risk, at, exposure, file: relativePath(workspace.root, at.file), scope, code, dependency };
  };
  const sites = risks.flatMap((risk) =>
    risk.client
      ? siteAt(risk, risk.client.at, risk.dependency)
      : risk.exposures.map((each) => siteAt(risk, each.call.at, each.call.dependency.name, each)),
  );
  // Sites that look the same are paired in the order in which they are written.
  return sites.sort((first, second) => first.at.start - second.at.start);
}

/** Each site with what it was before, where it was there. */
export function pairSites(before: Site[], after: Site[]): Map<Site, Site> {
  const pairs = new Map<Site, Site>();
  const taken = new Set<Site>();
  const pairBy = (earlier: Site[], later: Site[], keyOf: (site: Site) => string): void => {
    const candidates = groupBy(
      earlier.filter((site) => !taken.has(site)),
      keyOf,
    );
    for (const site of later) {
      const then = pairs.has(site) ? undefined : candidates.get(keyOf(site))?.shift();
      if (!then) continue;
      pairs.set(site, then);
      taken.add(then);
    }
  };
  for (const marks of MARKS) pairBy(before, after, (site) => keyBy(marks, site));
  // A dependency whose name went as another came may have been renamed. Without its name, two marks are too few.
  const [vanished, appeared] = [withNameOnlyIn(before, after), withNameOnlyIn(after, before)];
  for (const marks of MARKS.filter(({ length }) => length > 2))
    pairBy(vanished, appeared, (site) => keyBy(marks, nameless(site)));
  return pairs;
}

function keyBy(marks: Mark[], site: Site): string {
  return marks.map((mark) => site[mark]).join('\0');
}

/** A host or an SDK's service is the dependency itself, so another one is no renaming. */
function withNameOnlyIn(sites: Site[], others: Site[]): Site[] {
  const names = new Set(others.map(({ dependency }) => dependency));
  return sites.filter(
    ({ exposure, dependency }) =>
      exposure && !['host', 'service'].includes(exposure.call.dependency.namedBy) && !names.has(dependency),
  );
}

/** What it asks for stands in for its dependency's name. */
function nameless(site: Site): Site {
  const { method, path } = site.exposure?.call.request ?? {};
  return { ...site, code: site.code.replaceAll(site.dependency, ''), dependency: `${method} ${path}` };
}
