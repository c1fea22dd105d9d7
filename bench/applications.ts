import path from 'node:path';
import { groupBy } from '../server/src/collections';
import { openWorkspace } from '../server/src/open-workspace';
import { Reviewer } from '../server/src/reviewer';
import type { Span } from '../server/src/syntax/span';
import labels from './application-labels.json';
import { foldersIn } from './corpus';
import { shareOf, type Figure } from './measure';

const SAYS_UNBOUNDED = ['missing-timeout', 'ineffective-timeout', 'unbounded-client'];

/** Lines by file. */
type Places = Record<string, number[]>;

interface Labels {
  commit: string;
  unbounded: Places;
  /** By rule. */
  worthActingOn: Record<string, Places>;
  notWorthActingOn: Record<string, Places>;
}

interface Score {
  sites: { name: string; isReported: boolean; isListed: boolean }[];
  findings: { name: string; rule: string; isWorthIt: boolean | undefined }[];
  calls: { hasEntryPoint: boolean }[];
}

function namesOf(places: Places = {}): string[] {
  return Object.entries(places).flatMap(([file, lines]) => lines.map((line) => `${file}:${line}`));
}

function scoreOf(folder: string, { unbounded, worthActingOn, notWorthActingOn }: Labels): Score {
  const reviewer = new Reviewer(openWorkspace(folder));
  const { workspace } = reviewer;
  const placeOf = ({ file, start }: Span): string =>
    `${path.relative(folder, file)}:${workspace.position(file, start).line}`;
  const reviews = workspace.sourceFiles().map((file) => reviewer.review(file));
  const findings = reviews.flatMap((review) => review.findings);
  const inventories = reviews.flatMap(({ inventory }) => inventory ?? []);
  const calls = inventories.flatMap((inventory) => inventory.calls);
  const reported = findings.filter(({ rule }) => SAYS_UNBOUNDED.includes(rule)).map(({ at }) => placeOf(at));
  const listed = [
    ...[...calls, ...inventories.flatMap(({ stores }) => stores)].map(({ at }) => at),
    ...inventories.flatMap(({ blindSpots }) => blindSpots.flatMap(({ sites }) => sites)),
  ].map(placeOf);
  const application = path.basename(folder);
  return {
    sites: namesOf(unbounded).map((place) => ({
      name: `${application} ${place}`,
      isReported: reported.includes(place),
      isListed: listed.includes(place),
    })),
    findings: findings.map(({ rule, at }) => {
      const has = (byRule: Record<string, Places>): boolean => namesOf(byRule[rule]).includes(placeOf(at));
      const isWorthIt = has(worthActingOn) || (has(notWorthActingOn) ? false : undefined);
      return { name: `${application} ${placeOf(at)} ${rule}`, rule, isWorthIt };
    }),
    calls: calls.map(({ paths }) => ({ hasEntryPoint: paths.some(({ entry }) => entry) })),
  };
}

/** Scores whole applications against application-labels.json. Each checkout's folder has the application's name. */
export function measureApplications(): Figure[] {
  const folders = foldersIn('SEAWALL_BENCH_LABELLED');
  if (folders.length === 0) console.log('  none, as SEAWALL_BENCH_LABELLED is not set.');
  const scores = folders.map((folder) => {
    const labelled = (labels as Record<string, Labels>)[path.basename(folder)];
    if (!labelled) throw new Error(`${folder} is none of ${Object.keys(labels).join(', ')}.`);
    return scoreOf(folder, labelled);
  });
  if (scores.length === 0) return [];

  const sites = scores.flatMap((score) => score.sites);
  const findings = scores.flatMap((score) => score.findings);
  const calls = scores.flatMap((score) => score.calls);
  for (const { name, isReported, isListed } of sites)
    if (!isReported) console.log(`  ${isListed ? 'listed, with no finding' : 'missed'}: ${name}`);
  const share = <Item>(what: string, items: Item[], holds: (item: Item) => unknown, goal?: number): Figure =>
    shareOf(what, items.filter(holds).length, items.length, goal ? { atLeast: goal } : undefined);
  const unlabelled = findings.filter(({ isWorthIt }) => isWorthIt === undefined);
  return [
    share('recall', sites, ({ isReported }) => isReported, 0.85),
    share('listed as a call, a client or a blind spot', sites, ({ isListed }) => isListed, 1),
    share('calls with an entry point', calls, ({ hasEntryPoint }) => hasEntryPoint, 0.8),
    {
      ...share('worth acting on', findings, ({ isWorthIt }) => isWorthIt, 0.9),
      faults: unlabelled.map(({ name }) => `  has no label: ${name}`),
    },
    ...[...groupBy(findings, ({ rule }) => rule)].map(([rule, ofRule]) =>
      share(`  ${rule}`, ofRule, ({ isWorthIt }) => isWorthIt),
    ),
  ];
}
