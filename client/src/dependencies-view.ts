import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import { type DependencyNode, type Site, selectionOf, sitesOf, treeItemOf } from './dependency-items';
import { revealSource } from './reveal-source';
import type { ReviewServer } from './review-server';
import { showFixes } from './show-fixes';

const VIEW = 'seawall.dependencies';
const TYPING_PAUSE_MS = 600;

/** The side bar. It takes a review of every file, so it is kept up to date only while it can be seen. */
export function registerDependenciesView(context: vscode.ExtensionContext, server: ReviewServer): void {
  let dependencies: DependencyNode[] = [];
  let pause: NodeJS.Timeout | undefined;
  let loading: vscode.CancellationTokenSource | undefined;
  const changed = new vscode.EventEmitter<void>();
  const view = vscode.window.createTreeView<DependencyNode>(VIEW, {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getChildren: (node) => (node ? sitesOf(node) : dependencies),
      getTreeItem: treeItemOf,
    },
  });

  const load = async (): Promise<void> => {
    if (!view.visible || server.state !== 'running') return;
    const { token } = (loading = new vscode.CancellationTokenSource());
    try {
      const answer = await vscode.window.withProgress({ location: { viewId: VIEW } }, () =>
        server.request('seawall/dependencies', {}, token),
      );
      if (token.isCancellationRequested) return;
      // During a refresh VS Code forgets which row a button belongs to, so there is none without a change.
      if (!isDeepStrictEqual(answer, dependencies)) {
        dependencies = answer;
        view.description = answer.length > 0 ? 'by risk' : undefined;
        changed.fire();
      }
      await vscode.commands.executeCommand('setContext', 'seawall.dependenciesListed', true);
    } catch (error) {
      if (!token.isCancellationRequested) server.log.error('The dependencies could not be listed.', error);
    }
  };
  const reload = (afterMs: number): void => {
    loading?.cancel();
    clearTimeout(pause);
    pause = setTimeout(load, afterMs);
  };
  const onWorstCall = (command: string, act: (call: Site) => Thenable<unknown>): vscode.Disposable =>
    vscode.commands.registerCommand(command, async (row?: DependencyNode) => {
      const node = row ?? (await pickFrom(dependencies));
      const [call] = node ? sitesOf(node) : [];
      if (!call) return;
      await revealSource(vscode.Uri.parse(call.uri), selectionOf(call));
      await act(call);
    });

  context.subscriptions.push(
    view,
    { dispose: () => clearTimeout(pause) },
    view.onDidChangeVisibility(() => reload(0)),
    server.onDidReview(() => reload(TYPING_PAUSE_MS)),
    onWorstCall('seawall.dependencies.fix', showFixes),
    onWorstCall('seawall.dependencies.simulate', (call) =>
      vscode.commands.executeCommand('seawall.simulateCascade', call.uri, call.range.start),
    ),
  );
}

/** For a command that came without its row: from a key, or from a click while the tree was being refreshed. */
async function pickFrom(dependencies: DependencyNode[]): Promise<DependencyNode | undefined> {
  const items = dependencies.map((node) => {
    const { label, description } = treeItemOf(node);
    return { label: String(label), description: String(description), node };
  });
  return (await vscode.window.showQuickPick(items, { placeHolder: 'Which dependency?' }))?.node;
}
