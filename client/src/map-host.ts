import * as vscode from 'vscode';
import type { FromMap, ToMap } from '../map/messages';
import { drillRefusal, requestDrill } from './drill-request';
import { followEdits, loadPage, revealBeside } from './page-host';
import type { ReviewServer } from './review-server';
import { showFixes } from './show-fixes';

/** Keeps the map in step with the code, and opens what it leads to. */
export class MapHost {
  private loading?: vscode.CancellationTokenSource;

  constructor(
    private readonly panel: vscode.WebviewPanel,
    private readonly server: ReviewServer,
    extension: vscode.Uri,
  ) {
    loadPage(panel, extension, 'map');
    followEdits(panel, server, () => this.reporting(this.refresh()));
    const listener = panel.webview.onDidReceiveMessage((message: FromMap) =>
      this.reporting(this.receive(message)),
    );
    panel.onDidDispose(() => {
      this.loading?.cancel();
      listener.dispose();
    });
  }

  private async receive(message: FromMap): Promise<void> {
    if (message.kind === 'ready') return this.refresh();
    const { kind, source } = message;
    if (kind === 'drill') return requestDrill({ dependency: message.dependency, uri: source.file });
    if (kind === 'simulate') {
      const position = { line: source.line - 1, character: source.column - 1 };
      return vscode.commands.executeCommand('seawall.simulateCascade', source.file, position, message.entry);
    }
    await revealBeside(source);
    if (kind === 'fix') await showFixes();
  }

  private async refresh(): Promise<void> {
    this.loading?.cancel();
    if (this.server.state === 'starting') return;
    if (this.server.state === 'stopped')
      return this.post({
        kind: 'problem',
        message: 'The server has stopped. Run "Seawall: Restart Server".',
      });
    const { token } = (this.loading = new vscode.CancellationTokenSource());
    try {
      const map = await this.server.request('seawall/riskMap', {}, token);
      if (!token.isCancellationRequested) this.post({ kind: 'map', map, drillRefusal: drillRefusal() });
    } catch (error) {
      if (!token.isCancellationRequested) throw error;
    }
  }

  private reporting(work: Promise<unknown>): void {
    work.catch((error: Error) => {
      this.server.log.error(error);
      this.post({ kind: 'problem', message: error.message });
    });
  }

  private post(message: ToMap): void {
    void this.panel.webview.postMessage(message);
  }
}
