import { describe, expect, test } from 'vitest';
import { summarizeRoute } from '../../simulation/results';
import { finish } from '../../simulation/simulate';
import type { Cascade } from '../../simulation/study/cascade';
import { compareProtections } from '../../simulation/study/comparison';
import { EXPERIMENTS, runExperiment } from '../../simulation/study/experiments';
import { defaultSlowMs, usualPhases } from '../../simulation/study/outage';
import { verdictOf } from '../../simulation/study/verdict';
import { withEdits } from '../../simulation/study/edits';
import { app, configured, PAY, study } from './study';

/** Each route's success as written, while the dependency is slow. */
function whileSlow(cascade: Cascade) {
  const phases = usualPhases('slow', cascade.scenario.durationMs);
  const choices = { phases, slowMs: defaultSlowMs(cascade), protections: {} };
  const { sides, period } = finish(compareProtections(cascade, choices));
  return (route: string) => summarizeRoute(sides[0].results, `shop.${route}`, period);
}

const restaurant = (hold: string, options = '{ max: 5 }') => `import express from 'express';
import { Pool } from 'pg';
const pool = new Pool(${options});
const app = express();
app.post('/orders', async (request, response) => {
  const client = await pool.connect();
  ${hold}
});
app.get('/menu', async (request, response) => response.json(await pool.query('SELECT 1')));
app.get('/ping', (request, response) => response.end());
`;
const IN_TRANSACTION = `await client.query('BEGIN');\n${PAY}\nawait client.query('COMMIT');\nclient.release();`;
const WORKER = `import { Worker } from 'bullmq';\nnew Worker('mail', async () => { ${PAY} });`;
const DAILY = `async function phoneHome() { ${PAY} }\nsetInterval(phoneHome, 24 * 3600 * 1000);`;

describe('a pool', () => {
  test.each([IN_TRANSACTION, `try { ${PAY} } finally { client.release(); }`])(
    'that is held across the call fails the routes that query it, and no others: %s',
    (hold) => {
      const { cascade, sentence } = study({ 'app.ts': restaurant(hold) });
      expect(sentence).toMatch(
        /the PostgreSQL pool runs out of connections and GET \/menu, which never calls it/,
      );
      const route = whileSlow(cascade);
      expect(route('GET /menu').ok).toBeLessThan(0.8);
      expect(route('GET /ping').ok).toBe(1);
    },
  );

  test('is held through a helper that may also join a transaction', () => {
    const above = `import { Kysely } from 'kysely';\nimport { Pool } from 'pg';
const pool = new Pool({ max: 3 });\ndeclare const db: Kysely<object>;
async function inTransaction(work: (trx: unknown) => Promise<void>, existing?: unknown) {
  if (existing) return await work(existing);
  else return await db.transaction().execute((trx) => work(trx));
}`;
    const { figure } = study({ 'app.ts': app(`await inTransaction(async () => { ${PAY} });`, above) });
    expect(figure('slots')).toMatchObject({ value: 3 });
  });

  test('that was given back first limits nothing', () => {
    const { cascade, sentence } = study({ 'app.ts': restaurant(`client.release();\n${PAY}`) });
    expect(sentence).toContain('No shared limit is known');
    expect(whileSlow(cascade)('GET /menu').ok).toBe(1);
  });

  test("has its library's default, and a premise where its size cannot be read", () => {
    expect(study({ 'app.ts': restaurant(IN_TRANSACTION, '') }).figure('slots')).toMatchObject({
      value: 10,
      origin: 'default',
    });
    expect(
      study({ 'app.ts': restaurant(IN_TRANSACTION, '{ max: Number(process.env.MAX) }') }).sentence,
    ).toMatch(/^If the PostgreSQL pool has 10 connections/);
  });

  test.each([
    ['', 5000],
    [', { timeout: 20_000 }', 20_000],
  ])('is freed when Prisma ends the transaction%s', (options, outerDeadlineMs) => {
    const above = `import { PrismaClient } from '@prisma/client';\nconst prisma = new PrismaClient();`;
    const body = `await prisma.$transaction(async () => { ${PAY} }${options});`;
    expect(study({ 'app.ts': app(body, above) }).call).toMatchObject({ outerDeadlineMs });
  });

  const behindPlatform = (concurrency: number) =>
    study({
      'app.ts': app(
        `await prisma.$transaction(async () => { ${PAY} });`,
        `import { PrismaClient } from '@prisma/client';\nconst prisma = new PrismaClient();`,
      ),
      'service.yaml': `apiVersion: serving.knative.dev/v1\nkind: Service\nspec:\n  template:\n    spec:\n      containerConcurrency: ${concurrency}\n`,
    });

  test("that Prisma frees leaves a smaller platform's slot taken", () => {
    const { call, sentence } = behindPlatform(8);
    expect(call.outerDeadlineMs).toBeUndefined();
    expect(sentence).toContain("Knative's concurrency runs out of slots");
  });

  test('that Prisma frees is no all-clear for a larger platform', () => {
    expect(behindPlatform(80).sentence).toMatch(
      /needs at most .* but Knative's concurrency can still run out/,
    );
  });

  test('is not saved by the generous bulkhead, and the note says so', () => {
    expect(study({ 'app.ts': restaurant(IN_TRANSACTION) }).cascade.notes.join()).toContain(
      'A bulkhead of 100 does not save 5 connections',
    );
  });
});

