import * as vscode from 'vscode';
import type {
  CallOverview,
  ClientOverview,
  DependencyOverview,
  StoreOverview,
} from '../../server/src/lsp/protocol';
import { type Coverage, PROTECTIONS, shareOf } from '../../server/src/summary/protections';

export type Site = CallOverview | ClientOverview;
export type DependencyNode = DependencyOverview | StoreOverview | Site;

const COVERAGE_WORDS: Record<Coverage, string> = {
  present: 'yes',
  absent: 'no',
  unknown: 'unknown',
  'not-needed': 'not needed',
};

export function sitesOf(node: DependencyNode): Site[] {
  if ('clients' in node) return node.clients;
  return 'calls' in node ? node.calls : [node];
}

export function treeItemOf(node: DependencyNode): vscode.TreeItem {
  const item = plainItemOf(node);
  const sites = sitesOf(node);
  const states = sites.flatMap((site) => ('bounded' in site ? site.bounded : Object.values(site.coverage)));
  const protection = states.includes('absent') ? 'unprotected' : 'protected';
  // A store has no cascade to simulate.
  item.contextValue = sites.some((site) => 'bounded' in site) ? `${protection}-store` : protection;
  if (sites.some((site) => ('bounded' in site ? site.bounded : site.coverage.timeout) === 'absent')) {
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

export function showOptions({ range: { start, end } }: Site): vscode.TextDocumentShowOptions {
  return { selection: new vscode.Range(start.line, start.character, end.line, end.character) };
}

function plainItemOf(node: DependencyNode): vscode.TreeItem {
  if ('clients' in node) return storeItem(node);
  if ('calls' in node) return dependencyItem(node);
  return 'bounded' in node ? siteItem(node, node.summary, node.facts) : callItem(node);
}

function storeItem({ name, kind, clients }: StoreOverview): vscode.TreeItem {
  const item = new vscode.TreeItem(name, vscode.TreeItemCollapsibleState.Collapsed);
  const share = shareOf(clients.map(({ bounded }) => bounded));
  item.id = `${kind}\n${name}`;
  item.description = [kind, clients.length === 1 ? clients[0]?.summary : `bounded ${share}`]
    .filter(Boolean)
    .join(' · ');
  item.tooltip = `Clients of ${name} that limit their callers' wait: ${share}`;
  return item;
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
  const missing = PROTECTIONS.filter((protection) => call.coverage[protection] === 'absent');
  return siteItem(
    call,
    missing.length > 0 ? `no ${missing.join(', ')}` : '',
    PROTECTIONS.map((name) => `${name}: ${COVERAGE_WORDS[call.coverage[name]]}`),
  );
}

function siteItem(site: Site, summary: string, details: string[]): vscode.TreeItem {
  const uri = vscode.Uri.parse(site.uri);
  const place = `${vscode.workspace.asRelativePath(uri)}:${site.range.start.line + 1}`;
  const item = new vscode.TreeItem(site.callee);
  const shortPlace = place.slice(place.lastIndexOf('/') + 1);
  item.description = summary ? `${shortPlace} · ${summary}` : shortPlace;
  item.tooltip = [place, ...details].join('\n');
  item.command = { title: 'Open', command: 'vscode.open', arguments: [uri, showOptions(site)] };
  return item;
}
