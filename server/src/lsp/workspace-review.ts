import {
  MessageType,
  ShowMessageNotification,
  type CancellationToken,
  type WorkDoneProgressReporter,
} from 'vscode-languageserver';
import type { FileReview } from '../reviewer';
import type { Publisher } from './diagnostics';
import { inTurn } from './in-turn';
import { DID_REVIEW, REVIEW_WORKSPACE, type ReviewOutcome } from './protocol';
import { onCommand, onRequest } from './requests';
import { shareOfFiles, summaryOf } from './review-summary';
import type { Session } from './session';

const PROGRESS_STEPS = 50;

/** The review of every file: a command for any client, and a request for the extension, which shows it itself. */
export function registerWorkspaceReview(session: Session, publisher: Publisher): void {
  const { connection } = session;
  const run = (progress: WorkDoneProgressReporter, tokens: CancellationToken[]): Promise<ReviewOutcome> => {
    const isCancelled = (): boolean => tokens.some((each) => each.isCancellationRequested);
    progress.begin('Seawall', 0, 'Reviewing the workspace', true);
    return review(session, publisher, progress, isCancelled).finally(() => progress.done());
  };
  onCommand(session, REVIEW_WORKSPACE, async (_, token) => {
    const progress = await connection.window.createWorkDoneProgress();
    const { summary, isPartial } = await run(progress, [token, progress.token]);
    const type = isPartial ? MessageType.Warning : MessageType.Info;
    await connection.sendNotification(ShowMessageNotification.type, { type, message: summary });
  });
  onRequest(session, 'seawall/reviewWorkspace', ({ progressToken }, token) =>
    run(connection.window.attachWorkDoneProgress(progressToken), [token]),
  );
}

async function review(
  session: Session,
  publisher: Publisher,
  progress: WorkDoneProgressReporter,
  isCancelled: () => boolean,
): Promise<ReviewOutcome> {
  const { connection } = session;
  const start = performance.now();
  connection.console.info('Reviewing the workspace.');
  const files = session.workspaceFiles();
  const step = Math.ceil(files.length / PROGRESS_STEPS);
  const reviews: FileReview[] = [];
  let hasChanged = false;
  const listener = session.onDidChange(() => (hasChanged = true));
  const isFinished = await inTurn(files, isCancelled, (file, index) => {
    if (index % step === 0) progress.report((100 * index) / files.length, shareOfFiles(index, files.length));
    publisher.cover(file);
    reviews.push(session.review(file));
  }).finally(() => listener.dispose());
  if (isFinished) publisher.coverWorkspace();
  // Files may have come or gone since they were listed.
  if (hasChanged) publisher.refresh();

  const isPartial = !publisher.coversWorkspace;
  const summary = summaryOf(reviews, files.length, isPartial);
  connection.console.info(`${summary} It took ${((performance.now() - start) / 1000).toFixed(1)} s.`);
  session.releaseMemory();
  await connection.sendNotification(DID_REVIEW);
  session.saveCaches();
  return { summary, isPartial, hasWarnings: reviews.some(({ notes }) => notes.length > 0) };
}
