import { groupBy } from '../collections';
import type { FileReview, Reviewer } from '../reviewer';
import { logDiskReads } from '../workspace/disk';
import type { Workspace } from '../workspace/workspace';
import { remember, show, type Outcome } from './replay';
import { openTargets, shownPath, type ReviewOptions, type Target } from './targets';
import { printNotes } from './terminal';
import { UsageError } from './usage-error';

export interface ReviewedFile extends FileReview {
  file: string;
  workspace: Workspace;
  reviewer: Reviewer;
}

const QUIET_MS = 2000;
/** A terminal's line is rewritten; a log gets a new one, so less often. */
const PROGRESS_EVERY_MS = process.stderr.isTTY ? 200 : 10_000;

/** Reviews each file. Notes, and progress on a long run, go to standard error. */
export function reviewTargets(targets: readonly Target[]): ReviewedFile[] {
  const reviewed = reviewEach(targets);
  printNotes(notesOf(reviewed));
  return reviewed;
}

/** For a command that is about the project in the working directory as a whole. */
export function reviewOnlyProject(verb: string, options: ReviewOptions): Reviewer {
  const [project, other] = groupBy(openTargets([], options), ({ reviewer }) => reviewer);
  if (!project) throw new UsageError(`there is no source code here; ${verb} from the project's folder`);
  if (other) throw new UsageError(`there are several projects here; ${verb} from the folder of one`);
  reviewTargets(project[1]);
  return project[0];
}

/** For a command whose output follows from the review alone, so that the next run may repeat it. */
export function reportOnReview(
  paths: readonly string[],
  options: ReviewOptions,
  report: (reviewed: ReviewedFile[]) => Omit<Outcome, 'notes'>,
): void {
  const { cache } = options;
  const log = cache && logDiskReads();
  const reviewed = reviewEach(openTargets(paths, options));
  const outcome = { ...report(reviewed), notes: notesOf(reviewed) };
  show(outcome);
  // The report may have worked out more, such as what the entry points share.
  saveCaches(reviewed);
  const disk = log?.state;
  if (cache && disk && !reviewed.some(({ hasFailed }) => hasFailed)) remember(cache, outcome, disk);
}

function reviewEach(targets: readonly Target[]): ReviewedFile[] {
  let nextReport = performance.now() + Math.max(QUIET_MS, PROGRESS_EVERY_MS / 2);
  const reviewed = targets.map(({ file, reviewer }, index) => {
    if (performance.now() > nextReport) {
      nextReport = performance.now() + PROGRESS_EVERY_MS;
      process.stderr.write(
        `Reviewed ${index} of ${targets.length} files${process.stderr.isTTY ? '\r' : '\n'}`,
      );
    }
    return { file, reviewer, workspace: reviewer.workspace, ...reviewer.review(file) };
  });
  if (process.stderr.isTTY) process.stderr.clearLine(0);
  saveCaches(reviewed);
  return reviewed;
}

function saveCaches(reviewed: readonly ReviewedFile[]): void {
  new Set(reviewed.map(({ reviewer }) => reviewer)).forEach((reviewer) => reviewer.saveCache());
}

function notesOf(reviewed: readonly ReviewedFile[]): string[] {
  const notes = reviewed.flatMap(({ notes }) =>
    notes.map(({ file, message }) => `${shownPath(file)} ${message}`),
  );
  return [...new Set(notes)];
}
