import * as vscode from 'vscode';
import { type DependencyNode, type Site, showOptions, sitesOf, treeItemOf } from './dependency-items';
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
      dependencies = answer;
      view.description = answer.length > 0 ? 'by risk' : undefined;
      changed.fire();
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

function onWorstCall(command: string, act: (call: Site) => Thenable<unknown>): vscode.Disposable {
  return vscode.commands.registerCommand(command, async (node: DependencyNode) => {
    const [call] = sitesOf(node);
    if (!call) return;
    await vscode.window.showTextDocument(vscode.Uri.parse(call.uri), showOptions(call));
    await act(call);
  });
}
