import { closeSync, fstatSync, openSync, readdirSync, readSync } from 'node:fs';
import path from 'node:path';
import { getOrCreate } from '../server/src/collections';
import { type CallSite, EVENTS_SUFFIX, type Outcome, type RunEvent } from './events';

export interface Listener {
  pid: number;
  port: number;
  files: string[];
}

export interface SeenRequest {
  /** Absent for one that never got in. */
  pid?: number;
  port: number;
  method: string;
  path: string;
  route?: string;
  /** The number that `--send` gave it. */
  sent?: number;
  at: number;
  answeredAt?: number;
  status?: number;
  /** When its caller left without an answer. */
  leftAt?: number;
  calls: SeenCall[];
}

export interface SeenCall {
  address: string;
  /** Absent, like `path`, for an exchange on a connection that does not speak HTTP. */
  method?: string;
  path?: string;
  site?: CallSite;
  isAimedAt?: boolean;
  request?: SeenRequest;
  /** The servers of the thread that made it. */
  listeners: Listener[];
  at: number;
  endedAt?: number;
  outcome?: Outcome;
}

interface Thread {
  pid: number;
  bytesRead: number;
  listeners: Listener[];
  requests: Map<number, SeenRequest>;
  calls: Map<number, SeenCall>;
}

/** What the processes of a run have reported so far. */
export class RunLog {
  readonly pids = new Set<number>();
  readonly listeners: Listener[] = [];
  readonly requests: SeenRequest[] = [];
  readonly calls: SeenCall[] = [];
  readonly relayed: { at: number; address: string }[] = [];
  /** A process that is killed reports none. */
  readonly exits = new Map<number, { at: number; status: number }>();
  isPreloadOverwritten = false;
  private readonly threads = new Map<string, Thread>();

  constructor(private readonly folder: string) {}

  readNews(): void {
    for (const name of readdirSync(this.folder).filter((each) => each.endsWith(EVENTS_SUFFIX))) {
      const pid = parseInt(name, 10);
      this.pids.add(pid);
      const thread = getOrCreate(this.threads, name, () => ({
        pid,
        bytesRead: 0,
        listeners: [],
        requests: new Map(),
        calls: new Map(),
      }));
      const bytes = readFrom(path.join(this.folder, name), thread.bytesRead);
      // The last line may be half written.
      const whole = bytes.subarray(0, bytes.lastIndexOf('\n') + 1);
      thread.bytesRead += whole.length;
      for (const line of whole.toString().split('\n'))
        if (line) this.take(JSON.parse(line) as RunEvent, thread);
    }
  }

  private take(event: RunEvent, { pid, listeners, requests, calls }: Thread): void {
    switch (event.type) {
      case 'listening':
        listeners.push({ ...event, pid });
        return void this.listeners.push({ ...event, pid });
      case 'exited':
        return void this.exits.set(pid, event);
      case 'request': {
        const request = { ...event, pid, calls: [] };
        requests.set(event.id, request);
        return void this.requests.push(request);
      }
      case 'answered':
        return update(requests, event.id, { answeredAt: event.at, status: event.status, route: event.route });
      case 'left':
        return update(requests, event.id, { leftAt: event.at });
      case 'call': {
        const call = { ...event, request: requests.get(event.request ?? 0), listeners };
        call.request?.calls.push(call);
        calls.set(event.id, call);
        return void this.calls.push(call);
      }
      case 'ended':
        update(calls, event.id, { endedAt: event.at, outcome: event.outcome });
        return void calls.delete(event.id);
      case 'relayed':
        return void this.relayed.push(event);
      case 'overwritten':
        this.isPreloadOverwritten = true;
    }
  }
}

function update<Item extends object>(items: Map<number, Item>, id: number, fields: Partial<Item>): void {
  Object.assign(items.get(id) ?? {}, fields);
}

function readFrom(file: string, position: number): Buffer {
  const descriptor = openSync(file, 'r');
  try {
    const bytes = Buffer.alloc(fstatSync(descriptor).size - position);
    return bytes.subarray(0, readSync(descriptor, bytes, { position }));
  } finally {
    closeSync(descriptor);
  }
}
