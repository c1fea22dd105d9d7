import { describe, expect, test } from 'vitest';
import type { Files } from '../support/project';
import { app, configured, PAY, study } from './study';

describe('numbers', () => {
  test('with none given, the verdict begins with "If" and each is marked as assumed', () => {
    const { sentence, cascade } = study({ 'app.ts': app() });
    expect(sentence).toMatch(/^If POST \/checkouts runs once a second, then .* No shared limit is known/);
    expect(
      cascade.figures.filter(({ kind, origin }) => kind !== 'protection' && origin !== 'assumed'),
    ).toEqual([]);
  });

  test('configured ones make it a fact, and lead to their line', () => {
    const { sentence, figure } = study({ 'app.ts': app(), 'seawall.json': configured() });
    expect(sentence).toMatch(/^Above 1.2 s at pay.example.com, shop runs out of slots/);
    expect(figure('slots')).toMatchObject({
      origin: 'configured',
      source: { file: 'seawall.json', line: 5 },
    });
  });

  test('a configured limit with an assumed rate is still an "If"', () => {
    expect(study({ 'app.ts': app(), 'seawall.json': configured({ routes: {} }) }).sentence).toMatch(
      /^If POST \/checkouts runs/,
    );
  });

  test('a comment wins over seawall.json', () => {
    const { figure } = study({
      'app.ts': app(`// seawall: rate=3/s slots=8 p99=900ms\n${PAY}`),
      'seawall.json': configured(),
    });
    expect(figure('slots')).toMatchObject({ value: 8, origin: 'configured', source: { file: 'app.ts' } });
    expect(figure('POST /checkouts: rate').value).toBe(3);
    expect(figure('POST /charges: p99')).toMatchObject({ value: 900, origin: 'configured' });
    expect(figure('POST /charges: p50').origin).toBe('assumed');
  });

  test('a run is long enough for a dependency that is slow by nature', () => {
    const { cascade } = study({ 'app.ts': app(`// seawall: p99=40s\n${PAY}`) });
    expect(cascade.scenario.durationMs).toBeGreaterThan(300_000);
  });
});

describe('slots', () => {
  const pool = `import { Pool } from 'pg';\nconst pool = new Pool({ max: 7, connectionTimeoutMillis: 10_000 });`;

  test('are a database pool while the call is in a transaction', () => {
    const body = `const client = await pool.connect();\nawait client.query('BEGIN');\n${PAY}\nawait client.query('COMMIT');\nclient.release();`;
    const { figure, cascade, sentence } = study({ 'app.ts': app(body, pool) });
    expect(figure('slots')).toMatchObject({ value: 7, origin: 'read', source: { line: 3 } });
    expect(cascade.services[0]).toMatchObject({ name: 'shop', slotsAre: 'database' });
    expect(sentence).toContain('the PostgreSQL pool runs out of connections');
  });

  test('of a database are not held by a call outside a transaction', () => {
    const { sentence } = study({
      'app.ts': app(PAY, pool),
      'seawall.json': configured({ slotsAre: 'database' }),
    });
    expect(sentence).toMatch(/^However slow .* at most 2 of its 20 slots/);
  });

  test("are a worker's concurrency for a job, which builds a backlog", () => {
    const source = `import { Worker } from 'bullmq';\nnew Worker('emails', async () => { ${PAY} }, { concurrency: 4 });`;
    const { figure, sentence, cascade } = study({ 'app.ts': source });
    expect(figure('slots')).toMatchObject({ value: 4, origin: 'read' });
    expect(sentence).toMatch(/builds a backlog\.$/);
    expect(cascade.scenario.traffic).toMatchObject([{ patienceMs: undefined }]);
  });
});

