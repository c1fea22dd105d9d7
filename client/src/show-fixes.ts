import * as vscode from 'vscode';

/** Opens the light bulb's menu at the cursor. */
export async function showFixes(): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return;
  // VS Code drops a menu whose answer is slow just after the cursor has moved, so busy servers are awaited first.
  await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: 'Checking fixes' },
    () =>
      vscode.commands.executeCommand(
        'vscode.executeCodeActionProvider',
        editor.document.uri,
        editor.selection,
      ),
  );
  if (vscode.window.activeTextEditor === editor)
    await vscode.commands.executeCommand('editor.action.quickFix');
}
