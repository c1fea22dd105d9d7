import * as vscode from 'vscode';
import type { DrillReport } from '../../server/src/drill/report';
import { loadPage } from './page-host';

/** The latest drill's result, beside the page that asked for it. */
export class DrillPanel {
  private panel?: vscode.WebviewPanel;
  private report?: DrillReport;

  constructor(private readonly extension: vscode.Uri) {}

  show(report: DrillReport): void {
    this.report = report;
    // A drill ends in its own time, when the user may be typing.
    this.panel?.reveal(undefined, true);
    const panel = (this.panel ??= this.create());
    panel.title = `Drill: ${report.dependency}`;
    void panel.webview.postMessage(report);
  }

  private create(): vscode.WebviewPanel {
    const beside = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    const panel = vscode.window.createWebviewPanel('seawall.drill', 'Drill', beside, {
      enableFindWidget: true,
    });
    // The page says only that it is ready, as it does again each time it has been hidden.
    const listener = panel.webview.onDidReceiveMessage(() => panel.webview.postMessage(this.report));
    panel.onDidDispose(() => {
      listener.dispose();
      this.panel = undefined;
    });
    loadPage(panel, this.extension, 'drill');
    return panel;
  }
}
