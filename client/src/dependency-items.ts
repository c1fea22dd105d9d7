import * as vscode from 'vscode';
import type {
  CallOverview,
  ClientOverview,
  DependencyOverview,
  RiskOverview,
  StoreOverview,
} from '../../server/src/lsp/protocol';
import { type Coverage, PROTECTIONS, shareOf } from '../../server/src/summary/protections';
import { dependencyStatus, shortName, storeStatus } from './dependency-words';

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
  } else if (!states.includes('present')) {
    item.iconPath = new vscode.ThemeIcon('dash');
  } else {
    item.iconPath = new vscode.ThemeIcon('pass', new vscode.ThemeColor('testing.iconPassed'));
  }
  return item;
}

export function selectionOf({ range: { start, end } }: Site): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

function plainItemOf(node: DependencyNode): vscode.TreeItem {
  if ('clients' in node) return storeItem(node);
  if ('calls' in node) return dependencyItem(node);
  return 'bounded' in node ? siteItem(node, storeStatus([node]), node.facts) : callItem(node);
}

function storeItem({ name, kind, clients, risk }: StoreOverview): vscode.TreeItem {
  const states = clients.map(({ bounded }) => bounded);
  const item = groupItem(name, `Clients that limit their callers' wait: ${shareOf(states)}`, risk);
  item.id = `${kind}\n${name}`;
  item.description = storeStatus(clients) || kind;
  return item;
}

function dependencyItem({ name, calls, risk }: DependencyOverview): vscode.TreeItem {
  const shares = PROTECTIONS.map((each) => `${each} ${shareOf(calls.map(({ coverage }) => coverage[each]))}`);
  const item = groupItem(name, `Calls that have a ${shares.join(', ')}`, risk);
  item.id = name;
  item.description = dependencyStatus(calls);
  return item;
}

function groupItem(name: string, coverage: string, risk?: RiskOverview): vscode.TreeItem {
  const item = new vscode.TreeItem(shortName(name), vscode.TreeItemCollapsibleState.Collapsed);
  const why = risk
    ? ['', `Risk ${risk.rank}: ${risk.summary}`, ...risk.reasons.map((each) => `• ${each}`)]
    : [];
  item.tooltip = [name, coverage, ...why].join('\n');
  return item;
}

function callItem(call: CallOverview): vscode.TreeItem {
  const gravest = PROTECTIONS.find((protection) => call.coverage[protection] === 'absent');
  return siteItem(
    call,
    gravest ? `no ${gravest}` : '',
    PROTECTIONS.map((name) => `${name}: ${COVERAGE_WORDS[call.coverage[name]]}`),
  );
}

function siteItem(site: Site, summary: string, details: string[]): vscode.TreeItem {
  const uri = vscode.Uri.parse(site.uri);
  const place = `${vscode.workspace.asRelativePath(uri)}:${site.range.start.line + 1}`;
  const item = new vscode.TreeItem(site.label);
  const shortPlace = place.slice(place.lastIndexOf('/') + 1);
  item.description = summary ? `${summary} · ${shortPlace}` : shortPlace;
  item.tooltip = [`${site.callee} in ${place}`, ...details].join('\n');
  item.command = {
    title: 'Open',
    command: 'vscode.open',
    arguments: [uri, { selection: selectionOf(site) }],
  };
  return item;
}