describe('protections on the path', () => {
  test("an SDK's own timeout and retries", () => {
    const above = `import Stripe from 'stripe';\nconst stripe = new Stripe('key', { timeout: 3000, maxNetworkRetries: 2 });`;
    expect(study({ 'app.ts': app('await stripe.charges.create({});', above) }).call).toMatchObject({
      timeoutMs: 3000,
      retry: { attempts: 3 },
    });
  });

  test("cockatiel's bulkhead, breaker and timeout, which the page then starts from", () => {
    const above = `import { bulkhead, circuitBreaker, ConsecutiveBreaker, handleAll, timeout, TimeoutStrategy, wrap } from 'cockatiel';
const policy = wrap(bulkhead(6), circuitBreaker(handleAll, { halfOpenAfter: 7000, breaker: new ConsecutiveBreaker(5) }), timeout(800, TimeoutStrategy.Aggressive));`;
    const body = `await policy.execute(({ signal }) => fetch('https://pay.example.com', { signal }));`;
    const { call, cascade, sentence } = study({ 'app.ts': app(body, above), 'seawall.json': configured() });
    const breaker = { window: 5, minimumCalls: 5, threshold: 1, openMs: 7000 };
    expect(call).toMatchObject({ bulkhead: { limit: 6 }, breaker: { ...breaker, whileProbing: 'wait' } });
    expect(cascade.suggested).toMatchObject({ timeoutMs: 800, bulkhead: { limit: 6 }, breaker });
    expect(sentence).toContain('at most 8 of its 20 slots');
  });

  test('a retry around the call, and a fan-out over a list of unknown size', () => {
    const body = `await Promise.all(request.body.map((item) => retry(async () => { ${PAY} }, { retries: 3 })));`;
    const { call, sentence } = study({
      'app.ts': app(body, `import retry from 'p-retry';`),
      'seawall.json': configured(),
    });
    expect(call).toMatchObject({ outerRetry: { attempts: 4 }, fanOut: 5 });
    expect(sentence).toMatch(/^If POST \/checkouts makes 5 calls at once/);
  });

  test('a timeout that cannot be read is a premise, not a missing timeout', () => {
    const source = app(
      `await fetch('https://pay.example.com', options());`,
      `import { options } from 'elsewhere';`,
    );
    expect(study({ 'app.ts': source, 'seawall.json': configured() }).sentence).toMatch(
      /^If its timeout, which could not be read/,
    );
  });
});

describe('calls share a breaker', () => {
  const breaker = `import { circuitBreaker, ConsecutiveBreaker, handleAll } from 'cockatiel';
export const policy = circuitBreaker(handleAll, { halfOpenAfter: 7000, breaker: new ConsecutiveBreaker(5) });`;
  /** Each to a described dependency of its own, so that all are in the scenario. */
  const callsThrough = (...runners: [string, string?][]) =>
    runners
      .map(
        ([run, options = ''], index) =>
          `await ${run}(() =>\n// seawall: p99=200ms\nfetch('https://host${index}.example.com'), ${options});`,
      )
      .join('\n');
  const breakersOf = (files: Files) => {
    const { cascade, root } = study(files);
    expect(JSON.stringify(cascade.scenario)).not.toContain(root);
    const { calls } = cascade.scenario.services.shop!.routes['POST /checkouts']!;
    expect(calls).toHaveLength(3);
    return calls.map((call) => call.breaker!.id);
  };

  test('under one policy, and not under its copy in another folder', () => {
    const [first, again, copy] = breakersOf({
      'a/policy.ts': breaker,
      'b/policy.ts': breaker,
      'app.ts': app(
        callsThrough(['a.execute'], ['a.execute'], ['b.execute']),
        `import { policy as a } from './a/policy';\nimport { policy as b } from './b/policy';`,
      ),
    });
    expect(again).toBe(first);
    expect(copy).not.toBe(first);
  });

  test('under one key, and not under another', () => {
    const [first, again, other] = breakersOf({
      'resilience.ts': `/** @seawall-policy */
export function createPolicy(options: object) { return make(options); }
export const pay = createPolicy({ name: 'pay', timeoutMs: 500, breaker: {} });`,
      'app.ts': app(
        callsThrough(
          ['pay.read', `{ key: 'eu' }`],
          ['pay.read', `{ key: 'eu' }`],
          ['pay.read', `{ key: 'us' }`],
        ),
        `import { pay } from './resilience';`,
      ),
    });
    expect(again).toBe(first);
    expect(other).not.toBe(first);
  });
});

