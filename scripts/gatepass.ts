import { once } from 'node:events';
import { cpSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';

const ROOT = path.resolve(__dirname, '..');
const SERVICES = 4;
/** Below the range from which the system hands out ports by itself. */
const PORTS = { from: 20_000, count: 10_000 };

/** The rates in Gatepass's seawall.json, as the flags of a drill. */
export function gatepassTraffic(port: number, checkoutsPerSecond = 15): string[] {
  return [
    ...['--send', `GET http://127.0.0.1:${port}/events 40`],
    ...['--send', `POST http://127.0.0.1:${port}/checkouts ${checkoutsPerSecond}`],
    ...['--body', JSON.stringify({ eventId: 'low-tide', card: '4242' })],
  ];
}

/** The first of enough free ports in a row for Gatepass. */
export async function freePorts(): Promise<number> {
  const first = PORTS.from + Math.floor(Math.random() * PORTS.count);
  const servers = Array.from({ length: SERVICES }, (_, index) =>
    createServer().listen(first + index, '127.0.0.1'),
  );
  const tries = await Promise.allSettled(servers.map((server) => once(server, 'listening')));
  servers.forEach((server) => server.close());
  return tries.every(({ status }) => status === 'fulfilled') ? first : freePorts();
}

/** Works on a copy of the example, which a fix may change. */
export async function withGatepass<Result>(work: (folder: string, port: number) => Result): Promise<Result> {
  const folder = mkdtempSync(path.join(tmpdir(), 'gatepass-'));
  try {
    cpSync(path.join(ROOT, 'examples/gatepass'), folder, {
      recursive: true,
      filter: (source) => path.basename(source) !== 'node_modules',
    });
    symlinkSync(path.join(ROOT, 'node_modules'), path.join(folder, 'node_modules'));
    return work(folder, await freePorts());
  } finally {
    rmSync(folder, { recursive: true });
  }
}
