import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import type { DrillReport } from '../../../server/src/drill/report';
import { SEAWALL } from '../../support/cli';
import { MODULES } from '../fixes/running';
import { POSTGRES_USER, type RealServer, startPostgres, startRedis } from '../stores/support/real-servers';

const TSX = path.resolve(__dirname, '../../../node_modules/tsx/dist/cli.mjs');
const COURIER_MS = 40;
const SEND = ['POST /loans 15', 'GET /loans 20', 'GET /visits 10', 'GET /hours 10'].flatMap((each) => [
  '--send',
  each,
]);
const START = ['--', process.execPath, TSX, 'server.ts'];

const courier = http.createServer((_, response) => setTimeout(() => response.end('{}'), COURIER_MS));
let postgres: RealServer;
let redis: RealServer;

beforeAll(async () => {
  postgres = await startPostgres();
  redis = await startRedis();
  await once(courier.listen(0, '127.0.0.1'), 'listening');
});

afterAll(async () => {
  courier.close().closeAllConnections();
  await Promise.all([postgres?.stop(), redis?.stop()]);
});

/** A copy of the fixture, and the command line in it. That is awaited, since this process is the courier. */
function library() {
  const cwd = realpathSync(mkdtempSync(path.join(tmpdir(), 'seawall-library-')));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  cpSync(path.join(__dirname, 'fixtures/library'), cwd, { recursive: true });
  symlinkSync(MODULES, path.join(cwd, 'node_modules'), 'junction');
  const env = {
    ...process.env,
    COURIER_URL: `http://127.0.0.1:${(courier.address() as AddressInfo).port}`,
    DATABASE_URL: `postgres://${POSTGRES_USER}@127.0.0.1:${postgres.port}/postgres`,
    REDIS_URL: `redis://127.0.0.1:${redis.port}`,
  };
  const seawall = (status: number, ...args: string[]) =>
    new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) =>
      execFile(process.execPath, [SEAWALL, ...args], { cwd, env }, (error, stdout, stderr) =>
        resolve({ code: error ? error.code : 0, stdout, stderr }),
      ),
    ).then(({ code, stdout, stderr }) => {
      expect(code, stdout + stderr).toBe(status);
      return stdout;
    });
  const drill = async (status: number, dependency: string, ...flags: string[]): Promise<DrillReport> =>
    JSON.parse(
      await seawall(
        status,
        'drill',
        dependency,
        '--seconds',
        '4',
        '--format',
        'json',
        ...flags,
        ...SEND,
        ...START,
      ),
    );
  return { seawall, drill };
}

function shareDuring({ routes }: DrillReport, route: string): number {
  const { arrived, ok } = routes[route]!.during;
  return ok / arrived;
}

function expectSpared(report: DrillReport, ...routes: string[]) {
  for (const route of routes) expect(shareDuring(report, route), route).toBeGreaterThan(0.9);
}

function expectPredicted(report: DrillReport, ...routes: string[]) {
  for (const route of routes) {
    const gap = report.routes[route]!.predicted!.during! - shareDuring(report, route);
    expect(Math.abs(gap), route).toBeLessThan(0.15);
  }
}

test('a hung courier takes the pool from a route that never calls it, until the call is measured and fixed', async () => {
  const { seawall, drill } = library();
  const written = await drill(1, 'COURIER_URL');
  expect(written.routes['GET /loans']!.needsDependency).toBe(false);
  expect(shareDuring(written, 'GET /loans')).toBeLessThan(0.4);
  expect(written.calls.peakInFlight.during).toBe(10);
  expectSpared(written, 'GET /visits', 'GET /hours');
  expectPredicted(written, 'POST /loans', 'GET /loans');

  await seawall(0, 'record', '--seconds', '6', ...SEND, ...START);
  await seawall(0, 'fix', '--rule', 'missing-breaker');
  const fixed = await drill(0, 'COURIER_URL');
  expectSpared(fixed, 'GET /loans', 'GET /visits', 'GET /hours');
  expect(fixed.calls.heldMs!.longest).toBeLessThan(fixed.calls.statedHold.ms! + 500);
  expectPredicted(fixed, 'POST /loans', 'GET /loans');
});

test('a slow courier costs the bystander what the simulation predicts', async () => {
  const report = await library().drill(1, 'COURIER_URL', '--fault', 'slow', '--delay', '1500');
  expect(shareDuring(report, 'GET /loans')).toBeGreaterThan(0.2);
  expect(shareDuring(report, 'GET /loans')).toBeLessThan(0.8);
  expectPredicted(report, 'POST /loans', 'GET /loans');
});

test.each([
  { store: 'Redis', needy: 'GET /visits', spared: ['POST /loans', 'GET /loans', 'GET /hours'] },
  { store: 'PostgreSQL', needy: 'GET /loans', spared: ['GET /visits', 'GET /hours'] },
])('callers pile up on a hung $store, until its client is bounded', async ({ store, needy, spared }) => {
  const { seawall, drill } = library();
  const written = await drill(1, store);
  expect(shareDuring(written, needy)).toBeLessThan(0.1);
  expectSpared(written, ...spared);
  expectPredicted(written, needy, ...spared);

  await seawall(0, 'fix', '--rule', 'unbounded-client');
  const fixed = await drill(0, store);
  expectSpared(fixed, ...spared);
  expectPredicted(fixed, needy, ...spared);
});
