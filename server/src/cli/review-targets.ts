import type { FileReview } from '../reviewer';
import type { Workspace } from '../workspace/workspace';
import { shownPath, type Target } from './targets';
import { plain } from './terminal';

export interface ReviewedFile extends FileReview {
  file: string;
  workspace: Workspace;
}

const QUIET_MS = 2000;
/** A terminal's line is rewritten; a log gets a new one, so less often. */
const PROGRESS_EVERY_MS = process.stderr.isTTY ? 200 : 10_000;

/** Reviews each file. Notes, and progress on a long run, go to standard error. */
export function reviewTargets(targets: readonly Target[]): ReviewedFile[] {
  let nextReport = performance.now() + Math.max(QUIET_MS, PROGRESS_EVERY_MS / 2);
  const reviewed = targets.map(({ file, reviewer }, index) => {
    if (performance.now() > nextReport) {
      nextReport = performance.now() + PROGRESS_EVERY_MS;
      process.stderr.write(
        `Reviewed ${index} of ${targets.length} files${process.stderr.isTTY ? '\r' : '\n'}`,
      );
    }
    return { file, workspace: reviewer.workspace, ...reviewer.review(file) };
  });
  if (process.stderr.isTTY) process.stderr.clearLine(0);
  const notes = reviewed.flatMap(({ notes }) =>
    notes.map(({ file, message }) => `${shownPath(file)} ${message}`),
  );
  new Set(notes).forEach((note) => process.stderr.write(`note: ${plain(note)}\n`));
  return reviewed;
}
