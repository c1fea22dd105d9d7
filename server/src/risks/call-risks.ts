import { groupBy, uniqueBy } from '../collections';
import type { Reviewer } from '../reviewer';
import { exposureOf, type Exposure } from './exposure';
import { harmOf } from './harm';
import { explain } from './reasons';
import type { UnrankedRisk } from './risk';
import { byRootCause, type Root } from './root-cause';
import type { Surroundings } from './surroundings';

/** Dependencies seldom turn slow together, so the others behind one client add only this share of their harm. */
const SHARE_OF_OTHERS = 0.25;

export function callRisksIn(
  reviewer: Reviewer,
  around: Surroundings,
  files: readonly string[],
): UnrankedRisk[] {
  const exposures = files
    .flatMap((file) => reviewer.review(file).inventory?.calls ?? [])
    .flatMap((call) => exposureOf(reviewer, around, call) ?? []);
  return byRootCause(reviewer, exposures).flatMap(
    (group) => riskOf(reviewer, around, group, group.exposures) ?? [],
  );
}

function riskOf(
  { workspace }: Reviewer,
  around: Surroundings,
  root: Root,
  all: Exposure[],
): UnrankedRisk | undefined {
  const worstFirst = all
    .map((exposure) => ({ exposure, score: harmOf(workspace, around, [exposure]).score }))
    .sort((first, second) => second.score - first.score)
    .map(({ exposure }) => exposure);
  const parts = [...groupBy(worstFirst, ({ call }) => call.dependency.name)]
    .map(([name, exposures]) => ({ name, exposures, harm: harmOf(workspace, around, exposures) }))
    .sort((first, second) => second.harm.score - first.harm.score);
  const [main, ...others] = parts;
  const worst = main?.exposures[0];
  if (!main || !worst) return undefined;

  const exposures = parts.flatMap((part) => part.exposures);
  const routes = [...new Set(parts.flatMap(({ harm }) => harm.routes))];
  const held = parts.flatMap(({ harm }) => harm.held);
  const waiting = new Set(routes.map(({ entry }) => entry.name));
  return {
    dependency: worst.call.dependency.name,
    cause: root.cause,
    ...explain({ workspace, root, worst, ...main, others: others.flatMap((part) => part.exposures) }),
    fixAt: (root.isFixedThere && root.shared?.at) || worst.call.at,
    calls: exposures.map(({ call }) => call),
    exposures,
    scores: new Map(parts.map(({ name, harm }) => [name, harm.score])),
    routes,
    held: uniqueBy(held, ({ resource }) => resource.id).map(({ resource }) => resource),
    alsoLost: around
      .busiestFirst(held.flatMap(({ alsoLost }) => alsoLost))
      .filter(({ entry }) => !waiting.has(entry.name)),
    score: main.harm.score + SHARE_OF_OTHERS * Math.hypot(...others.map(({ harm }) => harm.score)),
    isAccepted: exposures.every(({ faults }) => faults.every(({ isAccepted }) => isAccepted)),
  };
}
