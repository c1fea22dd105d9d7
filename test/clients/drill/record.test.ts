import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { ROOT, sending, service, standIn, TSX } from './support';

const STORED = 'seawall-measurements.json';

/** Every call has the same route, method and path, so only its source line can tell which dependency it is. */
const CALLS = `import axios from 'axios';
import got from 'got';
import OpenAI from 'openai';
import Stripe from 'stripe';
import http from 'node:http';

interface Unused {
  /** Compiling drops these lines, so that a line number is right only through the source map. */
  field: string;
}

const port = Number(process.env.STRIPE_PORT);
const stripe = new Stripe('sk_test_fake', { host: '127.0.0.1', port, protocol: 'http' });
const openai = new OpenAI({ apiKey: 'fake', baseURL: process.env.MODEL_URL });

export const viaAxios = () => axios.get(process.env.TAX_URL!);
export const viaFetch = async () => (await fetch(process.env.STOCK_URL!)).text();
export const viaStripe = () => stripe.customers.retrieve('cus_1');
export const viaOpenAi = () => openai.chat.completions.create({ model: 'm', messages: [] });
export const viaGot = () => got.get(process.env.RATES_URL!);
export const viaNode = () => new Promise((done) => http.get(process.env.MAIL_URL!, (answer) => answer.resume().on('end', done)));
`;

const APP = `import express from 'express';
import * as calls from './calls.js';

const app = express();
app.post('/orders/:id', express.json(), async (_request, response) => {
  await Promise.all([calls.viaAxios(), calls.viaFetch(), calls.viaStripe()]);
  await calls.viaOpenAi();
  await calls.viaGot();
  await calls.viaNode();
  response.json({});
});
app.get('/menu', (_request, response) => void response.json([]));
export const server = app.listen(Number(process.env.PORT ?? 0), '127.0.0.1');
`;

async function shop(files: Record<string, string> = {}) {
  const [tax, stock, stripe, model, rates, mail] = await Promise.all([10, 60, 10, 10, 10, 10].map(standIn));
  const env = {
    TAX_URL: tax!.url,
    STOCK_URL: stock!.url,
    STRIPE_PORT: String(stripe!.port),
    MODEL_URL: model!.url,
    RATES_URL: rates!.url,
    MAIL_URL: mail!.url,
  };
  const project = service({ 'src/calls.ts': CALLS, 'src/app.ts': APP, ...files }, env);
  const expectMeasured = async (stdout: string, least: number) => {
    expect(stdout).not.toMatch(/No source line|did not know|Ambiguous/);
    const { dependencies } = JSON.parse((await project.seawall(0, 'calls', '--format', 'json')).stdout);
    expect(dependencies).toHaveLength(6);
    for (const { name, measured, calls } of dependencies) {
      expect(measured?.calls, name).toBeGreaterThanOrEqual(least);
      expect(calls[0].measured, name).toMatchObject({ by: 'recording', calls: measured.calls });
    }
    expect(dependencies.find(({ name }: any) => name === 'STOCK_URL').measured.p50Ms).toBeGreaterThan(55);
    expect(stdout).toContain(`STOCK_URL, at ${stock!.address}`);
    expect(stdout).toContain(`RATES_URL, at ${rates!.address}`);
  };
  return { ...project, expectMeasured };
}

const TRAFFIC = [
  '--seconds',
  '2',
  ...sending('POST /orders/71?coupon=secret-query 10'),
  '--header',
  'authorization: secret-header',
  '--body',
  '{"card":"secret-body"}',
  ...sending('GET /menu 20'),
];

test('through tsx, each call is tied to its line and each request to its route, and nothing private is kept', async () => {
  const { seawall, read, expectMeasured, runFolders } = await shop();
  const { stdout, stderr } = await seawall(0, 'record', ...TRAFFIC, '--', ...TSX, 'src/app.ts');
  await expectMeasured(stdout, 20);
  const { routes } = JSON.parse(read(STORED)).services['.'];
  expect(Object.keys(routes)).toEqual(['GET /menu', 'POST /orders/:id']);
  expect(routes['GET /menu'].requests).toBeGreaterThanOrEqual(40);
  expect(routes['POST /orders/:id'].ownWork.p50Ms).toBeLessThan(55);
  expect(read(STORED) + stdout).not.toMatch(/secret|cus_1|orders\/71/);
  expect(stderr).toContain('will reach its usual dependencies');
  expect(runFolders()).toEqual([]);
});

test('through ts-node', async () => {
  const tsconfig = {
    compilerOptions: { module: 'nodenext', target: 'es2022', rootDir: '.' },
    'ts-node': { transpileOnly: true },
  };
  const { seawall, expectMeasured } = await shop({ 'tsconfig.json': JSON.stringify(tsconfig) });
  const { stdout } = await seawall(
    0,
    'record',
    ...TRAFFIC,
    '--',
    'node',
    '--loader',
    'ts-node/esm',
    'src/app.ts',
  );
  await expectMeasured(stdout, 20);
});

test('in a bundle with a source map, in cluster workers, below a child with an environment of its own', async () => {
  const { seawall, expectMeasured, cwd } = await shop({
    'src/cluster.ts': `import cluster from 'node:cluster';
      if (cluster.isPrimary) [1, 2].forEach(() => cluster.fork());
      else void import('./app.js');`,
    'launch.js': `import { spawn } from 'node:child_process';
      const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => /_URL$|STRIPE_PORT/.test(name)));
      spawn(process.execPath, ['dist/main.cjs'], { env, stdio: 'inherit' });`,
  });
  buildSync({
    absWorkingDir: cwd,
    entryPoints: ['src/cluster.ts'],
    outfile: 'dist/main.cjs',
    bundle: true,
    minify: true,
    sourcemap: true,
    platform: 'node',
    logLevel: 'error',
  });
  const { stdout } = await seawall(0, 'record', ...TRAFFIC, '--', 'node', 'launch.js');
  await expectMeasured(stdout, 20);
});

