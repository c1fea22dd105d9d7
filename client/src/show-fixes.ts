import { setTimeout as pause } from 'node:timers/promises';
import * as vscode from 'vscode';

/** A little more than VS Code waits before it refreshes the light bulb. */
const LIGHT_BULB_MS = 350;
const PROMPT_MS = 250;
const MAX_ROUNDS = 6;

/** Opens the light bulb's menu at the cursor. */
export async function showFixes(): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return;
  const progress = { location: vscode.ProgressLocation.Window, title: 'Checking fixes' };
  await vscode.window.withProgress(progress, () => untilCalm(editor));
  if (vscode.window.activeTextEditor === editor)
    await vscode.commands.executeCommand('editor.action.quickFix');
}

/**
 * VS Code drops a menu that it is still waiting for when it refreshes the light bulb, as it does after a move of
 * the cursor or a change of the file's problems. So the servers are asked until they are prompt and have no news.
 */
async function untilCalm({ document: { uri }, selection }: vscode.TextEditor): Promise<void> {
  let changedAt = Date.now();
  const listener = vscode.languages.onDidChangeDiagnostics(({ uris }) => {
    if (uris.some((each) => each.toString() === uri.toString())) changedAt = Date.now();
  });
  try {
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const askedAt = Date.now();
      // The question is cancelled at times while TypeScript's own server is starting.
      const isAnswered = await vscode.commands
        .executeCommand('vscode.executeCodeActionProvider', uri, selection)
        .then(
          () => true,
          () => false,
        );
      if (isAnswered && Date.now() - askedAt < PROMPT_MS && Date.now() - changedAt > LIGHT_BULB_MS) return;
      await pause(LIGHT_BULB_MS);
    }
  } finally {
    listener.dispose();
  }
}
