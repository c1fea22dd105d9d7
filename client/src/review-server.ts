import * as vscode from 'vscode';
import { LanguageClient, State, TransportKind, type WorkspaceEdit } from 'vscode-languageclient/node';
import { DID_REVIEW, REVIEW_WORKSPACE, type Requests } from '../../server/src/lsp/protocol';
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
        initializationOptions: { cascadeView: true },
        outputChannel: this.log,
        middleware: {
          handleDiagnostics: (uri, diagnostics, next) => next(uri, diagnostics.map(linkRulePage)),
          executeCommand: async (command, args, next) => {
            const result: unknown = await next(command, args);
            if (command === REVIEW_WORKSPACE)
              await vscode.commands.executeCommand('workbench.panel.markers.view.focus');
            return result;
          },
        },
      },
    );
    this.client.onNotification(DID_REVIEW, () => this.reviewed.fire());
    this.client.onDidChangeState(() => this.reviewed.fire());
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
    return token ? this.client.sendRequest(method, params, token) : this.client.sendRequest(method, params);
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
    // A server that does not answer in time is killed by the language client.
    if (this.client.isRunning())
      await this.client.stop().catch((error: Error) => this.log.warn(error.message));
  }
}