describe('with no shared limit', () => {
  test('only the calling route fails, until a what-if gives it one', () => {
    const { cascade, sentence } = study({ 'app.ts': app() });
    expect(sentence).toContain('at 15 s, 15 requests wait in shop at a time');
    expect(whileSlow(cascade)('POST /checkouts').ok).toBe(0);
    expect(whileSlow(cascade)('GET /events').ok).toBe(1);
    const { id } = cascade.figures.find(({ isWhatIf }) => isWhatIf)!;
    expect(verdictOf(withEdits(cascade, { [id]: 3 })).sentence).toMatch(
      /^If shop has 3 slots .* GET \/events, which never calls it/,
    );
    expect(verdictOf(withEdits(cascade, { [id]: 0 })).sentence).toBe(sentence);
  });

  test('a call that nobody waits for fails no route', () => {
    const { cascade, sentence } = study({ 'app.ts': app(PAY.replace('await', 'void')) });
    expect(sentence).toContain('does not wait for the answer');
    expect(whileSlow(cascade)('POST /checkouts').ok).toBe(1);
  });

  test("an agent's sockets run out for its own calls alone", () => {
    const above = `import axios from 'axios';\nimport https from 'node:https';
const api = axios.create({ baseURL: 'https://pay.example.com', httpsAgent: new https.Agent({ maxSockets: 2 }) });`;
    const { cascade, sentence } = study({ 'app.ts': app(`await api.get('/a');`, above) });
    expect(sentence).toContain('above 2 s at pay.example.com, its agent runs out of its 2 sockets');
    expect(whileSlow(cascade)('GET /events').ok).toBe(1);
    const { calls } = cascade.scenario.services.shop!.routes['POST /checkouts']!;
    expect(calls).toMatchObject([{ sockets: { limit: 2 } }]);
  });
});

test('the assumed rate is the same whatever the limit is', () => {
  const rates = [
    app(),
    restaurant(IN_TRANSACTION),
    restaurant(IN_TRANSACTION, '{ max: 90 }'),
    WORKER,
  ].flatMap((source) =>
    study({ 'app.ts': source }).cascade.scenario.traffic.map(({ perSecond }) => perSecond),
  );
  expect(new Set(rates)).toEqual(new Set([1]));
});

test('an assumed rate that a healthy worker cannot meet gives its capacity, and no outage', () => {
  const { sentence } = study({ 'app.ts': WORKER.replace('await', '\n// seawall: p50=5s p99=5s\nawait') });
  expect(sentence).toContain('job mail can run at most every 5 s');
});

