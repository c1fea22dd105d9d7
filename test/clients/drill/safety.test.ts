import { existsSync } from 'node:fs';
import http from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { freePorts } from '../../../scripts/gatepass';
import { listening, sending, service, standIn } from './support';

/** It resends for ever, ignores SIGTERM, and leaves a daemon behind: all that could deliver a held write. */
const STUBBORN = `import { spawn } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import express from 'express';
process.on('SIGTERM', () => {});
const daemon = spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], { detached: true, stdio: 'ignore' });
appendFileSync('pids', \`\${process.pid} \${daemon.pid}\`);
let count = 0;
const app = express();
app.post('/pay', async (request, response) => {
  const body = String(++count);
  for (;;) {
    try {
      await (await fetch(process.env.BANK_URL, { method: 'POST', body, signal: AbortSignal.timeout(300) })).text();
      return response.end();
    } catch {
      if (process.env.CRASH) process.exit(7);
      appendFileSync('held', \`\${body} \`);
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }
});
app.get('/menu', (request, response) => response.end());
if (!process.env.DEAF) app.listen(Number(process.env.PORT ?? 0), '127.0.0.1');
else setInterval(() => {}, 1000);`;

const START = ['--', 'node', 'app.js'];
const PAY = ['BANK_URL', '--seconds', '2', ...sending('POST /pay 10')];

async function stubborn(env: Record<string, string> = {}, files = {}) {
  const bank = await standIn(0);
  const project = service({ 'app.js': STUBBORN, ...files }, { BANK_URL: bank.url, ...env });
  const leftovers = () => [
    ...project.read('pids').split(' ').map(Number).filter(isAlive),
    ...project.runFolders(),
  ];
  return { ...project, bank, leftovers };
}

