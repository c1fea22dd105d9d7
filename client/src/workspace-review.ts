import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { REVIEW_WORKSPACE, type ReviewOutcome } from '../../server/src/lsp/protocol';
import type { ReviewServer } from './review-server';

interface Action {
  title: string;
  run(): unknown;
}

const SHOW_LOG: Action = { title: 'Show Log', run: () => vscode.commands.executeCommand('seawall.showLog') };
const SHOW_DEPENDENCIES: Action = {
  title: 'Show Dependencies',
  run: () => vscode.commands.executeCommand('seawall.dependencies.focus'),
};

/** Review Workspace, with a Cancel button in plain sight and a summary. A new server repeats the last review. */
export function registerWorkspaceReview(context: vscode.ExtensionContext, server: ReviewServer): void {
  const review = new WorkspaceReview(server);
  server.takeOverCommand(REVIEW_WORKSPACE, () => review.ask());
  context.subscriptions.push(server.onDidStart(() => review.restore()));
}

class WorkspaceReview {
  private running: Promise<void> | undefined;
  /** A review that is only restored ends without a word, and leaves the focus alone. */
  private isAsked = false;
  private comesBack = false;
  /** Not through the command, which is missing while a server starts. */
  private readonly again: Action = { title: 'Review Again', run: () => this.ask() };

  constructor(private readonly server: ReviewServer) {}

  ask(): Promise<void> {
    this.isAsked = true;
    return this.startOrJoin();
  }

  restore(): void {
    if (this.comesBack) void this.startOrJoin();
  }

  private startOrJoin(): Promise<void> {
    return (this.running ??= reviewWithProgress(this.server)
      .then(
        (outcome) => this.ended(outcome),
        (error: Error) => this.failed(error),
      )
      .finally(() => {
        this.running = undefined;
      }));
  }

  private async ended({ summary, isPartial, hasWarnings }: ReviewOutcome): Promise<void> {
    this.comesBack = !isPartial;
    if (isPartial) void offer('warning', summary, [this.again]);
    else if (this.isAsked)
      void offer('information', summary, [SHOW_DEPENDENCIES, ...(hasWarnings ? [SHOW_LOG] : [])]);
    if (!this.isAsked) return;
    this.isAsked = false;
    await vscode.commands.executeCommand('workbench.panel.markers.view.focus');
  }

  private failed(error: Error): void {
    // A review that brought the server down would bring down the next one too.
    this.comesBack = this.server.wasStopped;
    // One that a restart cut short is still owed its summary.
    if (this.comesBack) return;
    this.isAsked = false;
    this.server.log.error('The review of the workspace failed.', error);
    const message = "Seawall's review did not finish, so Problems may lack files that are not open.";
    void offer('warning', message, [this.again, SHOW_LOG]);
  }
}

async function reviewWithProgress(server: ReviewServer): Promise<ReviewOutcome> {
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: 'Seawall is reviewing the workspace',
    cancellable: true,
  };
  return vscode.window.withProgress(options, (progress, token) => {
    const progressToken = randomUUID();
    let shown = 0;
    const listener = server.onProgress(progressToken, ({ percentage = shown, message }) => {
      progress.report({ increment: percentage - shown, message });
      shown = percentage;
    });
    return server
      .request('seawall/reviewWorkspace', { progressToken }, token)
      .finally(() => listener.dispose());
  });
}

async function offer(kind: 'information' | 'warning', message: string, actions: Action[]): Promise<void> {
  const chosen = await (kind === 'warning'
    ? vscode.window.showWarningMessage(message, ...actions)
    : vscode.window.showInformationMessage(message, ...actions));
  await chosen?.run();
}
