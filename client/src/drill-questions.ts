import * as vscode from 'vscode';
import { asText } from './as-text';
import { sitesOf } from './dependency-items';
import type { DrillRequest } from './drill-request';
import type { ReviewServer } from './review-server';

const SAVE_AND_RUN = 'Save and Run';
const RUN_AS_SAVED = 'Run Without Saving';

/** The worst first, and once for each workspace folder that uses it. */
export async function pickDependency(server: ReviewServer): Promise<DrillRequest | undefined> {
  if (server.state === 'starting') await new Promise((resolve) => server.onDidReview(resolve));
  const dependencies = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: 'Seawall is listing dependencies' },
    () => server.request('seawall/dependencies', {}),
  );
  const isMultiRoot = (vscode.workspace.workspaceFolders?.length ?? 0) > 1;
  const items = dependencies.flatMap((dependency) => {
    const folders = new Map(
      // A map keeps the last of a key, and the worst site comes first.
      sitesOf(dependency)
        .toReversed()
        .map(({ uri }) => [vscode.workspace.getWorkspaceFolder(vscode.Uri.parse(uri))?.name, uri]),
    );
    return [...folders].map(([folder = '', uri]) => ({
      label: asText(dependency.name),
      description: isMultiRoot ? asText(folder) : undefined,
      detail: dependency.risk && asText(dependency.risk.summary),
      request: { dependency: dependency.name, uri },
    }));
  });
  if (items.length === 0)
    return void vscode.window.showInformationMessage('Seawall found no dependency to drill here.');
  return (await vscode.window.showQuickPick(items, { title: 'Which dependency should fail?' }))?.request;
}

/** Asks only while the setting is empty, and keeps the answer there. */
export async function startCommandOf(
  folder: vscode.WorkspaceFolder,
  project: vscode.Uri,
): Promise<string | undefined> {
  const settings = vscode.workspace.getConfiguration('seawall.drill', folder);
  const remembered = settings.get<string>('command', '').trim();
  if (remembered) return remembered;
  const command = await vscode.window.showInputBox({
    title: 'Which command starts your service?',
    prompt:
      'It will reach its usual dependencies, so use a development environment. The setting seawall.drill.command keeps your answer.',
    value: (await hasStartScript(project)) ? 'npm start' : '',
    ignoreFocusOut: true,
    validateInput: (value) => (value.trim() ? undefined : 'Give a command, such as npm start.'),
  });
  if (!command) return undefined;
  try {
    await settings.update('command', command.trim(), vscode.ConfigurationTarget.WorkspaceFolder);
  } catch (error) {
    void vscode.window.showWarningMessage(asText(`The command was not kept. ${(error as Error).message}`));
  }
  return command.trim();
}

async function hasStartScript(project: vscode.Uri): Promise<boolean> {
  try {
    const bytes = await vscode.workspace.fs.readFile(vscode.Uri.joinPath(project, 'package.json'));
    const { scripts } = JSON.parse(new TextDecoder().decode(bytes)) as { scripts?: { start?: unknown } };
    return typeof scripts?.start === 'string';
  } catch {
    return false;
  }
}

/** The pages follow unsaved edits, and a fix leaves some, but the service runs from the disk. False calls the drill off. */
export async function confirmSaved(folder: vscode.WorkspaceFolder): Promise<boolean> {
  const unsaved = vscode.workspace.textDocuments.filter(
    ({ isDirty, uri }) => isDirty && vscode.workspace.getWorkspaceFolder(uri)?.index === folder.index,
  );
  if (unsaved.length === 0) return true;
  const choice = await vscode.window.showWarningMessage(
    'A drill runs the files as they are saved, and some have unsaved changes.',
    { modal: true, detail: unsaved.map(({ uri }) => vscode.workspace.asRelativePath(uri)).join('\n') },
    SAVE_AND_RUN,
    RUN_AS_SAVED,
  );
  if (choice !== SAVE_AND_RUN) return choice === RUN_AS_SAVED;
  return (await Promise.all(unsaved.map((document) => document.save()))).every(Boolean);
}
