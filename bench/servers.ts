import { fork, spawn, type ChildProcess } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { pathToFileURL } from 'node:url';
import { createProtocolConnection } from 'vscode-languageserver/node';
import type { DependencyOverview, FileStatus } from '../server/src/lsp/protocol';
import { emptyFolder } from './corpus';
import { SEAWALL } from './measure';

/** `open` and `typeAt` resolve when the file's diagnostics have arrived. */
export interface Server {
  process: ChildProcess;
  open(file: string, text: string): Promise<void>;
  /** At the start of a line, from 0. */
  typeAt(file: string, line: number, text: string): Promise<void>;
}

export interface SeawallServer extends Server {
  hover(file: string): Promise<unknown>;
  reviewWorkspace(): Promise<unknown>;
  /** What the side bar shows: every call of the workspace, by dependency. */
  dependencies(): Promise<DependencyOverview[]>;
  fileStatus(file: string): Promise<FileStatus | null>;
}

/** Otherwise the run would end in silence, with a request unanswered. */
function failIfItCrashes(child: ChildProcess, name: string): void {
  child.on('exit', (status, signal) => {
    if (!child.killed) throw new Error(`${name} ended with ${signal ?? status}.`);
  });
}

export async function startSeawall(folder: string): Promise<SeawallServer> {
  const child = spawn(process.execPath, [SEAWALL, 'lsp', '--stdio'], {
    stdio: ['pipe', 'pipe', 'inherit'],
    env: { ...process.env, SEAWALL_CACHE_DIR: emptyFolder() },
  });
  const connection = createProtocolConnection(child.stdout, child.stdin);
  const published = new EventEmitter();
  connection.onNotification('textDocument/publishDiagnostics', ({ uri, version }) => {
    published.emit(`${uri} ${version}`);
  });
  connection.listen();
  failIfItCrashes(child, 'The language server');
  const rootUri = pathToFileURL(folder).href;
  await connection.sendRequest('initialize', { processId: process.pid, capabilities: {}, rootUri });
  await connection.sendNotification('initialized', {});

  let lastVersion = 0;
  const change = async (method: string, file: string, document: object, rest: object = {}): Promise<void> => {
    const textDocument = { ...document, uri: pathToFileURL(file).href, version: ++lastVersion };
    const arrived = once(published, `${textDocument.uri} ${textDocument.version}`);
    await connection.sendNotification(method, { textDocument, ...rest });
    await arrived;
  };
  return {
    process: child,
    open: (file, text) => change('textDocument/didOpen', file, { languageId: 'typescript', text }),
    typeAt(file, line, text) {
      const start = { line, character: 0 };
      return change(
        'textDocument/didChange',
        file,
        {},
        { contentChanges: [{ range: { start, end: start }, text }] },
      );
    },
    hover: (file) =>
      connection.sendRequest('textDocument/hover', {
        textDocument: { uri: pathToFileURL(file).href },
        position: { line: 0, character: 0 },
      }),
    dependencies: () => connection.sendRequest('seawall/dependencies', {}),
    fileStatus: (file) => connection.sendRequest('seawall/fileStatus', { uri: pathToFileURL(file).href }),
    reviewWorkspace: () =>
      connection.sendRequest('workspace/executeCommand', { command: 'seawall.reviewWorkspace' }),
  };
}

export function startTsserver(): Server {
  const child = fork(
    require.resolve('typescript/lib/tsserver.js'),
    ['--useNodeIpc', '--disableAutomaticTypingAcquisition'],
    {
      execArgv: [],
    },
  );
  failIfItCrashes(child, 'tsserver');
  const answers = new EventEmitter();
  child.on('message', (message: { request_seq?: number }) =>
    answers.emit(String(message.request_seq), message),
  );

  let seq = 0;
  const send = (command: string, args: object): number => {
    child.send({ seq: ++seq, type: 'request', command, arguments: args });
    return seq;
  };
  const diagnose = async (file: string): Promise<void> => {
    const [{ success, message }] = await once(answers, String(send('semanticDiagnosticsSync', { file })));
    if (!success) throw new Error(`tsserver failed on ${file}: ${message}`);
  };
  return {
    process: child,
    open(file, fileContent) {
      send('open', { file, fileContent });
      return diagnose(file);
    },
    typeAt(file, line, insertString) {
      send('change', { file, line: line + 1, offset: 1, endLine: line + 1, endOffset: 1, insertString });
      return diagnose(file);
    },
  };
}
