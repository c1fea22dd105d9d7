import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { Source } from '../../simulation/study/cascade';
import { revealSource } from './reveal-source';
import type { ReviewServer } from './review-server';

const TYPING_PAUSE_MS = 400;

/** Shows the script and styles that the build writes to dist/ as `bundle`, and allows nothing else. */
export function loadPage({ webview }: vscode.WebviewPanel, extension: vscode.Uri, bundle: string): void {
  const dist = vscode.Uri.joinPath(extension, 'dist');
  const nonce = randomUUID();
  const address = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
  webview.options = { enableScripts: true, localResourceRoots: [dist] };
  webview.html = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="stylesheet" href="${address(`${bundle}.css`)}">
<title>Seawall</title>
</head>
<body><div id="page"></div><script nonce="${nonce}" src="${address(`${bundle}.js`)}"></script></body>
</html>`;
}

/** Calls `refresh` when typing has paused or the workspace gains trust, until the panel is closed. */
export function followEdits(panel: vscode.WebviewPanel, server: ReviewServer, refresh: () => void): void {
  let pause: NodeJS.Timeout | undefined;
  const soon = (): void => {
    clearTimeout(pause);
    // A hidden page has been unloaded, and asks again when it comes back.
    if (panel.visible) pause = setTimeout(refresh, TYPING_PAUSE_MS);
  };
  const listener = vscode.Disposable.from(
    server.onDidReview(soon),
    vscode.workspace.onDidGrantWorkspaceTrust(soon),
  );
  panel.onDidDispose(() => {
    clearTimeout(pause);
    listener.dispose();
  });
}

/** Opens the source where it does not cover the page. */
export async function revealBeside({ file, line, column }: Source): Promise<void> {
  const uri = vscode.Uri.parse(file);
  if (uri.scheme === 'file')
    await revealSource(uri, new vscode.Range(line - 1, column - 1, line - 1, column - 1));
}