test("under a test runner, whose own requests are the service's traffic and none of its calls", async () => {
  const { seawall, expectMeasured, read } = await shop({
    'src/app.test.ts': `import { once } from 'node:events';
      import { expect, test } from 'vitest';
      import { server } from './app.js';
      test('orders', async () => {
        if (!server.listening) await once(server, 'listening');
        for (const id of [1, 2, 3, 4, 5])
          expect((await fetch(\`http://127.0.0.1:\${server.address().port}/orders/\${id}\`, { method: 'POST' })).status).toBe(200);
      }, 30_000);`,
  });
  const { stdout } = await seawall(
    0,
    'record',
    '--',
    'node',
    path.join(ROOT, 'test/clients/node_modules/vitest/vitest.mjs'),
    'run',
  );
  await expectMeasured(stdout, 5);
  expect(JSON.parse(read(STORED)).services['.'].unmatchedHosts).toEqual({});
});

test('calls that the review did not know are listed with the line that declares each, and that line works', async () => {
  const [known, hidden] = [await standIn(), await standIn()];
  const { seawall, cwd } = service(
    {
      'app.js': `import express from 'express';
import { Metrics } from 'acme-metrics';
const metrics = new Metrics();
const app = express();
app.get('/menu', async (request, response) => {
  metrics.count('menu');
  await (await fetch(process.env.MENU_URL)).text();
  response.end();
});
app.listen(0, '127.0.0.1');`,
    },
    { MENU_URL: known.url, HIDDEN: hidden.url },
  );
  mkdirSync(`${cwd}/node_modules/acme-metrics`, { recursive: true });
  writeFileSync(
    `${cwd}/node_modules/acme-metrics/index.js`,
    'exports.Metrics = class { count() { setTimeout(() => fetch(process.env.HIDDEN).then((answer) => answer.text()), 1); } };',
  );
  const record = async () =>
    (await seawall(0, 'record', '--seconds', '2', ...sending('GET /menu 10'), '--', 'node', 'app.js')).stdout;

  const first = await record();
  expect(first).toMatch(
    new RegExp(`app.js:6: \\d+ calls to ${hidden.address}, through acme-metrics, from GET /menu`),
  );
  expect(first).toContain(`MENU_URL, at ${known.address}:`);
  const line = /add to "clients" in seawall.json: (.*)/.exec(first)![1]!;
  expect(JSON.parse(line)).toMatchObject({ module: 'acme-metrics', calls: ['Metrics.count'] });
  writeFileSync(`${cwd}/seawall.json`, `{ "clients": [${line}] }`);
  expect(await record()).not.toContain('did not know');
});

const SMALL = `import express from 'express';
const app = express();
app.get('/menu', (request, response) => response.end());
const server = app.listen(0, '127.0.0.1', () => console.log('port', server.address().port));`;

test('traffic that the service turns away is pointed out', async () => {
  const { seawall } = service({ 'app.js': SMALL });
  const { stderr } = await seawall(
    0,
    'record',
    '--seconds',
    '1',
    ...sending('GET /menu 5', 'GET /meun 5'),
    '--',
    'node',
    'app.js',
  );
  expect(stderr.match(/GET .* got .*?,/g)).toEqual(['GET /meun got only 404,']);
});

test('Ctrl-C ends a recording and keeps what was seen', async () => {
  const { start, read, runFolders } = service({ 'app.js': SMALL });
  const { child, output, ended } = start('record', '--', 'node', 'app.js');
  await expect.poll(() => output.stdout, { timeout: 30_000 }).toMatch(/port \d+/);
  for (let count = 0; count < 3; count++)
    await (await fetch(`http://127.0.0.1:${/port (\d+)/.exec(output.stdout)![1]}/menu`)).text();
  child.kill('SIGINT');
  expect((await ended).status).toBe(0);
  expect(JSON.parse(read(STORED)).services['.'].routes['GET /menu'].requests).toBe(3);
  expect(runFolders()).toEqual([]);
});

test.each([
  [['node', '-e', '0'], /served no request and made no outbound call/],
  [['node', '-e', 'process.exit(3)'], /exited with status 3/],
  [['true'], /no Node process of the command loaded the preload/],
  [['npm start'], /no such command; for a shell's line/],
])('%j records nothing, and says why', async (command, message) => {
  const { seawall, cwd } = service({ 'app.js': SMALL });
  expect((await seawall(2, 'record', '--', ...command)).stderr).toMatch(message);
  expect(existsSync(`${cwd}/${STORED}`)).toBe(false);
});

test("a timer's calls while the service stands idle do not swell its rate", async () => {
  const flags = await standIn(0);
  const app = `${SMALL}
    setInterval(async () => (await fetch(process.env.FLAGS_URL)).text(), 200);
    setTimeout(async () => {
      for (let count = 0; count < 20; count++, await new Promise((done) => setTimeout(done, 100)))
        await (await fetch('http://127.0.0.1:' + server.address().port + '/menu')).text();
      process.exit();
    }, 3000);`;
  const { seawall, read } = service({ 'app.js': app }, { FLAGS_URL: flags.url });
  await seawall(0, 'record', '--', 'node', 'app.js');
  expect(JSON.parse(read(STORED)).services['.'].dependencies.FLAGS_URL.perSecond).toBeCloseTo(5, -0.4);
});
