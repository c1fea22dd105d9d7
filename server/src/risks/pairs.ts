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

/** The surest first. The later ones follow a renamed file or function, an edited argument, and moved code. */
const MARKS: ('file' | 'scope' | 'code' | 'dependency')[][] = [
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
  const unpaired = new Set(before);
  for (const marks of MARKS) {
    const keyOf = (site: Site): string => marks.map((mark) => site[mark]).join('\0');
    const candidates = groupBy([...unpaired], keyOf);
    for (const site of after) {
      const earlier = pairs.has(site) ? undefined : candidates.get(keyOf(site))?.shift();
      if (!earlier) continue;
      pairs.set(site, earlier);
      unpaired.delete(earlier);
    }
  }
  return pairs;
}
