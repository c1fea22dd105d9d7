import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { CascadeTarget } from '../../server/src/lsp/protocol';
import type { Cascade, Edits, Protections, Source } from '../../simulation/study/cascade';
import type { ToHost, ToPage } from '../webview/messages';
import type { ReviewServer } from './review-server';

const TYPING_PAUSE_MS = 400;

/** Keeps one page in step with the code, and does for it what a webview cannot. */
export class CascadeHost {
  private target?: CascadeTarget;
  /** Changes when the page turns to another call, whose choices then start afresh. */
  private visit = '';
  private latestRefresh = 0;
  private pause?: NodeJS.Timeout;

  constructor(
    private readonly panel: vscode.WebviewPanel,
    private readonly server: ReviewServer,
    extension: vscode.Uri,
  ) {
    const dist = vscode.Uri.joinPath(extension, 'dist');
    panel.webview.options = { enableScripts: true, localResourceRoots: [dist] };
    panel.webview.html = pageHtml(panel.webview, dist);
    const listeners = [
      panel.webview.onDidReceiveMessage((message: ToHost) => this.reporting(this.receive(message))),
      server.onDidReview(() => {
        clearTimeout(this.pause);
        // A hidden page has been unloaded, and asks again when it comes back.
        if (panel.visible) this.pause = setTimeout(() => this.reporting(this.refresh()), TYPING_PAUSE_MS);
      }),
    ];
    panel.onDidDispose(() => {
      clearTimeout(this.pause);
      this.latestRefresh++;
      listeners.forEach((listener) => listener.dispose());
    });
  }

  open(cascade: Cascade, target: CascadeTarget): void {
    const isSameCall = target.uri === this.target?.uri && target.position.line === this.target.position.line;
    if (!isSameCall) this.visit = randomUUID();
    this.latestRefresh++;
    this.panel.reveal();
    this.show(cascade, target);
  }

  private async receive(message: ToHost): Promise<void> {
    if (message.kind === 'reveal') return this.reveal(message.source);
    if (message.kind === 'apply') return this.apply(message.protections);
    if (message.kind === 'save') return this.save(message.edits);
    if (message.kind === 'choose-entry' && this.target)
      this.target = { ...this.target, entry: message.entry };
    if (message.kind === 'ready' && !this.target) [this.target, this.visit] = [message.target, message.visit];
    await this.refresh();
  }

  /** Says whether the call is still there. */
  private async refresh(): Promise<boolean> {
    if (!this.target || this.server.state !== 'running') return false;
    const turn = ++this.latestRefresh;
    const found = await this.server.request('seawall/cascade', this.target);
    if (turn !== this.latestRefresh) return found !== null;
    if (found) this.show(found.cascade, found.target);
    else this.post({ kind: 'lost' });
    return found !== null;
  }

  private show(cascade: Cascade, target: CascadeTarget): void {
    this.target = target;
    this.panel.title = `Cascade: ${cascade.dependency}`;
    this.post({ kind: 'cascade', cascade, target, visit: this.visit });
  }

  private async reveal({ file, line, column }: Source): Promise<void> {
    const uri = vscode.Uri.parse(file);
    if (uri.scheme !== 'file') return;
    const other = vscode.window.visibleTextEditors.find(
      ({ viewColumn }) => viewColumn !== this.panel.viewColumn,
    );
    const selection = new vscode.Range(line - 1, column - 1, line - 1, column - 1);
    await vscode.window.showTextDocument(uri, {
      viewColumn: other?.viewColumn ?? vscode.ViewColumn.Beside,
      selection,
    });
  }

  private async apply(values: Protections): Promise<void> {
    // The position must be that of the text as it is now.
    if (!(await this.refresh()) || !this.target)
      return this.tell('apply', ['Not applied: the call was not found.']);
    const { uri, position } = this.target;
    const answer = await this.server.request('seawall/protect', { uri, position, values });
    if ('withheld' in answer) return this.tell('apply', [`Not applied: ${answer.withheld}`]);
    const isApplied = await vscode.workspace.applyEdit(await this.server.asEditorEdit(answer.edit), {
      isRefactoring: true,
    });
    this.tell(
      'apply',
      isApplied ? ['Applied to the code.', ...answer.notes] : ['The editor refused the edit.'],
    );
  }

  private async save(edits: Edits): Promise<void> {
    if (!this.target) return;
    const answer = await this.server.request('seawall/saveFigures', { ...this.target, edits });
    if ('withheld' in answer) return this.tell('save', [`Not saved: ${answer.withheld}`]);
    const edit = await this.server.asEditorEdit(answer.edit);
    const unsaved = new Set(
      vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty).map(({ uri }) => uri.toString()),
    );
    if (!(await vscode.workspace.applyEdit(edit))) return this.tell('save', ['The editor refused the edit.']);
    const lines: string[] = [];
    for (const [uri] of edit.entries()) {
      // The user's other changes to a file are theirs to save.
      const isSaved =
        !unsaved.has(uri.toString()) && (await (await vscode.workspace.openTextDocument(uri)).save());
      lines.push(
        `${isSaved ? 'Saved to' : 'Changed, but did not save,'} ${vscode.workspace.asRelativePath(uri)}.`,
      );
    }
    this.tell('save', lines);
  }

  private reporting(work: Promise<unknown>): void {
    work.catch((error: Error) => {
      this.server.log.error(error);
      this.tell('page', [error.message]);
    });
  }

  private tell(about: 'apply' | 'save' | 'page', lines: string[]): void {
    this.post({ kind: 'notice', about, lines });
  }

  private post(message: ToPage): void {
    void this.panel.webview.postMessage(message);
  }
}

function pageHtml(webview: vscode.Webview, dist: vscode.Uri): string {
  const nonce = randomUUID();
  const address = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="stylesheet" href="${address('webview.css')}">
<title>Cascade</title>
</head>
<body><div id="page"></div><script nonce="${nonce}" src="${address('webview.js')}"></script></body>
</html>`;
}
