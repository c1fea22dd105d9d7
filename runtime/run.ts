import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { now, RUN_VARIABLE } from './events';
import { withPreload } from './node-options';
import { RunLog } from './run-log';

const POLL_MS = 50;
const GRACE_MS = 3000;
const KEPT_OUTPUT = 4000;
const INTERRUPTS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** Its input closes when Seawall ends, even by SIGKILL. It then ends the group that it was told of, and tidies up. */
const WARDEN = 'read group; read _; [ -z "$group" ] || kill -s KILL -- "-$group"; rm -rf -- "$0"';

export interface Exit {
  at: number;
  /** Such as "exited with status 1". */
  how: string;
  isClean: boolean;
}

/** Why a run showed nothing, for the user. */
export class RunFailed extends Error {}

/** The user's command under the preload, in a process group of its own. Nothing of it outlasts `close`. */
export class Run {
  readonly folder: string;
  readonly log: RunLog;
  /** Set once the command has ended by itself. */
  exit: Exit | undefined;
  isInterrupted = false;
  /** The end of what the command printed, unless that is shown. */
  output = '';
  private readonly warden: ChildProcess;
  private child: ChildProcess | undefined;
  private readonly interrupt = (): void => void (this.isInterrupted = true);

  constructor() {
    if (process.platform === 'win32')
      throw new RunFailed('this needs process groups, which Windows lacks; run it in WSL');
    INTERRUPTS.forEach((signal) => process.on(signal, this.interrupt));
    this.folder = mkdtempSync(path.join(tmpdir(), 'seawall-run-'));
    this.log = new RunLog(this.folder);
    this.warden = spawn('/bin/sh', ['-c', WARDEN, this.folder], {
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
  }

  async start([program = '', ...args]: string[], showsOutput: boolean): Promise<void> {
    const env = {
      ...process.env,
      NODE_OPTIONS: withPreload(process.env.NODE_OPTIONS, path.join(__dirname, 'preload.js')),
      [RUN_VARIABLE]: this.folder,
      // The editor sets it to run Seawall.
      ELECTRON_RUN_AS_NODE: undefined,
    };
    const child = spawn(program, args, { env, detached: true, stdio: showsOutput ? 'inherit' : 'pipe' });
    if (child.pid) this.warden.stdin?.write(`${child.pid}\n`);
    try {
      await once(child, 'spawn');
    } catch (error) {
      const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
      const hint = /[\s=]/.test(program) ? "; for a shell's line, write -- sh -c '…'" : '';
      throw new RunFailed(
        `cannot run ${program}: ${isMissing ? `no such command${hint}` : (error as Error).message}`,
      );
    }
    this.child = child;
    for (const stream of [child.stdout, child.stderr])
      stream
        ?.setEncoding('utf8')
        .on('data', (text: string) => (this.output = (this.output + text).slice(-KEPT_OUTPUT)));
  }

  /** Waits until something holds, the time is up, the command ends or the user interrupts. Says whether it holds. */
  async until(holds: () => boolean | Promise<boolean>, mostMs = Infinity): Promise<boolean> {
    for (const deadline = now() + mostMs; ; await sleep(Math.min(POLL_MS, Math.max(0, deadline - now())))) {
      this.noteExit();
      this.log.readNews();
      if (await holds()) return true;
      if (this.exit || this.isInterrupted || now() >= deadline) return false;
    }
  }

  async wait(ms: number): Promise<void> {
    await this.until(() => false, ms);
  }

  /** Ends every process of the command, and reads their last events. */
  async stop(): Promise<void> {
    const group = this.child?.pid;
    if (group === undefined) return;
    for (const signal of ['SIGTERM', 'SIGKILL'] as const)
      if (send(-group, signal)) await whileAlive([-group], GRACE_MS);
    this.log.readNews();
    this.child?.stdout?.destroy();
    this.child?.stderr?.destroy();
    this.child = undefined;
  }

  async close(): Promise<void> {
    try {
      await this.stop();
    } finally {
      rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
      // Those that left the group end when they find the folder gone.
      await whileAlive([...this.log.pids], GRACE_MS);
      this.warden.kill('SIGKILL');
      INTERRUPTS.forEach((signal) => process.off(signal, this.interrupt));
    }
  }

  private noteExit(): void {
    const { exitCode = null, signalCode = null } = this.child ?? {};
    if (this.exit || (exitCode === null && signalCode === null)) return;
    const how = signalCode ? `was ended by ${signalCode}` : `exited with status ${exitCode}`;
    this.exit = { at: now(), how, isClean: exitCode === 0 };
  }
}

export function isAlive(pid: number): boolean {
  return send(pid, 0);
}

/** Says whether there was a process to send it to. */
function send(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

async function whileAlive(pids: number[], mostMs: number): Promise<void> {
  for (const deadline = now() + mostMs; now() < deadline && pids.some(isAlive);) await sleep(POLL_MS);
}
