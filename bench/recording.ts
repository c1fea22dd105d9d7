import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { type Figure, median, ratioOf, ROOT, SEAWALL } from './measure';

const REQUESTS = { warmUp: 3000, measured: 3000, atOnce: 4 };

async function processorMsPerRequest(cwd: string, dependency: string, args: string[]): Promise<number> {
  const env = { ...process.env, TAX_URL: dependency, STOCK_URL: dependency };
  const child = spawn(process.execPath, args, { cwd, env, stdio: ['ignore', 'pipe', 'ignore'] });
  try {
    const url = `http://127.0.0.1:${Number(await once(child.stdout, 'data'))}`;
    const usedAfter = async (count: number): Promise<number> => {
      const sendInTurn = async (): Promise<void> => {
        while (count-- > 0) await (await fetch(`${url}/orders/${count}`)).json();
      };
      await Promise.all(Array.from({ length: REQUESTS.atOnce }, sendInTurn));
      const { user, system } = (await (await fetch(`${url}/usage`)).json()) as NodeJS.CpuUsage;
      return (user + system) / 1000;
    };
    const warm = await usedAfter(REQUESTS.warmUp);
    return ((await usedAfter(REQUESTS.measured)) - warm) / REQUESTS.measured;
  } finally {
    child.kill('SIGINT');
    await once(child, 'exit');
  }
}

/** What the preload costs a warm service that makes one axios call and one fetch for each request. */
export async function measureRecording(rounds: number): Promise<Figure[]> {
  const folder = mkdtempSync(path.join(tmpdir(), 'seawall-bench-'));
  const server = createServer((_, response) => response.end('{}')).listen(0, '127.0.0.1');
  try {
    await once(server, 'listening');
    cpSync(path.join(__dirname, 'recorded'), folder, { recursive: true });
    symlinkSync(path.join(ROOT, 'node_modules'), path.join(folder, 'node_modules'));
    const dependency = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const [bare, recorded]: [number[], number[]] = [[], []];
    for (let round = 0; round < rounds; round++) {
      bare.push(await processorMsPerRequest(folder, dependency, ['service.mjs']));
      recorded.push(
        await processorMsPerRequest(folder, dependency, [
          SEAWALL,
          'record',
          '--',
          process.execPath,
          'service.mjs',
        ]),
      );
    }
    const stored = readFileSync(path.join(folder, 'seawall-measurements.json'), 'utf8');
    const complete = stored.split(`"calls":${REQUESTS.warmUp + REQUESTS.measured},`).length - 1;
    const figure = ratioOf(
      'processor time per request, recorded / bare',
      median(recorded),
      median(bare),
      'ms',
      1.3,
    );
    // Each of the two dependencies, and its one endpoint.
    return [{ ...figure, faults: complete === 4 ? [] : ['The recording lost calls.'] }];
  } finally {
    server.close().closeAllConnections();
    rmSync(folder, { recursive: true });
  }
}
