import * as vscode from 'vscode';
import type { CallOverview, DependencyOverview } from '../../server/src/lsp/protocol';
import { type Coverage, PROTECTIONS, shareOf } from '../../server/src/summary/protections';

export type DependencyNode = DependencyOverview | CallOverview;

const COVERAGE_WORDS: Record<Coverage, string> = {
  present: 'yes',
  absent: 'no',
  unknown: 'unknown',
  'not-needed': 'not needed',
};

export function callsOf(node: DependencyNode): CallOverview[] {
  return 'calls' in node ? node.calls : [node];
}

export function treeItemOf(node: DependencyNode): vscode.TreeItem {
  const item = 'calls' in node ? dependencyItem(node) : callItem(node);
  const calls = callsOf(node);
  const states = calls.flatMap((call) => Object.values(call.coverage));
  item.contextValue = states.includes('absent') ? 'unprotected' : 'protected';
  if (calls.some((call) => call.coverage.timeout === 'absent')) {
    item.iconPath = new vscode.ThemeIcon('warning', new vscode.ThemeColor('problemsWarningIcon.foreground'));
  } else if (states.includes('absent')) {
    item.iconPath = new vscode.ThemeIcon('info', new vscode.ThemeColor('problemsInfoIcon.foreground'));
  } else if (states.includes('unknown')) {
    item.iconPath = new vscode.ThemeIcon('question');
  } else {
    item.iconPath = new vscode.ThemeIcon('pass', new vscode.ThemeColor('testing.iconPassed'));
  }
  return item;
}

export function showOptions({ range: { start, end } }: CallOverview): vscode.TextDocumentShowOptions {
  return { selection: new vscode.Range(start.line, start.character, end.line, end.character) };
}

function dependencyItem({ name, calls }: DependencyOverview): vscode.TreeItem {
  const item = new vscode.TreeItem(name, vscode.TreeItemCollapsibleState.Collapsed);
  const shares = PROTECTIONS.map(
    (protection) => `${protection} ${shareOf(calls.map((call) => call.coverage[protection]))}`,
  );
  item.id = name;
  item.description = shares.join(' · ');
  item.tooltip = [`Calls to ${name} that have a`, ...shares].join('\n');
  return item;
}

function callItem(call: CallOverview): vscode.TreeItem {
  const uri = vscode.Uri.parse(call.uri);
  const place = `${vscode.workspace.asRelativePath(uri)}:${call.range.start.line + 1}`;
  const item = new vscode.TreeItem(call.callee);
  const missing = PROTECTIONS.filter((protection) => call.coverage[protection] === 'absent');
  const shortPlace = place.slice(place.lastIndexOf('/') + 1);
  item.description = missing.length > 0 ? `${shortPlace} · no ${missing.join(', ')}` : shortPlace;
  item.tooltip = [
    place,
    ...PROTECTIONS.map((name) => `${name}: ${COVERAGE_WORDS[call.coverage[name]]}`),
  ].join('\n');
  item.command = { title: 'Open', command: 'vscode.open', arguments: [uri, showOptions(call)] };
  return item;
}
