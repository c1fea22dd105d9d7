import { groupBy } from '../collections';
import { improvementsOf } from './improvements';
import { pairSites, sitesOf, type Pair, type Version } from './pairs';
import type { Risk } from './risk';
import { worseningsOf } from './worsenings';

export interface RiskChange {
  change: 'added' | 'worsened' | 'improved' | 'removed';
  /** For a removed one, as it was. */
  risk: Risk;
  /** What has changed, in sentences. */
  details: string[];
}

/** It compares what the code does and not the scores, which move with every new route and measurement. */
export function changesBetween(before: Version, after: Version): RiskChange[] {
  const [earlier, later] = [sitesOf(before), sitesOf(after)];
  const was = pairSites(earlier, later);
  const became = new Map([...was].map(([now, then]) => [then, now]));

  // A risk lives on in that of the first call that it keeps, whatever its cause is now.
  const fates = [...groupBy(earlier, ({ risk }) => risk)].map(([risk, sites]) => ({
    risk,
    heir: sites.flatMap((then) => became.get(then) ?? [])[0]?.risk,
    gone: sites.filter((then) => !became.has(then)),
  }));
  const byHeir = groupBy(fates, ({ heir }) => heir);

  const changed = [...groupBy(later, ({ risk }) => risk)].flatMap(([risk, sites]): RiskChange[] => {
    const pairs = sites.flatMap((now): Pair[] => {
      const then = was.get(now);
      return then ? [{ then, now }] : [];
    });
    if (pairs.length === 0) return [{ change: 'added', risk, details: [] }];
    const worse = worseningsOf(
      pairs,
      sites.filter((site) => !was.has(site)),
    );
    const better = improvementsOf(pairs, byHeir.get(risk)?.flatMap(({ gone }) => gone) ?? []);
    const details = [...worse, ...better];
    return details.length > 0 ? [{ change: worse.length > 0 ? 'worsened' : 'improved', risk, details }] : [];
  });

  const removed = (byHeir.get(undefined) ?? []).map(({ risk }): RiskChange => ({
    change: 'removed',
    risk,
    details: [],
  }));
  return [...changed, ...removed].sort((first, second) => first.risk.rank - second.risk.rank);
}
