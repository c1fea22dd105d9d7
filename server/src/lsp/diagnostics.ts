import { setTimeout as pause } from 'node:timers/promises';
import { isSourcePath } from '../workspace/paths';
import { inTurn } from './in-turn';
import { DID_REVIEW } from './protocol';
import type { Session } from './session';

import { diagnosticsOf } from './to-diagnostics';

/** Long enough to merge the events of one action, such as the edits of a fix. */
const SETTLE_MS = 1;
/** Files that are not open are reviewed again only when the typing stops. */
const TYPING_PAUSE_MS = 1000;
const UNNOTICED_MS = 50;

/** Keeps the findings of the open files up to date, and of those that a review of the workspace has covered. */
export class Publisher {
  private generation = 0;
  /** A review that is under way, or was cancelled, covers the files that it reached. */
  private covered: Set<string> | 'workspace' = new Set();
  private otherOpenFilesMs = 0;
  /** What the client now shows for each file that has any diagnostics, and under which URI. */
  private readonly shown = new Map<string, { uri: string; text: string }>();
  private readonly logged = new Set<string>();

  constructor(private readonly session: Session) {
    session.onDidChange(({ edited }) => this.refresh(edited));
  }

  get coversWorkspace(): boolean {
    return this.covered === 'workspace';
  }

  cover(file: string): void {
    if (this.covered !== 'workspace') this.covered.add(file);
    this.publish(file);
  }

  coverWorkspace(): void {
    this.covered = 'workspace';
  }

  refresh(edited?: string): void {
    this.catchUp(edited).catch((error: Error) => this.session.connection.console.error(String(error.stack)));
  }

  private async catchUp(edited: string | undefined): Promise<void> {
    const generation = ++this.generation;
    const isStale = (): boolean => generation !== this.generation;
    await pause(SETTLE_MS);
    if (isStale()) return;
    const open = this.session.openFiles();
    if (edited !== undefined && open.includes(edited)) {
      this.publish(edited, true);
      // A review cannot be interrupted, so costly ones wait to see whether the typing goes on.
      if (this.otherOpenFilesMs > UNNOTICED_MS) await pause(TYPING_PAUSE_MS / 2);
    }
    const start = performance.now();
    const rest = open.filter((file) => file !== edited);
    const isDone = await inTurn(rest, isStale, (file) => this.publish(file, true));
    const tookMs = performance.now() - start;
    this.otherOpenFilesMs = isDone ? tookMs : Math.max(tookMs, this.otherOpenFilesMs);
    if (!isDone || isStale()) return;
    const settings = this.settingsFiles();
    settings.forEach((file) => this.publish(file));
    if (this.covered === 'workspace' || this.covered.size > 0) {
      void this.session.connection.sendNotification(DID_REVIEW);
      await pause(TYPING_PAUSE_MS);
      if (isStale()) return;
    }
    const covered = this.coveredFiles();
    const kept = new Set([...open, ...settings, ...covered]);
    [...this.shown.keys()].filter((file) => !kept.has(file)).forEach((file) => this.send(file, []));
    if (await inTurn(covered, isStale, (file) => this.publish(file)))
      await this.session.connection.sendNotification(DID_REVIEW);
  }

  private coveredFiles(): string[] {
    const { covered, session } = this;
    if (covered === 'workspace') return session.workspaceFiles();
    return covered.size > 0 ? session.workspaceFiles().filter((file) => covered.has(file)) : [];
  }

  private settingsFiles(): string[] {
    const { session } = this;
    const inUse = session.openFiles().flatMap((file) => {
      const { workspace } = session.reviewerOf(file);
      return [workspace.configFor(file).file, workspace.baselineFor(file)?.file];
    });
    return [...new Set([...inUse, ...session.workspaceFiles('configFiles')])].filter(
      (file) => file !== undefined,
    );
  }

  private publish(file: string, always = false): void {
    this.send(file, diagnosticsOf(this.session, file), always);
    for (const note of isSourcePath(file) ? this.session.review(file).notes : []) {
      const line = `${note.file} ${note.message}`;
      if (!this.logged.has(line)) this.session.connection.console.warn(line);
      this.logged.add(line);
    }
  }

  private send(file: string, diagnostics: ReturnType<typeof diagnosticsOf>, always = false): void {
    const { connection, documents } = this.session;
    const text = JSON.stringify(diagnostics);
    const shown = this.shown.get(file);
    if (!always && !shown && diagnostics.length === 0) return;
    const uri = this.session.uriOf(file);
    if (!always && shown?.text === text && shown.uri === uri) return;
    // A file's URI changes when the link or the document that it was known by is closed.
    if (shown && shown.uri !== uri) void connection.sendDiagnostics({ uri: shown.uri, diagnostics: [] });
    if (diagnostics.length > 0) this.shown.set(file, { uri, text });
    else this.shown.delete(file);
    // Any client may be sent it, and some wait for it without saying so.
    const version = documents.get(uri)?.version;
    void connection.sendDiagnostics({ uri, version, diagnostics });
  }
}
