import * as vscode from 'vscode';
import type { FileStatus } from '../../server/src/lsp/protocol';
import { SKIPPED_KINDS } from '../../server/src/summary/skipped';
import { type ReviewServer, SOURCE_DOCUMENTS } from './review-server';

interface Look {
  text: string;
  tooltip: string;
  command: string;
}

const SERVER_LOOKS = {
  starting: { text: '$(loading~spin) Seawall', tooltip: 'Seawall is starting.', command: 'seawall.showLog' },
  stopped: {
    text: '$(error) Seawall: stopped',
    tooltip: 'The language server is not running. Click to restart it.',
    command: 'seawall.restart',
  },
};

/** Says whether the active file was reviewed, so that a file with no squiggles is not taken for a clean one. */
export function registerStatusItem(context: vscode.ExtensionContext, server: ReviewServer): void {
  const item = vscode.window.createStatusBarItem('seawall.status', vscode.StatusBarAlignment.Right);
  item.name = 'Seawall';
  let latest = 0;
  const update = async (): Promise<void> => {
    const turn = ++latest;
    const look = await currentLook(server);
    if (turn !== latest) return;
    if (look) Object.assign(item, look).show();
    else item.hide();
  };
  context.subscriptions.push(
    item,
    server.onDidReview(update),
    vscode.window.onDidChangeActiveTextEditor(update),
  );
}

async function currentLook(server: ReviewServer): Promise<Look | undefined> {
  if (server.state !== 'running') return SERVER_LOOKS[server.state];
  const document = vscode.window.activeTextEditor?.document;
  if (!document || !vscode.languages.match(SOURCE_DOCUMENTS, document)) return undefined;
  // The request fails only when the server has gone, and that brings another update.
  const status = await server
    .request('seawall/fileStatus', { uri: document.uri.toString() })
    .catch(() => null);
  return status ? fileLook(status) : undefined;
}

function fileLook(status: FileStatus): Look {
  const { role, isDeleted, calls, stores, findings, accepted, blindSpots, notes } = status;
  const command = notes.length > 0 ? 'seawall.showLog' : 'seawall.dependencies.focus';
  if (role !== 'server') {
    const because = isDeleted ? 'it was moved or deleted' : SKIPPED_KINDS[role].because;
    const tooltip = [`This file is not reviewed: ${because}.`, ...notes].join('\n');
    return { text: '$(circle-slash) Seawall: skipped', tooltip, command };
  }
  const gaps = [
    ...blindSpots.map((module) => `${module} could not be followed and may reach the network.`),
    ...notes,
  ];
  const clients = stores > 0 ? ` Clients of stores, queues and sockets: ${stores}.` : '';
  const count = findings > 0 ? `: ${findings}` : '';
  const baselined = accepted > 0 ? ` (${accepted} in baseline)` : '';
  const hidden = accepted > 0 ? ` Accepted by the baseline, and not underlined: ${accepted}.` : '';
  return {
    text: `${gaps.length > 0 ? '$(question)' : '$(shield)'} Seawall${count}${baselined}`,
    tooltip: [
      `Outbound calls in this file: ${calls}.${clients} Findings: ${findings}.${hidden}`,
      ...gaps,
    ].join('\n'),
    command,
  };
}
