import { groupBy } from '../collections';
import { pairSites, sitesOf, type Site, type Version } from './pairs';
import type { Risk } from './risk';
import { isMended, worseningsOf, type Pair } from './worsenings';

export interface RiskChange {
  change: 'added' | 'worsened' | 'removed';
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

  const grown = [...groupBy(later, ({ risk }) => risk)].flatMap(([risk, sites]): RiskChange[] => {
    const pairs = sites.flatMap((now): Pair[] => {
      const then = was.get(now);
      return then ? [{ then, now }] : [];
    });
    if (pairs.length === 0) return [{ change: 'added', risk, details: [] }];
    const details = worseningsOf(
      pairs,
      sites.filter((site) => !was.has(site)),
    );
    return details.length > 0 ? [{ change: 'worsened', risk, details }] : [];
  });

  const removed = [...groupBy(earlier, ({ risk }) => risk)].flatMap(([risk, sites]): RiskChange[] => {
    const left = sites.flatMap((then) => became.get(then) ?? []);
    const isGone = (then: Site): boolean => {
      const now = became.get(then);
      return !now || isMended({ then, now });
    };
    return sites.every(isGone) ? [{ change: 'removed', risk, details: remainderOf(left) }] : [];
  });
  return [...grown, ...removed].sort((first, second) => first.risk.rank - second.risk.rank);
}

function remainderOf([site]: Site[]): string[] {
  return site ? [`Its cause is gone. What is left to do: ${site.risk.fix}`] : [];
}
