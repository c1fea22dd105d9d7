import { type ChildProcess, spawn } from 'node:child_process';
import * as vscode from 'vscode';

const CTRL_C = '\x03';

interface Program {
  name: string;
  /** The terminal's first line. */
  heading: string;
  /** Run by the editor's own Node. */
  script: string;
  args: string[];
  cwd: string;
}

/**
 * Runs a script in a terminal that stays open when it has ended.
 * A task would not do: VS Code expands `${…}` in its arguments, and these hold names from the user's code.
 */
export class ProgramTerminal implements vscode.Disposable {
  readonly ended: Promise<void>;
  /** By Ctrl+C, or by closing the terminal. */
  wasStopped = false;
  private readonly terminal: vscode.Terminal;
  private readonly output = new vscode.EventEmitter<string>();
  private child?: ChildProcess;
  private end = (): void => {};

  constructor(private readonly program: Program) {
    this.ended = new Promise((resolve) => (this.end = resolve));
    this.terminal = vscode.window.createTerminal({
      name: program.name,
      isTransient: true,
      pty: {
        onDidWrite: this.output.event,
        // What is written before this is lost.
        open: () => this.start(),
        close: () => this.stop('SIGTERM'),
        handleInput: (keys: string) => keys.includes(CTRL_C) && this.stop('SIGINT'),
      },
    });
    this.show();
  }

  show(): void {
    this.terminal.show(true);
  }

  dispose(): void {
    this.stop('SIGTERM');
    this.terminal.dispose();
  }

  private start(): void {
    if (this.wasStopped) return;
    const { heading, script, args, cwd } = this.program;
    const fail = ({ message }: Error): void => {
      this.write(`${message}\n`);
      this.end();
    };
    this.write(`${heading.replaceAll(/\p{Cc}/gu, ' ')}\n`);
    try {
      // VS Code has given its extension host the environment of the user's shell.
      const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
      const child = spawn(process.execPath, [script, ...args], {
        cwd,
        env,
        stdio: ['ignore', 'pipe', 'pipe'],
      });
      this.child = child.on('error', fail).on('exit', () => this.end());
      for (const stream of [child.stdout, child.stderr])
        stream.setEncoding('utf8').on('data', (text: string) => this.write(text));
    } catch (error) {
      fail(error as Error);
    }
  }

  private stop(signal: NodeJS.Signals): void {
    this.wasStopped = true;
    if (this.child) this.child.kill(signal);
    else this.end();
  }

  private write(text: string): void {
    this.output.fire(text.replaceAll('\n', '\r\n'));
  }
}
