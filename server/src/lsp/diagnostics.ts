import { setTimeout as pause } from 'node:timers/promises';
import type { CancellationToken, WorkDoneProgressReporter } from 'vscode-languageserver';
import { isSourcePath } from '../workspace/paths';
import { inTurn } from './in-turn';
import { DID_REVIEW, REVIEW_WORKSPACE } from './protocol';
import { onCommand } from './requests';
import type { Session } from './session';
import { supportOf } from './client-support';
import { diagnosticsOf } from './to-diagnostics';

/** Long enough to merge the events of one action, such as the edits of a fix. */
const SETTLE_MS = 1;
/** Files that are not open are reviewed again only when the typing stops. */
const TYPING_PAUSE_MS = 1000;
const UNNOTICED_MS = 50;

/** Publishes findings for the open files and, once it has been asked to, for the whole workspace. */
export function registerDiagnostics(session: Session): void {
  const publisher = new Publisher(session);
  const { connection } = session;
  session.onDidChange(({ edited }) => {
    publisher.catchUp(edited).catch((error: Error) => connection.console.error(String(error.stack)));
  });
  onCommand(session, REVIEW_WORKSPACE, async (_, token) => {
    const progress = await connection.window.createWorkDoneProgress();
    const isCancelled = (): boolean =>
      [token, progress.token].some((each: CancellationToken) => each.isCancellationRequested);
    await publisher.reviewWorkspace(progress, isCancelled).finally(() => progress.done());
  });
}

class Publisher {
  private generation = 0;
  private coversWorkspace = false;
  private otherOpenFilesMs = 0;
  /** What the client now shows for each file that has any diagnostics. */
  private readonly shown = new Map<string, string>();
  private readonly logged = new Set<string>();

  constructor(private readonly session: Session) {}

  async catchUp(edited: string | undefined): Promise<void> {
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
    const others = [...this.shown.keys()].filter((file) => !open.includes(file) && !settings.includes(file));
    if (this.coversWorkspace) {
      void this.session.connection.sendNotification(DID_REVIEW);
      await pause(TYPING_PAUSE_MS);
      if (isStale()) return;
      const files = new Set([...others, ...this.session.workspaceFiles()]);
      if (!(await inTurn([...files], isStale, (file) => this.publish(file)))) return;
    } else others.forEach((file) => this.send(file, []));
    await this.session.connection.sendNotification(DID_REVIEW);
  }

  async reviewWorkspace(progress: WorkDoneProgressReporter, isCancelled: () => boolean): Promise<void> {
    progress.begin('Seawall', 0, 'Reviewing the workspace', true);
    const files = this.session.workspaceFiles();
    const step = Math.ceil(files.length / 50);
    this.coversWorkspace = true;
    this.coversWorkspace = await inTurn(files, isCancelled, (file, index) => {
      if (index % step === 0)
        progress.report(Math.round((100 * index) / files.length), `${index} of ${files.length} files`);
      this.publish(file);
    });
    this.session.releaseMemory();
    await this.session.connection.sendNotification(DID_REVIEW);
    this.session.saveCaches();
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
    if (!always && text === (this.shown.get(file) ?? '[]')) return;
    if (diagnostics.length > 0) this.shown.set(file, text);
    else this.shown.delete(file);
    const uri = this.session.uriOf(file);
    const version = supportOf(this.session).diagnosticVersion ? documents.get(uri)?.version : undefined;
    void connection.sendDiagnostics({ uri, version, diagnostics });
  }
}
