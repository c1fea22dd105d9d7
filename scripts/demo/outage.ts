import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startGatepass } from './gatepass';
import { sendLoad, type Traffic } from './load';

const ROOT = path.resolve(__dirname, '../..');
const BANK_CLIENT = 'payments/bank-client.ts';

// The timeline of `seawall simulate`, so that its prediction and the run can be compared.
const SLOW_FROM_S = 10;
const END_S = 40;
const SLOW_MS = 4000;
const PERIODS = { 'healthy bank': [2, 8], 'slow bank': [20, END_S] } as const;

const GOAL = 0.99;
const COLLAPSE = 0.5;

const CHECKOUT: RequestInit = {
  method: 'POST',
  headers: { 'content-type': 'application/json' },
  body: JSON.stringify({ eventId: 'low-tide', card: '4242' }),
};
const ROUTES: Record<string, Pick<Traffic, 'init' | 'perSecond'>> = {
  'GET /events': { perSecond: 40 },
  'POST /checkouts': { perSecond: 15, init: CHECKOUT },
};

/** The share of a route's requests that succeeded between two seconds. */
type Success = (route: string, from: number, to: number) => number;

function seawall(folder: string, ...args: string[]): string {
  const command = [path.join(ROOT, 'dist/seawall.js'), ...args];
  return execFileSync(process.execPath, command, { cwd: folder, encoding: 'utf8' });
}

async function measure(folder: string): Promise<Success> {
  const { gatewayUrl, bankUrl, stop } = await startGatepass(folder);
  try {
    const loads = Object.entries(ROUTES).map(async ([route, traffic]) => {
      const url = gatewayUrl + route.split(' ')[1];
      return [route, await sendLoad({ ...traffic, url, patienceMs: 2000 }, END_S * 1000)] as const;
    });
    await sleep(SLOW_FROM_S * 1000);
    await fetch(`${bankUrl}/latency/${SLOW_MS}`, { method: 'PUT', signal: AbortSignal.timeout(2000) });
    const answers = new Map(await Promise.all(loads));
    return (route, from, to) => {
      const sent = answers.get(route)?.filter(({ atMs }) => atMs >= from * 1000 && atMs < to * 1000) ?? [];
      return sent.filter(({ isOk }) => isOk).length / sent.length;
    };
  } finally {
    stop();
  }
}

function predict(folder: string): Success {
  const lines = readFileSync(path.join(folder, BANK_CLIENT), 'utf8').split('\n');
  const call = `${BANK_CLIENT}:${lines.findIndex((line) => line.includes('fetch(')) + 1}`;
  const { seconds } = JSON.parse(seawall(folder, 'simulate', call, '--format', 'json')) as {
    seconds: { routes: Record<string, { arrived: number; ok: number }> }[];
  };
  return (route, from, to) => {
    const total = (count: 'arrived' | 'ok'): number =>
      seconds
        .slice(from, to)
        .reduce((sum, { routes }) => sum + (routes[`gateway.${route}`]?.[count] ?? 0), 0);
    return total('ok') / total('arrived');
  };
}

/** Prints a table, and gives the measured success of browsing while the bank is slow. */
async function compare(title: string, folder: string): Promise<number> {
  console.log(`${title}: ${END_S} s of load; after ${SLOW_FROM_S} s the bank takes ${SLOW_MS / 1000} s`);
  const predicted = predict(folder);
  const measured = await measure(folder);
  const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
  const rows = Object.entries(PERIODS).flatMap(([period, [from, to]]) =>
    Object.keys(ROUTES).map((route) => [
      `${route}, ${period}`,
      { measured: percent(measured(route, from, to)), predicted: percent(predicted(route, from, to)) },
    ]),
  );
  console.table(Object.fromEntries(rows));
  return measured('GET /events', ...PERIODS['slow bank']);
}

async function demonstrate(folder: string): Promise<void> {
  cpSync(path.join(ROOT, 'examples/gatepass'), folder, {
    recursive: true,
    filter: (source) => path.basename(source) !== 'node_modules',
  });
  symlinkSync(path.join(ROOT, 'node_modules'), path.join(folder, 'node_modules'), 'junction');

  const before = await compare('As written', folder);
  console.log(`$ seawall fix --rule missing-breaker\n${seawall(folder, 'fix', '--rule', 'missing-breaker')}`);
  const after = await compare('After the fix', folder);
  if (!(before < COLLAPSE && after >= GOAL))
    throw new Error(`Browsing was to go from under ${COLLAPSE * 100}% to at least ${GOAL * 100}%.`);
}

const copy = mkdtempSync(path.join(tmpdir(), 'gatepass-'));
demonstrate(copy)
  .catch((error: Error) => {
    console.error(error.message);
    process.exitCode = 1;
  })
  .finally(() => rmSync(copy, { recursive: true }));
