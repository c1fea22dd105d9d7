import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { createProtocolConnection } from 'vscode-languageserver/node';
import { SEAWALL } from '../support/cli';
import { project, type Files } from '../support/project';

export const LITERALS = { codeActionLiteralSupport: { codeActionKind: { valueSet: ['quickfix'] } } };

/** What an editor declares that can do all that a fix may ask. */
export const CAPABLE = {
  workspace: { applyEdit: true, workspaceEdit: { documentChanges: true, resourceOperations: ['create'] } },
  window: { showDocument: { support: true } },
  textDocument: {
    codeAction: {
      ...LITERALS,
      dataSupport: true,
      disabledSupport: true,
      isPreferredSupport: true,
      resolveSupport: { properties: ['edit'] },
    },
  },
};

/** A client that is not Seawall's extension, and keeps every request and notification that it is sent. */
export async function otherEditor(files: Files, capabilities: object) {
  const { root } = project({ 'package.json': '{}\n', ...files });
  const child = spawn(process.execPath, [SEAWALL, 'lsp', '--stdio'], { stdio: ['pipe', 'pipe', 'inherit'] });
  const connection = createProtocolConnection(child.stdout, child.stdin);
  onTestFinished(() => {
    connection.dispose();
    child.kill();
  });
  const received: { method: string; params: any }[] = [];
  const keep = (method: string, params: unknown) => void received.push({ method, params });
  connection.onNotification(keep as any);
  connection.onUnhandledProgress((params) => keep('$/progress', params));
  connection.onRequest(((method: string, params: unknown) => {
    keep(method, params);
    return { applied: true, success: true };
  }) as any);
  connection.listen();

  const uri = (name: string) => pathToFileURL(`${root}/${name}`).href;
  const read = (name: string) => readFileSync(`${root}/${name}`, 'utf8');
  const request = (method: string, params: object): Promise<any> => connection.sendRequest(method, params);
  const sent = (name: string) => received.filter(({ method }) => method === name).map(({ params }) => params);
  const server = await request('initialize', { processId: process.pid, rootUri: uri(''), capabilities });
  await connection.sendNotification('initialized', {});

  return {
    root,
    server,
    received,
    uri,
    read,
    request,
    sent,
    messages: () => sent('window/showMessage').map(({ message }) => message),
    /** Opens the file with the cursor at the start of `word`. */
    async open(name: string, word: string, text = read(name)) {
      const textDocument = { uri: uri(name) };
      await connection.sendNotification('textDocument/didOpen', {
        textDocument: { ...textDocument, languageId: 'typescript', version: 1, text },
      });
      const published = () =>
        sent('textDocument/publishDiagnostics').findLast((each) => each.uri === uri(name));
      await expect.poll(published, { timeout: 20_000 }).toBeDefined();
      expect(text).toContain(word);
      const lines = text.slice(0, text.indexOf(word)).split('\n');
      const position = { line: lines.length - 1, character: lines.at(-1)!.length };
      return {
        published: published(),
        hover: () => request('textDocument/hover', { textDocument, position }),
        actions: (context: object = {}): Promise<any[]> =>
          request('textDocument/codeAction', {
            textDocument,
            range: { start: position, end: position },
            context: { diagnostics: [], ...context },
          }),
      };
    },
    /** Resolves the action and runs its command, as an editor does. Its edit is returned, and not made. */
    async choose(offered: any) {
      const action = offered.data ? await request('codeAction/resolve', offered) : offered;
      const command = typeof action.command === 'string' ? action : action.command;
      if (command) await request('workspace/executeCommand', command);
      return action.edit;
    },
  };
}

export function titled(actions: any[], start: string) {
  const action = actions.find(({ title }) => title.startsWith(start));
  expect(action, `"${start}" among: ${actions.map(({ title }) => title).join('; ')}`).toBeDefined();
  return action;
}