describe('paths', () => {
  const twoWays = `${app('await pay();', `async function pay() { ${PAY} }`)}app.post('/renewals', () => pay());`;

  test('the user picks one of several, and the other is no bystander', () => {
    const { cascade } = study({ 'app.ts': twoWays }, { entry: 'POST /renewals' });
    expect(cascade.paths.names.toSorted()).toEqual(['POST /checkouts', 'POST /renewals']);
    expect(cascade.steps.map(({ name }) => name)).toEqual(['POST /renewals', 'pay', 'fetch']);
    expect(Object.keys(cascade.scenario.services.shop!.routes)).toEqual(['POST /renewals', 'GET /events']);
  });

  test.each([0, 1])(
    "call %i of a wrapper that sends in two ways is not counted again at the wrapper's caller",
    (index) => {
      const get = (host: string, init: string) =>
        `await get('https://${host}.example.com', request.body.raw, ${init});`;
      const { cascade } = study(
        {
          'seawall.json': '{ "dependencies": { "pay": { "hosts": ["pay.example.com"], "p99Ms": 200 } } }',
          'get.ts': `export const get = (url: string, raw: boolean, init: RequestInit) =>
  raw ? fetch(url, { ...init, redirect: 'manual' }) : fetch(url, init);`,
          'app.ts': app(
            get('pay', '{}') + get('mail', '{ signal: AbortSignal.timeout(900) }'),
            `import { get } from './get';`,
          ),
        },
        { file: 'get.ts', index },
      );
      expect(cascade.scenario.services.shop!.routes['POST /checkouts']!.calls).toHaveLength(1);
    },
  );

  test('with no entry point, one is assumed and the page says so', () => {
    const { cascade, sentence } = study({ 'app.ts': `export async function pay() { ${PAY} }` });
    expect(cascade.premises).toContain('a request reaches this call (no entry point was found)');
    expect(sentence).toMatch(/^If /);
  });

  const service = (path: string, url: string) =>
    `import express from 'express';\nexpress().get('${path}', async (request) => { await fetch(\`${url}\`); });`;
  const monorepo = (back: string, backRate = 10) => ({
    'front/app.ts': service('/users/:id', 'http://back/v1/users/${request.params.id}'),
    'back/app.ts': service('/users/:user', back),
    'seawall.json': JSON.stringify({
      dependencies: { front: { service: 'front' }, back: { service: 'back' } },
      services: {
        front: { folder: 'front', slots: 30, routes: { 'GET /users/:id': { perSecond: 10, workMs: 0 } } },
        back: { folder: 'back', routes: { 'GET /users/:user': { perSecond: backRate } } },
      },
    }),
  });

  test('run through the services of a monorepo, up to the one with a limit', () => {
    const { cascade, sentence } = study(monorepo('https://crm.example.com/x', 14), { file: 'back/app.ts' });
    expect(Object.keys(cascade.scenario.services)).toEqual(['front', 'back', 'crm.example.com']);
    expect(cascade.scenario.traffic).toContainEqual(
      expect.objectContaining({ to: 'back.GET /users/:user', perSecond: 4 }),
    );
    expect(sentence).toMatch(/^Above 3 s at crm.example.com, front runs out of slots/);
  });

  test.each(['front/app.ts', 'back/app.ts'])('end where two services call each other, from %s', (file) => {
    expect(study(monorepo('http://front/users/1'), { file }).cascade.calls).toHaveLength(1);
  });
});
