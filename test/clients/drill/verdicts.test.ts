import { expect, test } from 'vitest';
import { startRedis } from '../stores/support/real-servers';
import { expectPredicted, sending, service, shareDuring, standIn } from './support';

const START = ['--', 'node', 'app.js'];

async function shop(routes: string, others: Record<string, string> = {}, env = {}) {
  const tax = await standIn(2);
  const app = `import express from 'express';
const app = express();
const tax = async (ms) => (await fetch(process.env.TAX_URL, { signal: AbortSignal.timeout(ms) })).text();
const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
let busy = 0;
${routes}
app.listen(0, '127.0.0.1');`;
  return service({ 'app.js': app, ...others }, { TAX_URL: tax.url, ...env });
}

const ORDERS = `app.post('/orders', async (request, response) => {
  busy++;
  await tax(1500).finally(() => busy--);
  response.end();
});`;
const BOTH = ['TAX_URL', '--seconds', '3', ...sending('POST /orders 10', 'GET /menu 10'), ...START];

test('a call that is started and forgotten is no excuse, though it ends before the answer', async () => {
  const { drill } = await shop(`${ORDERS}
    app.get('/menu', async (request, response) => {
      tax(1500).catch(() => {});
      await sleep(40);
      response.sendStatus(busy > 5 ? 503 : 200);
    });`);
  expect((await drill(1, ...BOTH)).reasons).toEqual([
    expect.stringContaining('GET /menu does not need TAX_URL'),
  ]);
});

test('a route that sheds load with a 429 has suffered', async () => {
  const { drill } = await shop(
    `${ORDERS} app.get('/menu', (request, response) => response.sendStatus(busy > 5 ? 429 : 200));`,
  );
  expect((await drill(1, ...BOTH)).reasons).toEqual([expect.stringMatching(/GET \/menu .* answered 429 to/)]);
});

test("a route that waits for another's call needs the dependency too", async () => {
  const { drill } = await shop(`let pending;
    function rates() {
      pending ??= tax(400).finally(() => setTimeout(() => (pending = undefined), 200));
      return pending;
    }
    app.post('/orders', async (request, response) => response.send(await rates()));
    app.get('/menu', async (request, response) => response.send(await rates()));`);
  const report = await drill(
    0,
    'TAX_URL',
    '--seconds',
    '3',
    ...sending('POST /orders 40', 'GET /menu 2'),
    ...START,
  );
  expect(report.routes['GET /menu']!.needsDependency).toBe(true);
  expect(shareDuring(report, 'GET /menu')).toBeLessThan(0.5);
});

test('a worker that a late timeout crashes is seen, though the cluster forks it again', async () => {
  const { drill } = await shop("app.get('/menu', (request, response) => { tax(3500); response.end(); });", {
    'cluster.js': `import cluster from 'node:cluster';
      cluster.setupPrimary({ exec: 'app.js' });
      cluster.on('exit', () => cluster.fork()).fork();`,
  });
  const { reasons } = await drill(
    1,
    'TAX_URL',
    '--seconds',
    '2',
    ...sending('GET /menu 5'),
    '--',
    'node',
    'cluster.js',
  );
  expect(reasons).toEqual([expect.stringMatching(/exited with status 1, [34].* s into the fault/)]);
});

test("a retry loop's calls are each held for their own timeout, and its fallback is predicted", async () => {
  const { drill } = await shop(`app.get('/menu', async (request, response) => {
      for (let round = 0; round < 3; round++) {
        try {
          return response.send(await (await fetch(process.env.TAX_URL, { signal: AbortSignal.timeout(300) })).text());
        } catch {
          await sleep(100);
        }
      }
      response.send('flat');
    });`);
  const report = await drill(0, 'TAX_URL', '--seconds', '2', ...sending('GET /menu 10'), ...START);
  expect(report.calls.heldMs!.p50).toBeLessThan(600);
  expect(shareDuring(report, 'GET /menu')).toBeGreaterThan(0.9);
  expectPredicted(report, 'GET /menu');
});

test('a store is found by name where its package leaves connecting to another, and reviewed by its address', async ({
  onTestFinished,
}) => {
  const redis = await startRedis();
  onTestFinished(() => redis.stop());
  const { drill } = await shop(`import { createClient } from 'redis';
    const redis = createClient({ url: 'redis://127.0.0.1:${redis.port}' }).on('error', () => {});
    await redis.connect();
    app.get('/menu', async (request, response) => response.json(await redis.incr('visits')));`);
  for (const name of ['Redis', `127.0.0.1:${redis.port}`]) {
    const report = await drill(
      0,
      name,
      '--fault',
      'slow',
      '--delay',
      '300',
      '--seconds',
      '2',
      ...sending('GET /menu 2'),
      ...START,
    );
    expect(report.addresses).toEqual([`127.0.0.1:${redis.port}`]);
    expect(report.calls.heldMs!.p50).toBeGreaterThan(290);
    expectPredicted(report, 'GET /menu');
  }
});
