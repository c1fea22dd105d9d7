import * as vscode from 'vscode';
import type { Requests } from '../../server/src/lsp/protocol';
import { asText } from './as-text';
import type { ReviewServer } from './review-server';

type ImportParams = Requests['seawall/importTraces']['params'];

const SHOW_REPORT = 'Show Report';
const SET_RATE = 'Set Sample Rate';

export function registerImportTraces(context: vscode.ExtensionContext, server: ReviewServer): void {
  context.subscriptions.push(
    vscode.commands.registerCommand('seawall.importTraces', async (given?: unknown) => {
      const folders = vscode.workspace.workspaceFolders ?? [];
      if (folders.length === 0)
        return void vscode.window.showErrorMessage("Open the project's folder first.");
      const folder = folders.length > 1 ? await vscode.window.showWorkspaceFolderPick() : folders[0];
      if (!folder) return;
      const files =
        given instanceof vscode.Uri
          ? [given]
          : await vscode.window.showOpenDialog({
              title: 'Import OTLP, Jaeger or Zipkin traces',
              openLabel: 'Import',
              defaultUri: folder.uri,
              canSelectMany: true,
            });
      if (files) await importFiles(server, { folderUri: String(folder.uri), uris: files.map(String) });
    }),
  );
}

async function importFiles(server: ReviewServer, params: ImportParams): Promise<void> {
  const result = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: 'Seawall is importing traces' },
    () => server.request('seawall/importTraces', params),
  );
  if ('refused' in result) {
    if (!result.choices)
      return void vscode.window.showErrorMessage(asText(`Nothing was imported: ${result.refused}.`));
    const chosen = await vscode.window.showQuickPick(
      result.choices.map((name) => ({ name, label: asText(name) })),
      { title: 'Which services in the traces are this project?', canPickMany: true },
    );
    if (chosen?.length) await importFiles(server, { ...params, services: chosen.map(({ name }) => name) });
    return;
  }
  result.report.forEach((line) => server.log.info(line.replaceAll(/\p{Cc}/gu, ' ')));
  const { summary, unmatchedHosts, isRateUnknown } = result;
  const rest = unmatchedHosts > 0 ? ` Hosts that could not be matched to the code: ${unmatchedHosts}.` : '';
  // A notification may stay unanswered, and the command must not wait for it.
  void vscode.window
    .showInformationMessage(summary + rest, SHOW_REPORT, ...(isRateUnknown ? [SET_RATE] : []))
    .then((choice) => (choice === SET_RATE ? importSampled(server, params) : choice && server.log.show()));
}

async function importSampled(server: ReviewServer, params: ImportParams): Promise<void> {
  const text = await vscode.window.showInputBox({
    prompt: 'The share of traces that were kept, such as 0.25 for one in four',
    validateInput: (value) =>
      Number(value) >= 1e-9 && Number(value) <= 1 ? undefined : 'Give a number above 0 and at most 1.',
  });
  if (text) await importFiles(server, { ...params, sampleRate: Number(text) });
}
