import { append, groupBy } from '../collections';
import { applicationOf } from '../resources/application';
import type { Reviewer } from '../reviewer';
import { relativePath } from '../workspace/paths';
import { ranked, risksOf } from './rank';
import type { RiskMap } from './risk-map';
import { Layout } from './risk-map-layout';
import { rankedRows, unrankedRows } from './risk-map-rows';
import { Surroundings } from './surroundings';

/** The map of the files' risks. Without `uriOf` it holds no path but those from the project's folder. */
export function riskMapOf(
  files: readonly { file: string; reviewer: Reviewer }[],
  uriOf?: (file: string) => string,
): RiskMap {
  const projects = new Map<Reviewer, string[]>();
  for (const { file, reviewer } of files) append(projects, reviewer, file);
  const risks = ranked(
    [...projects].flatMap(([reviewer, own]) =>
      risksOf(reviewer, own).map((risk) => ({ ...risk, workspace: reviewer.workspace })),
    ),
  );
  const affected = new Set(risks.flatMap(({ routes, alsoLost }) => [...routes, ...alsoLost]));
  const layout = new Layout(projects, affected, uriOf);
  const around = new Surroundings([...projects.keys()].flatMap((reviewer) => applicationOf(reviewer)));
  const reviews = files.map(({ file, reviewer }) => ({ file, ...reviewer.review(file) }));
  const dependencies = [
    ...risks.flatMap((risk) => rankedRows(risk, risk.workspace, around, layout)),
    ...unrankedRows(
      risks,
      reviews.flatMap(({ inventory }) => inventory ?? []),
      around,
      layout,
    ),
  ];
  for (const namesakes of groupBy(dependencies, ({ id }) => id).values())
    namesakes.forEach((each, index) => (each.id += ` ${index}`));
  const incomplete = reviews
    .filter(({ hasFailed, inventory }) => hasFailed || inventory?.blindSpots.some(({ limit }) => limit))
    .map(({ file }) => relativePath(layout.root, file));
  const blindSpots = new Set(
    reviews
      .flatMap(({ inventory }) => inventory?.blindSpots ?? [])
      .flatMap(({ module, limit }) => (limit ? [] : module)),
  );
  const { root, services, routes, pools } = layout;
  const project = root.slice(root.lastIndexOf('/') + 1);
  return { project, dependencies, services, routes, pools, incomplete, blindSpots: [...blindSpots].sort() };
}
