import { spawn } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { onTestFinished } from 'vitest';
import { createProtocolConnection, type Diagnostic } from 'vscode-languageserver/node';
import { SEAWALL } from './cli';

const CAPABILITIES = {
  workspace: {
    workspaceFolders: true,
    configuration: true,
    didChangeWatchedFiles: { dynamicRegistration: true },
    applyEdit: true,
    workspaceEdit: { documentChanges: true, resourceOperations: ['create'] },
  },
  window: { workDoneProgress: true },
  textDocument: {
    hover: { contentFormat: ['markdown'] },
    publishDiagnostics: {
      codeDescriptionSupport: true,
      relatedInformation: true,
      tagSupport: { valueSet: [1] },
      versionSupport: true,
    },
    codeAction: {
      isPreferredSupport: true,
      disabledSupport: true,
      codeActionLiteralSupport: { codeActionKind: { valueSet: ['quickfix', 'source'] } },
    },
  },
};

/** The built server, driven over the protocol as an editor drives it. Names are relative to the first folder. */
export async function languageClient(folders: string | string[], settings: Record<string, unknown> = {}) {
  const roots = [folders].flat();
  const child = spawn(process.execPath, [SEAWALL, 'lsp', '--stdio'], { stdio: ['pipe', 'pipe', 'inherit'] });
  const connection = createProtocolConnection(child.stdout, child.stdin);
  onTestFinished(() => {
    connection.dispose();
    child.kill();
  });
  const uri = (name: string) => pathToFileURL(name.startsWith('/') ? name : `${roots[0]}/${name}`).href;
  const published = new Map<string, Diagnostic[]>();
  const versions = new Map<string, number>();
  /** Warnings and errors. */
  const log: string[] = [];
  const infoLog: string[] = [];
  const progress: any[] = [];
  let waiting: (() => void)[] = [];
  connection.onNotification('textDocument/publishDiagnostics', (params: any) => {
    published.set(decodeURIComponent(params.uri), params.diagnostics);
  });
  connection.onNotification('window/logMessage', ({ type, message }: any) => {
    (type > 2 ? infoLog : log).push(message);
  });
  connection.onNotification('seawall/didReview', () => {
    waiting.forEach((wake) => wake());
    waiting = [];
  });
  connection.onUnhandledProgress((params) => progress.push(params));
  connection.onRequest('workspace/configuration', ({ items }: any) =>
    items.map(({ section }: any) => settings[section]),
  );
  connection.onRequest(() => null);
  connection.listen();

  const request = (method: string, params: object): Promise<any> => connection.sendRequest(method, params);
  /** Resolves when the server has caught up with the notification. */
  const notify = async (method: string, params: object) => {
    await connection.sendNotification(method, params);
    await new Promise<void>((wake) => waiting.push(wake));
  };
  const { capabilities } = await request('initialize', {
    processId: process.pid,
    capabilities: CAPABILITIES,
    initializationOptions: { cascadeView: true },
    workspaceFolders: roots.map((root) => ({ name: root, uri: pathToFileURL(root).href })),
  });
  await notify('initialized', {});

  const diagnostics = (name: string) => published.get(decodeURIComponent(uri(name))) ?? [];
  return {
    connection,
    capabilities,
    log,
    infoLog,
    progress,
    uri,
    request,
    notify,
    diagnostics,
    rules: (name: string) => diagnostics(name).map(({ code }) => code),
    /** Opens the document, or replaces its unsaved text. */
    async type(name: string, text: string) {
      const version = (versions.get(name) ?? 0) + 1;
      versions.set(name, version);
      const textDocument = { uri: uri(name), version };
      await (version === 1
        ? notify('textDocument/didOpen', {
            textDocument: { ...textDocument, languageId: 'typescript', text },
          })
        : notify('textDocument/didChange', { textDocument, contentChanges: [{ text }] }));
    },
    async close(name: string) {
      versions.delete(name);
      await notify('textDocument/didClose', { textDocument: { uri: uri(name) } });
    },
    changedOnDisk: (...names: string[]) =>
      notify('workspace/didChangeWatchedFiles', {
        changes: names.map((name) => ({ uri: uri(name), type: 2 })),
      }),
  };
}
