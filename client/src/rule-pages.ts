import * as vscode from 'vscode';
import { isRuleId, RULE_IDS } from '../../server/src/rules/all-rules';

const OPEN_RULE = 'seawall.openRule';

/** The manual ships with the extension, so it opens offline and matches its version. */
export function registerRulePages(context: vscode.ExtensionContext): void {
  const openRule = async (asked?: unknown): Promise<void> => {
    const rule =
      typeof asked === 'string' && isRuleId(asked)
        ? asked
        : await vscode.window.showQuickPick(RULE_IDS, { placeHolder: 'Which rule?' });
    if (!rule) return;
    const page = vscode.Uri.joinPath(context.extensionUri, 'docs', 'rules', `${rule}.md`);
    await vscode.commands.executeCommand('markdown.showPreviewToSide', page);
  };
  const openManual = (): Thenable<unknown> =>
    vscode.commands.executeCommand(
      'markdown.showPreview',
      vscode.Uri.joinPath(context.extensionUri, 'docs', 'README.md'),
    );
  context.subscriptions.push(
    vscode.commands.registerCommand(OPEN_RULE, openRule),
    vscode.commands.registerCommand('seawall.openManual', openManual),
  );
}

/** The server links to the Markdown file, which would open as source. */
export function linkRulePage(diagnostic: vscode.Diagnostic): vscode.Diagnostic {
  if (typeof diagnostic.code === 'object') {
    const { value } = diagnostic.code;
    const target = vscode.Uri.from({ scheme: 'command', path: OPEN_RULE, query: JSON.stringify([value]) });
    diagnostic.code = { value, target };
  }
  return diagnostic;
}
