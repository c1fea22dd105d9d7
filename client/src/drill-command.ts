import { randomUUID } from 'node:crypto';
import { readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import type { DrillReport } from '../../server/src/drill/report';
import { asText } from './as-text';
import { DrillPanel } from './drill-panel';
import { confirmSaved, pickDependency, startCommandOf } from './drill-questions';
import { drillRefusal, type DrillRequest, RUN_DRILL } from './drill-request';
import { ProgramTerminal } from './program-terminal';
import type { ReviewServer } from './review-server';

const SHOW_TERMINAL = 'Show Terminal';
const OPEN_SETTINGS = 'Drill Settings';

export function registerDrill(context: vscode.ExtensionContext, server: ReviewServer): void {
  const drills = new Drills(context, server);
  context.subscriptions.push(
    drills,
    vscode.commands.registerCommand(RUN_DRILL, (request?: Partial<DrillRequest>) => drills.run(request)),
  );
}

/** Runs `seawall drill`, one at a time: two would start the service twice on one port. */
class Drills implements vscode.Disposable {
  private state: 'idle' | 'asking' | 'running' = 'idle';
  private terminal?: ProgramTerminal;
  private readonly panel: DrillPanel;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly server: ReviewServer,
  ) {
    this.panel = new DrillPanel(context.extensionUri);
  }

  async run({ dependency, uri, fault }: Partial<DrillRequest> = {}): Promise<void> {
    const refusal = drillRefusal();
    if (refusal) return void vscode.window.showErrorMessage(refusal);
    if (this.state === 'asking') return;
    if (this.state === 'running') {
      this.terminal?.show();
      return void vscode.window.showInformationMessage(
        'A drill is already running. Ctrl+C in its terminal stops it.',
      );
    }
    this.state = 'asking';
    try {
      const request = dependency && uri ? { dependency, uri, fault } : await pickDependency(this.server);
      if (!request) return;
      const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.parse(request.uri));
      const project = await this.server.request('seawall/projectFolder', { uri: request.uri });
      if (!folder || !project) return void vscode.window.showErrorMessage("Open the project's folder first.");
      const cwd = vscode.Uri.parse(project);
      const command = await startCommandOf(folder, cwd);
      if (!command || !(await confirmSaved(folder))) return;
      this.state = 'running';
      await this.drill(request, cwd, command);
    } finally {
      this.state = 'idle';
    }
  }

  dispose(): void {
    this.terminal?.dispose();
  }

  private async drill({ dependency, fault }: DrillRequest, cwd: vscode.Uri, command: string): Promise<void> {
    const reportFile = path.join(tmpdir(), `seawall-drill-${randomUUID()}.json`);
    const options = [
      ...vscode.workspace.getConfiguration('seawall.drill', cwd).get<string[]>('arguments', []),
      ...(fault ? ['--fault', fault.kind] : []),
      ...(fault?.kind === 'slow' ? ['--delay', String(Math.round(fault.delayMs))] : []),
    ];
    // After `--`, a name that begins with a dash is still a name.
    const operands = ['--', dependency, vscode.env.shell || '/bin/sh', '-c', command];
    this.terminal?.dispose();
    const terminal = (this.terminal = new ProgramTerminal({
      name: 'Seawall drill',
      heading: `Drilling ${dependency} with: ${command}`,
      script: this.context.asAbsolutePath('dist/seawall.js'),
      args: ['drill', ...options, '--report', reportFile, ...operands],
      cwd: cwd.fsPath,
    }));
    try {
      await terminal.ended;
      // Only a drill that proved something writes the file, whereas a crash may exit 1 too.
      const report = await readFile(reportFile, 'utf8').catch(() => undefined);
      if (report) this.panel.show(JSON.parse(report) as DrillReport);
      else if (!terminal.wasStopped) this.tellNothingProved(dependency);
    } finally {
      await rm(reportFile, { force: true });
    }
  }

  private tellNothingProved(dependency: string): void {
    const message = asText(`The drill of ${dependency} proved nothing. Its terminal gives the cause.`);
    // A notification may stay unanswered, and the next drill must not wait for it.
    void vscode.window.showWarningMessage(message, SHOW_TERMINAL, OPEN_SETTINGS).then((choice) => {
      if (choice === SHOW_TERMINAL) this.terminal?.show();
      if (choice === OPEN_SETTINGS)
        void vscode.commands.executeCommand('workbench.action.openWorkspaceSettings', 'seawall.drill');
    });
  }
}
