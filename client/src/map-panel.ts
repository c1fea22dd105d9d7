import * as vscode from 'vscode';
import { MapHost } from './map-host';
import type { ReviewServer } from './review-server';

const VIEW_TYPE = 'seawall.riskMap';

/** One map at a time. */
export function registerMapPanel(context: vscode.ExtensionContext, server: ReviewServer): void {
  let open: vscode.WebviewPanel | undefined;
  const adopt = (panel: vscode.WebviewPanel): void => {
    open = panel;
    panel.onDidDispose(() => (open = undefined));
    new MapHost(panel, server, context.extensionUri);
  };
  const show = (): void => {
    if (open) return open.reveal();
    adopt(
      vscode.window.createWebviewPanel(VIEW_TYPE, 'Risk map', vscode.ViewColumn.Active, {
        enableFindWidget: true,
      }),
    );
  };
  context.subscriptions.push(
    vscode.commands.registerCommand('seawall.showRiskMap', show),
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: async (panel) => void (open ? panel.dispose() : adopt(panel)),
    }),
  );
}
