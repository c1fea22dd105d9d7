import { realpathSync } from 'node:fs';
import { openWorkspace } from '../open-workspace';
import { Reviewer } from '../reviewer';
import { changesBetween, type RiskChange } from '../risks/changes';
import { ranked, risksOf } from '../risks/rank';
import { kindOnDisk } from '../workspace/disk';
import { isWithin, normalisePath, relativePath } from '../workspace/paths';
import { withCopyOf } from './commit-copy';
import { forkPointOf, repositoryAround } from './git';
import { reported, type ReportedRisk, type RiskReport } from './risk-report';
import { shownPath, type Project } from './targets';
import { printNotes } from './terminal';
import { UsageError } from './usage-error';

export interface Base {
  ref: string;
  repository: string;
  commit: string;
}

/** Refuses a wrong ref before anything is reviewed. */
export function baseOf(projects: Project[], ref: string): Base {
  const [repository = '', other] = new Set(
    projects.map(({ reviewer }) => repositoryAround(reviewer.workspace.root)),
  );
  if (other)
    throw new UsageError(`--since compares one repository, but the paths are in ${repository} and ${other}`);
  return { ref, repository, commit: forkPointOf(repository, ref) };
}

/** The working tree against a commit. Whole projects are compared, since a change anywhere may reach any call. */
export function risksSince(
  projects: Project[],
  { ref, repository, commit }: Base,
): Pick<RiskReport, 'since' | 'risks' | 'improved' | 'removed'> {
  const changes = withCopyOf(repository, commit, (copy) =>
    projects.flatMap((project) => {
      const root = normalisePath(realpathSync(project.reviewer.workspace.root));
      return changesIn(project, normalisePath(`${copy}/${relativePath(repository, root)}`), ref);
    }),
  );
  const inOrder = (...kinds: RiskChange['change'][]): ReportedRisk[] =>
    ranked(changes.filter(({ shown }) => kinds.some((kind) => kind === shown.change))).map(
      ({ shown }) => shown,
    );
  return {
    since: { ref, commit },
    risks: inOrder('added', 'worsened'),
    improved: inOrder('improved'),
    removed: inOrder('removed'),
  };
}

function changesIn(
  { reviewer, paths }: Project,
  oldRoot: string,
  ref: string,
): (RiskChange['risk'] & { shown: ReportedRisk })[] {
  const { workspace } = reviewer;
  const after = { workspace, risks: risksOf(reviewer) };
  reviewer.saveCache();
  reviewer.releaseMemory();
  const old = new Reviewer(openWorkspace(oldRoot), false);
  const existed = kindOnDisk(oldRoot) === 'folder';
  const before = { workspace: old.workspace, risks: existed ? risksOf(old) : [] };
  const today = (file: string): string =>
    isWithin(oldRoot, file) ? workspace.root + file.slice(oldRoot.length) : file;
  if (existed)
    printNotes(troublesOf(old).map(({ file, message }) => `at ${ref}, ${shownPath(today(file))} ${message}`));

  return changesBetween(before, after).flatMap(({ change, risk, details }) => {
    const places = [
      risk.fixAt,
      ...risk.calls.map(({ at }) => at),
      ...risk.routes.map(({ entry }) => entry.at),
    ];
    if (!places.some(({ file }) => paths.some((path) => isWithin(path, today(file))))) return [];
    const shown = reported(risk, change === 'removed' ? old.workspace : workspace, (file) =>
      shownPath(today(file)),
    );
    return { ...risk, shown: { ...shown, change, changes: details } };
  });
}

/** What could not be read in the commit makes its risks look new. */
function troublesOf(old: Reviewer): { file: string; message: string }[] {
  const { workspace } = old;
  const broken = workspace.configFiles().filter((file) => workspace.configFor(file).problems.length > 0);
  return [
    ...broken.map((file) => ({ file, message: 'is not valid, so the defaults were used' })),
    ...workspace.sourceFiles().flatMap((file) => (old.review(file).hasFailed ? old.review(file).notes : [])),
  ];
}
