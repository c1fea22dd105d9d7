import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type * as vscode from 'vscode';
import type { CascadeTarget } from '../../server/src/lsp/protocol';
import type { Cascade, Editing } from '../../simulation/study/cascade';
import type { DrillFault, EditRequest, Notice, ToHost, ToPage } from '../webview/messages';
import { carryOut } from './cascade-edits';
import { drillRefusal, requestDrill } from './drill-request';
import { followEdits, loadPage, revealBeside } from './page-host';
import type { ReviewServer } from './review-server';

const REVIEW_PAUSE_MS = 2000;

/** Keeps one page in step with the code, and does for it what a webview cannot. */
export class CascadeHost {
  private target?: CascadeTarget;
  /** Changes when the page turns to another call, whose choices then start afresh. */
  private visit = '';
  private latestRefresh = 0;
  private isEditing = false;
  private reviewPause?: NodeJS.Timeout;
  private reviewed?: { subject: string; editing: Editing };

  constructor(
    private readonly panel: vscode.WebviewPanel,
    private readonly server: ReviewServer,
    extension: vscode.Uri,
  ) {
    loadPage(panel, extension, 'webview');
    followEdits(panel, server, () => this.reporting(this.refresh()));
    const listener = panel.webview.onDidReceiveMessage((message: ToHost) =>
      this.reporting(this.receive(message)),
    );
    panel.onDidDispose(() => {
      this.latestRefresh++;
      clearTimeout(this.reviewPause);
      listener.dispose();
    });
  }

  open(cascade: Cascade, target: CascadeTarget): void {
    const isSameCall =
      target.uri === this.target?.uri && isDeepStrictEqual(target.bookmark, this.target.bookmark);
    if (!isSameCall) this.visit = randomUUID();
    this.latestRefresh++;
    this.panel.reveal();
    this.show(cascade, target);
  }

  private async receive(message: ToHost): Promise<void> {
    if (message.kind === 'reveal') return revealBeside(message.source);
    if (message.kind === 'apply' || message.kind === 'save') return this.edit(message);
    if (message.kind === 'drill') return this.drill(message.fault);
    if (message.kind === 'choose-entry' && this.target)
      this.target = { ...this.target, entry: message.entry };
    if (message.kind === 'ready' && !this.target && message.target) {
      // A page that an earlier release left open has no bookmark, and its position may now be another call's.
      if (!message.target.bookmark) return void this.panel.dispose();
      [this.target, this.visit] = [message.target, message.visit];
    }
    await this.refresh();
  }

  private async refresh(): Promise<void> {
    const { target } = this;
    if (!target || this.server.state !== 'running') return;
    const turn = ++this.latestRefresh;
    const found = await this.server.request('seawall/cascade', target);
    if (turn !== this.latestRefresh) return;
    if (found) return this.show(found.cascade, found.target);
    clearTimeout(this.reviewPause);
    this.target = { ...target, bookmark: target.bookmark && { ...target.bookmark, wasLost: true } };
    this.post({ kind: 'lost', target: this.target });
  }

  private show(cascade: Cascade, target: CascadeTarget): void {
    this.target = target;
    this.panel.title = `Cascade: ${cascade.dependency}`;
    const subject = JSON.stringify([target, cascade.editing]);
    const reviewed = this.reviewed?.subject === subject ? this.reviewed.editing : undefined;
    const editing = reviewed ?? cascade.editing;
    this.post({
      kind: 'cascade',
      cascade: { ...cascade, editing },
      target,
      visit: this.visit,
      drillRefusal: drillRefusal(),
    });
    clearTimeout(this.reviewPause);
    if (reviewed) return;
    const review = (): void => this.reporting(this.reviewSwitches(cascade, target, subject));
    this.reviewPause = setTimeout(review, REVIEW_PAUSE_MS);
  }

  /** This can keep the server busy for seconds, so it comes after the page, and only when the call's file has changed. */
  private async reviewSwitches(cascade: Cascade, target: CascadeTarget, subject: string): Promise<void> {
    if (this.server.state !== 'running' || this.isEditing) return;
    const turn = this.latestRefresh;
    const editing = await this.server.request('seawall/reviewSwitches', target);
    if (!editing || turn !== this.latestRefresh) return;
    this.reviewed = { subject, editing };
    this.show(cascade, target);
  }

  /** One at a time: a second edit would be worked out for the text that the first is changing. */
  private async edit(request: EditRequest): Promise<void> {
    if (this.isEditing || !this.target) return this.tell(request.kind, ['Wait for the last edit to finish.']);
    this.isEditing = true;
    try {
      const lines = await carryOut(request, this.target, this.server);
      // The page learns what the code now has before its button comes back.
      await this.refresh();
      this.tell(request.kind, lines);
    } finally {
      this.isEditing = false;
    }
  }

  private async drill(fault: DrillFault | undefined): Promise<void> {
    const found = this.target && (await this.server.request('seawall/cascade', this.target));
    if (!found) return this.refresh();
    await requestDrill({ dependency: found.dependency, uri: found.target.uri, fault });
  }

  private reporting(work: Promise<unknown>): void {
    work.catch((error: Error) => {
      this.server.log.error(error);
      this.tell('page', [error.message]);
    });
  }

  private tell(about: Notice['about'], lines: string[]): void {
    this.post({ kind: 'notice', about, lines });
  }

  private post(message: ToPage): void {
    void this.panel.webview.postMessage(message);
  }
}
