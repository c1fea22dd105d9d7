import type { Span } from '../analysis/inventory';
import { groupBy } from '../collections';
import type { Route } from '../resources/application';
import type { Reviewer } from '../reviewer';
import type { RiskChange } from '../risks/changes';
import { ranked, risksOf } from '../risks/rank';
import type { Cause, Risk } from '../risks/risk';
import type { Workspace } from '../workspace/workspace';
import { shownPath, type Target } from './targets';

interface Place {
  file: string;
  line: number;
  column: number;
}

/** A risk as JSON gives it. Text and Markdown are written from this too. */
export interface ReportedRisk extends Place {
  rank: number;
  dependency: string;
  cause: Cause;
  summary: string;
  reasons: string[];
  fix: string;
  calls: (Place & { dependency: string })[];
  entryPoints: string[];
  holds: { name: string; kind: string; size?: number; instances?: number }[];
  alsoLost: string[];
  change?: RiskChange['change'];
  changes?: string[];
}

export interface RiskReport {
  version: 1;
  since?: { ref: string; commit: string };
  /** How many there are, with those that `--top` leaves out. */
  total: number;
  risks: ReportedRisk[];
  /** With `since`, those that are smaller and still there. */
  improved?: ReportedRisk[];
  /** With `since`. Their ranks and places are those of that commit. */
  removed?: ReportedRisk[];
  /** How many imports and searches could not be followed, and may hide more. */
  blindSpots: number;
}

export function filesByReviewer(targets: readonly Omit<Target, 'scope'>[]): [Reviewer, string[]][] {
  return [...groupBy(targets, ({ reviewer }) => reviewer)].map(([reviewer, own]) => [
    reviewer,
    own.map(({ file }) => file),
  ]);
}

/** One order for the risks of all the projects that the paths lie in. */
export function risksAmong(
  targets: readonly Omit<Target, 'scope'>[],
  find: (reviewer: Reviewer, files: string[]) => Risk[] = risksOf,
): ReportedRisk[] {
  const all = filesByReviewer(targets).flatMap(([reviewer, files]) =>
    find(reviewer, files).map((risk) => ({ ...risk, workspace: reviewer.workspace })),
  );
  return ranked(all).map((risk) => reported(risk, risk.workspace));
}

export function reported(
  risk: Risk,
  workspace: Workspace,
  pathOf: (file: string) => string = shownPath,
): ReportedRisk {
  const { rank, dependency, cause, summary, reasons, fix } = risk;
  const placeOf = ({ file, start }: Span): Place => ({
    file: pathOf(file),
    ...workspace.position(file, start),
  });
  return {
    rank,
    dependency,
    cause,
    summary,
    reasons,
    fix,
    ...placeOf(risk.fixAt),
    calls: risk.calls.map((call) => ({ ...placeOf(call.at), dependency: call.dependency.name })),
    entryPoints: namesOf(risk.routes),
    holds: risk.held.map(({ name, kind, size, instances }) => ({
      name,
      kind,
      size,
      instances: instances?.count,
    })),
    alsoLost: namesOf(risk.alsoLost),
  };
}

function namesOf(routes: Route[]): string[] {
  return [...new Set(routes.map(({ entry }) => entry.name))];
}