describe('a timeout that cuts off a late answer', () => {
  const summaryOf = ({ cascade }: { cascade: Cascade }) => {
    const phases = usualPhases('slow', cascade.scenario.durationMs);
    const choices = { phases, slowMs: defaultSlowMs(cascade), protections: cascade.suggested };
    return finish(compareProtections(cascade, choices)).summary;
  };

  test('is shown with a dependency that is too slow for patient callers too', () => {
    const source = `${app()}\nconst server = app.listen(0);\nserver.setTimeout(30_000);`;
    expect(summaryOf(study({ 'app.ts': source }))).toContain(
      'POST /checkouts succeeds 0% of the time either way',
    );
  });

  test('has its price named where nobody stops waiting', () => {
    const source = WORKER.replace(/\}\);$/, '}, { concurrency: 50 });');
    expect(summaryOf(study({ 'app.ts': source }))).toContain('the price of not waiting');
  });

  test.each([{ bulkhead: { limit: 1 } }, { bulkhead: { limit: 1 }, timeoutMs: 10_000 }])(
    'is not blamed for what a bulkhead rejects: %j',
    (protections) => {
      const { cascade } = study({ 'app.ts': app(), 'seawall.json': configured() });
      const phases = usualPhases('healthy', cascade.scenario.durationMs);
      const { summary } = finish(compareProtections(cascade, { phases, slowMs: 15_000, protections }));
      expect(summary).toMatch(/100% of the time as written, and \d\d?% when protected/);
      expect(summary).not.toContain('the price of not waiting');
    },
  );
});

test('a daily timer runs daily, and delays one run', () => {
  const { cascade, sentence } = study({ 'app.ts': DAILY });
  expect(sentence).toMatch(/runs every 24 h, slowness at pay.example.com delays only that run\.$/);
  expect(whileSlow(cascade)(cascade.paths.names[0]!).arrived).toBe(1);
});

test("seawall.json's slots for requests leave a worker's concurrency alone", () => {
  const { figure } = study({
    'app.ts': WORKER,
    'seawall.json': '{ "services": { "shop": { "folder": ".", "slots": 20 } } }',
  });
  expect(figure('slots')).toMatchObject({ value: 1, origin: 'default', canBeSaved: false });
});

test("a platform's concurrency and timeout come from its file", () => {
  const { figure, sentence } = study({
    'app.ts': app(),
    'service.yaml': `apiVersion: serving.knative.dev/v1
kind: Service
spec:
  template:
    spec:
      containerConcurrency: 8
      timeoutSeconds: 10
`,
  });
  expect(figure('slots')).toMatchObject({
    value: 8,
    origin: 'read',
    source: { file: 'service.yaml', line: 6 },
  });
  expect(figure('GET /events: callers wait')).toMatchObject({ value: 10_000, origin: 'read' });
  expect(sentence).toMatch(
    /^If shop has 1 instance .* Knative's concurrency runs out of slots and GET \/events/,
  );
});

test('measured numbers come after configured ones and before assumptions', () => {
  const by = 'traces';
  const routes = { 'POST /checkouts': { requests: 700, perSecond: 7, ownWork: { p50Ms: 3, p99Ms: 9 }, by } };
  const dependencies = {
    'pay.example.com': { calls: 700, successes: 700, perSecond: 7, p50Ms: 80, p99Ms: 300, by },
  };
  const { figure, sentence } = study({
    'app.ts': app(`// seawall: p99=900ms\n${PAY}`),
    'seawall-measurements.json': JSON.stringify({ version: 1, services: { '.': { routes, dependencies } } }),
  });
  expect(figure('POST /checkouts: rate')).toMatchObject({ value: 7, origin: 'measured' });
  expect(figure('POST /checkouts: own work')).toMatchObject({ value: 3, origin: 'measured' });
  expect(figure('POST /charges: p50')).toMatchObject({ value: 80, origin: 'measured' });
  expect(figure('POST /charges: p99')).toMatchObject({ value: 900, origin: 'configured' });
  expect(sentence).toMatch(/^With pay.example.com at 4 s, 28 requests wait/);
});

describe('experiments', () => {
  const refusedOn = (source: string) => {
    const { cascade } = study({ 'app.ts': source });
    const outcomes = EXPERIMENTS.map((each) => ({ id: each.id, ...finish(runExperiment(cascade, each)) }));
    return Object.fromEntries(
      outcomes.flatMap(({ id, doesNotApply, summary }) => (doesNotApply ? [[id, summary]] : [])),
    );
  };

  test.each([app(), restaurant(IN_TRANSACTION)])('all show their lesson on a route', (source) =>
    expect(refusedOn(source)).toEqual({}),
  );

  test('say why they do not apply to a job', () =>
    expect(refusedOn(WORKER)).toEqual({
      'inner-timeout': expect.stringContaining('no caller waits for job mail'),
      'retry-storm': expect.stringContaining('only 1 job at a time'),
    }));

  test('need more traffic than a daily timer has', () =>
    expect(Object.keys(refusedOn(DAILY))).toHaveLength(EXPERIMENTS.length));
});
