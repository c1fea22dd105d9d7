import * as vscode from 'vscode';

/** Shows a file where it is open already, or else in a group where it covers none of Seawall's pages. */
export async function revealSource(uri: vscode.Uri, selection: vscode.Range): Promise<void> {
  const { all, activeTabGroup } = vscode.window.tabGroups;
  const isFile = (tab?: vscode.Tab): boolean =>
    tab?.input instanceof vscode.TabInputText && tab.input.uri.toString() === uri.toString();
  const free = [activeTabGroup, ...all].filter(({ activeTab }) => !isPage(activeTab));
  const group =
    free.find(({ activeTab }) => isFile(activeTab)) ?? free.find(({ tabs }) => tabs.some(isFile)) ?? free[0];
  await vscode.window.showTextDocument(uri, { viewColumn: group?.viewColumn ?? all.length + 1, selection });
}

function isPage(tab: vscode.Tab | undefined): boolean {
  // VS Code puts a prefix of its own before the type.
  return tab?.input instanceof vscode.TabInputWebview && tab.input.viewType.includes('seawall.');
}
