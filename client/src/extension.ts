import * as vscode from 'vscode';
import { registerCascadePanel } from './cascade-panel';
import { registerDependenciesView } from './dependencies-view';
import { registerDrill } from './drill-command';
import { registerMapPanel } from './map-panel';
import { registerImportTraces } from './import-traces';
import { ReviewServer } from './review-server';
import { registerRulePages } from './rule-pages';
import { registerStatusItem } from './status-item';
import { registerWorkspaceReview } from './workspace-review';

let running: ReviewServer | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const server = new ReviewServer(context);
  running = server;
  context.subscriptions.push(
    server.log,
    vscode.commands.registerCommand('seawall.restart', () => server.restart()),
    vscode.commands.registerCommand('seawall.showLog', () => server.log.show()),
  );
  registerRulePages(context);
  registerStatusItem(context, server);
  registerWorkspaceReview(context, server);
  registerDependenciesView(context, server);
  registerCascadePanel(context, server);
  registerMapPanel(context, server);
  registerImportTraces(context, server);
  registerDrill(context, server);
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