function isAlive(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test.each(['hang', 'down'])('%s: no write that was held is ever delivered', async (fault) => {
  const { drill, bank, read, leftovers } = await stubborn();
  await drill(1, ...PAY, '--fault', fault, ...START);
  expect(leftovers()).toEqual([]);
  await sleep(500);
  // The first may have been delivered just before the fault cut off its answer.
  const held = [...new Set(read('held').trim().split(' '))].slice(1);
  expect(held.length).toBeGreaterThan(15);
  expect(bank.bodies.length).toBeGreaterThan(25);
  expect(bank.bodies.filter((body) => held.includes(body))).toEqual([]);
});

test.each([
  ['SIGINT', 2],
  ['SIGKILL', null],
] as const)('%s in the fault leaves nothing behind and delivers nothing', async (signal, status) => {
  const { start, bank, cwd, leftovers } = await stubborn();
  const { child, ended } = start('drill', ...PAY, '--seconds', '30', ...START);
  await expect.poll(() => existsSync(`${cwd}/held`), { timeout: 40_000 }).toBe(true);
  const delivered = bank.bodies.length;
  child.kill(signal);
  expect((await ended).status).toBe(status);
  await expect.poll(leftovers, { timeout: 5000 }).toEqual([]);
  expect(bank.bodies).toHaveLength(delivered);
});

test('a service that the fault crashes has not held', async () => {
  const { drill, leftovers } = await stubborn({ CRASH: '1' });
  expect((await drill(1, ...PAY, ...START)).reasons[0]).toMatch(/exited with status 7, .* into the fault/);
  expect(leftovers()).toEqual([]);
});

test('a service that never listens', async () => {
  const { seawall, leftovers } = await stubborn({ DEAF: '1' });
  expect((await seawall(2, 'drill', ...PAY, '--wait', '3', ...START)).stderr).toMatch(
    /no process of the command listened within 3 s/,
  );
  expect(leftovers()).toEqual([]);
});

test('a service that fails to start shows its output', async () => {
  const { stderr } = await (await stubborn()).seawall(2, 'drill', ...PAY, '--', 'node', 'missing.js');
  expect(stderr).toMatch(/Cannot find module[^]*exited with status 1 before it listened/);
});

test('a dependency that no connection matches proves nothing', async () => {
  const { seawall, bank } = await stubborn();
  const { stderr, stdout } = await seawall(2, 'drill', '127.0.0.1:1', ...PAY.slice(1), ...START);
  expect(stderr).toContain(`no connection matched 127.0.0.1:1. The service called only ${bank.address}`);
  expect(stdout).toBe('');
});

test('a script that sets NODE_OPTIONS proves nothing', async () => {
  const port = await freePorts();
  const scripts = { start: 'NODE_OPTIONS=--max-old-space-size=512 node plain.js' };
  const { seawall } = await stubborn(
    { PORT: String(port) },
    {
      'package.json': JSON.stringify({ type: 'module', scripts }),
      'plain.js':
        "import http from 'node:http'; http.createServer((_, answer) => answer.end()).listen(process.env.PORT, '127.0.0.1');",
    },
  );
  const { stderr } = await seawall(
    2,
    'drill',
    'BANK_URL',
    ...sending(`POST http://127.0.0.1:${port}/pay 10`),
    '--',
    'npm',
    'start',
  );
  expect(stderr).toMatch(/without the preload: a script sets NODE_OPTIONS/);
});

test("nothing is sent to a port that is another program's", async () => {
  let requests = 0;
  const port = await listening(http.createServer((_, response) => response.end(String(++requests))));
  const { stderr } = await (
    await stubborn()
  ).seawall(2, 'drill', 'BANK_URL', ...sending(`POST http://127.0.0.1:${port}/pay 10`), ...START);
  expect(stderr).toMatch(/another copy of the service may be running/);
  expect(requests).toBe(0);
});

test("without --send, it measures the user's own traffic", async () => {
  const port = await freePorts();
  const { start } = await stubborn({ PORT: String(port) });
  const { output, ended } = start('drill', 'BANK_URL', '--seconds', '2', '--format', 'json', ...START);
  await expect.poll(() => output.stderr, { timeout: 30_000 }).toContain(`It listens on port ${port}`);
  for (let count = 0; count < 60; count++, await sleep(100))
    for (const [method, route] of [
      ['POST', 'pay'],
      ['GET', 'menu'],
    ])
      fetch(`http://127.0.0.1:${port}/${route}`, { method, signal: AbortSignal.timeout(2000) }).catch(
        () => {},
      );
  const { status, stdout } = await ended;
  const { routes } = JSON.parse(stdout);
  expect(status).toBe(1);
  expect(routes['POST /pay'].before.ok).toBeGreaterThan(10);
  expect(routes['POST /pay'].during.ok).toBe(0);
  expect(routes['GET /menu'].during.ok).toBe(routes['GET /menu'].during.arrived);
});

test.each([
  [['BANK_URL', ...sending('GET http://shop.invalid/menu 5')], /loopback only/],
  [['BANK_URL', ...sending('GET http://127.0.0.1.shop.invalid/menu 5')], /loopback only/],
  [['BANK_URL', ...sending('GET http://localhost@shop.invalid/menu 5')], /loopback only/],
  [['BANK_URL', ...sending('GET /menu')], /METHOD URL RATE/],
  [['BANK_URL', ...sending('GET /menu 5000')], /limit of 2,000/],
  [['BANK_URL', '--body', '{}'], /after the --send/],
  [['BANK_URL', ...sending('GET /menu 5'), '--header', 'no colon'], /Name: value/],
  [['BANK_URL', '--delay', '100'], /needs --fault slow/],
  [['BANK_URL', '--report', 'no/such/report.html'], /cannot write/],
  [['BANK_ULR'], /did you mean "BANK_URL"/],
])('%j is refused before anything starts', async (args, message) => {
  const { seawall, cwd } = await stubborn();
  expect((await seawall(2, 'drill', ...args, ...START)).stderr).toMatch(message);
  expect(existsSync(`${cwd}/pids`)).toBe(false);
});
