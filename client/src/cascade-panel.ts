import * as vscode from 'vscode';
import type { CascadeTarget } from '../../server/src/lsp/protocol';
import { CascadeHost } from './cascade-host';
import type { ReviewServer } from './review-server';

const VIEW_TYPE = 'seawall.cascade';

/** One page at a time, beside the editor: simulating another call turns it to that call. */
export function registerCascadePanel(context: vscode.ExtensionContext, server: ReviewServer): void {
  let host: CascadeHost | undefined;
  const adopt = (panel: vscode.WebviewPanel): CascadeHost => {
    const adopted = new CascadeHost(panel, server, context.extensionUri);
    panel.onDidDispose(() => (host = host === adopted ? undefined : host));
    return (host = adopted);
  };

  const simulate = async (
    uri?: unknown,
    position?: CascadeTarget['position'],
    entry?: string,
  ): Promise<void> => {
    const asked = targetOf(uri, position);
    if (asked && server.state === 'starting') await new Promise((resolve) => server.onDidReview(resolve));
    const found = asked && (await server.request('seawall/cascade', { ...asked, entry }));
    if (!found) {
      void vscode.window.showInformationMessage(
        'Put the cursor on an outbound call to simulate its cascade.',
      );
      return;
    }
    const beside = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: false };
    const current =
      host ??
      adopt(vscode.window.createWebviewPanel(VIEW_TYPE, 'Cascade', beside, { enableFindWidget: true }));
    current.open(found.cascade, found.target);
    // It ticks the walkthrough's step. A lens runs its command under another id, so the command cannot.
    await vscode.commands.executeCommand('setContext', 'seawall.hasSimulated', true);
  };

  context.subscriptions.push(
    vscode.commands.registerCommand('seawall.simulateCascade', simulate),
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: async (panel) => void (host ? panel.dispose() : adopt(panel)),
    }),
  );
}

/** A code lens gives a URI and a position; a menu gives a `Uri` alone, and means the cursor. */
function targetOf(uri: unknown, position: CascadeTarget['position'] | undefined): CascadeTarget | undefined {
  const editor = vscode.window.activeTextEditor;
  const isGiven = typeof uri === 'string' || uri instanceof vscode.Uri;
  const [document, at] =
    isGiven && position?.line !== undefined
      ? [uri, position]
      : [editor?.document.uri, editor?.selection.active];
  return document && at
    ? { uri: document.toString(), position: { line: at.line, character: at.character } }
    : undefined;
}
