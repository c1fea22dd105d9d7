import * as vscode from 'vscode';
import {
  LanguageClient,
  State,
  TransportKind,
  WorkDoneProgress,
  type WorkDoneProgressReport,
  type WorkspaceEdit,
} from 'vscode-languageclient/node';
import { DID_REVIEW, type Requests } from '../../server/src/lsp/protocol';
import { linkRulePage } from './rule-pages';

export const SOURCE_DOCUMENTS = ['typescript', 'typescriptreact', 'javascript', 'javascriptreact'].map(
  (language) => ({ scheme: 'file', language }),
);

/** The language server, as the rest of the extension sees it. */
export class ReviewServer {
  readonly log = vscode.window.createOutputChannel('Seawall', { log: true });
  private readonly client: LanguageClient;
  private readonly reviewed = new vscode.EventEmitter<void>();
  /** Fires when the server has caught up with a change, and when it starts or stops. */
  readonly onDidReview = this.reviewed.event;
  private readonly started = new vscode.EventEmitter<void>();
  /** Fires for each new server process, after a crash too. */
  readonly onDidStart = this.started.event;
  private readonly ownCommands = new Map<string, () => Promise<void>>();
  private readonly unanswered = new Set<(error: Error) => void>();
  /** True from a request to stop until the next start, which tells a stop from a crash. */
  wasStopped = false;

  constructor(context: vscode.ExtensionContext) {
    const run = {
      module: context.asAbsolutePath('dist/seawall.js'),
      args: ['lsp'],
      transport: TransportKind.stdio,
    };
    const debug = { ...run, options: { execArgv: ['--inspect=6009'] } };
    this.client = new LanguageClient(
      'seawall',
      'Seawall',
      { run, debug },
      {
        // Fixes edit package.json too, so the server must see its unsaved text.
        documentSelector: [...SOURCE_DOCUMENTS, { scheme: 'file', pattern: '**/{seawall,package}.json' }],
        // A new document is untitled here, so one that has a path and no file was deleted.
        initializationOptions: { cascadeView: true, opensFromDisk: true },
        outputChannel: this.log,
        middleware: {
          handleDiagnostics: (uri, diagnostics, next) => next(uri, diagnostics.map(linkRulePage)),
          executeCommand: (command, args, next) => this.ownCommands.get(command)?.() ?? next(command, args),
        },
      },
    );
    this.client.onNotification(DID_REVIEW, () => this.reviewed.fire());
    this.client.onDidChangeState(({ newState }) => {
      this.reviewed.fire();
      if (newState !== State.Running) return;
      this.wasStopped = false;
      this.started.fire();
    });
  }

  get state(): 'starting' | 'running' | 'stopped' {
    if (this.client.state === State.Running) return 'running';
    return this.client.state === State.Starting ? 'starting' : 'stopped';
  }

  request<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method]['params'],
    token?: vscode.CancellationToken,
  ): Promise<Requests[Method]['result']> {
    type Result = Requests[Method]['result'];
    return new Promise<Result>((resolve, reject) => {
      this.unanswered.add(reject);
      (token
        ? this.client.sendRequest<Result>(method, params, token)
        : this.client.sendRequest<Result>(method, params)
      )
        .then(resolve, reject)
        .finally(() => this.unanswered.delete(reject));
    });
  }

  /** The language client registers the server's commands, so the extension cannot register one of them itself. */
  takeOverCommand(command: string, run: () => Promise<void>): void {
    this.ownCommands.set(command, run);
  }

  onProgress(token: string, report: (progress: WorkDoneProgressReport) => void): vscode.Disposable {
    return this.client.onProgress(WorkDoneProgress.type, token, (progress) => {
      if (progress.kind === 'report') report(progress);
    });
  }

  asEditorEdit(edit: WorkspaceEdit): Promise<vscode.WorkspaceEdit> {
    return this.client.protocol2CodeConverter.asWorkspaceEdit(edit);
  }

  /** Never rejects: the log and the status item report a failure, and the commands must stay usable. */
  async restart(): Promise<void> {
    await this.stop();
    await this.client.start().catch((error: Error) => this.log.error(error));
  }

  async stop(): Promise<void> {
    this.wasStopped = true;
    if (!this.client.isRunning()) return;
    const { serverProcess } = this.client;
    const closed = new Promise((resolve) => serverProcess?.once('close', resolve));
    await this.client.stop().catch(async (error: Error) => {
      this.log.warn(error.message);
      // The language client would kill it later, and take that for a crash of the next server.
      if (serverProcess?.kill('SIGKILL')) await closed;
      // Nor does it end the requests that the server had yet to answer.
      this.unanswered.forEach((reject) => reject(error));
      this.unanswered.clear();
    });
  }
}
