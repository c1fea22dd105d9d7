import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import axios from 'axios';
import ts from 'typescript51';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { ADDITIONS, type Addition } from '../../../server/src/fixes/module/additions';
import { render } from '../../../server/src/fixes/module/render';
import { withModule } from '../../fixes/support/module';
import { isRejection, moduleOn } from './policy-forms';
import { dependency, MODULES, settle, times } from './running';

const QUICK = { breaker: { openMs: 200, jitter: 0 } };
const PAST_OPEN_MS = 250;

async function started(library: string, additions: Addition[], options: object = {}) {
  const server = await dependency();
  const module = await moduleOn(library, additions);
  const policy = module.createPolicy({
    name: 'stock',
    timeoutMs: 20_000,
    breaker: { openMs: 60_000 },
    ...options,
  });
  const call = (signal: AbortSignal) => fetch(server.url, { signal });
  const run = (given?: object) => settle(policy.run(call, given));
  const answers = async (status: number, count: number, given?: object) => {
    server.mood = status;
    for (let sent = 0; sent < count; sent++) await run(given);
    await sleep(0);
  };
  const states = () => module.log().map((line: string) => line.replace('Breaker for stock is ', ''));
  return { ...module, server, policy, call, run, answers, states };
}

const LIBRARIES = ['cockatiel', 'cockatiel4', 'opossum'];
const FORMS = LIBRARIES.flatMap((library) => [
  { library, form: 'no addition', additions: [] },
  { library, form: 'every addition', additions: ADDITIONS },
]);

describe.for(FORMS)('the module on $library with $form', ({ library, additions }) => {
  const start = (options?: object) => started(library, additions, options);

  test('opens at exactly half, and not before the minimum', async () => {
    const { answers, states, run, server } = await start();
    await answers(500, 9);
    expect(states()).toEqual([]);
    await answers(404, 10);
    expect(states()).toEqual([]);
    await answers(500, 1);
    expect([states(), isRejection(await run()), server.requests]).toEqual([['Open'], true, 20]);
  });

  test('probes with one call, rejects the others, and closes or reopens', async () => {
    const { server, answers, run, states } = await start({ breaker: { openMs: 600, jitter: 0 } });
    await answers(500, 10);
    await sleep(650);
    await answers(500, 1);
    await sleep(650);
    server.mood = 'hang';
    const probe = run();
    expect(isRejection(await run())).toBe(true);
    await server.holding(1);
    server.release();
    await probe;
    await answers(200, 1);
    expect(states()).toEqual(['Open', 'HalfOpen', 'Open', 'HalfOpen', 'Closed']);
  });

  test('a cancelled probe does not close it, and a stuck one does not wedge it', async () => {
    const { policy, server, answers, states } = await start(QUICK);
    await answers(500, 10);
    await sleep(PAST_OPEN_MS);
    const cancelled = await settle(policy.run(() => fetch(server.url, { signal: AbortSignal.abort() })));
    await sleep(PAST_OPEN_MS);
    expect([cancelled.name, states().at(-1)]).toEqual(['AbortError', 'HalfOpen']);
    void policy.run(() => new Promise(() => {}));
    await sleep(PAST_OPEN_MS);
    await answers(200, 1);
    expect(states().at(-1)).toBe('Closed');
  });

  test('a probe that takes longer than the open time still closes it', async () => {
    const { policy, answers, states } = await start(QUICK);
    await answers(500, 10);
    await sleep(PAST_OPEN_MS);
    const slow = policy.run(() => sleep(2 * PAST_OPEN_MS));
    await sleep(PAST_OPEN_MS);
    void policy.run(() => new Promise(() => {}));
    await slow;
    await vi.waitUntil(() => states().at(-1) === 'Closed');
  });

  test('a cancellation or a bug is thrown as it is, and not counted', async () => {
    const { server, policy, states } = await start();
    const bug = new TypeError("Cannot read properties of undefined (reading 'connection')");
    expect(new Set(await times(20, () => policy.run(() => Promise.reject(bug))))).toEqual(new Set([bug]));
    const signal = AbortSignal.abort();
    const cancelled = await times(20, () => policy.run(() => axios.get(server.url, { signal })));
    expect([cancelled.every(axios.isCancel), states()]).toEqual([true, []]);
  });

  test('healthy data that looks like an error is not counted', async () => {
    const { policy, states } = await start();
    for (const data of [
      { name: 'Connection pool', code: 14 },
      { message: 'timeout' },
      { status: 0 },
      { status: 4 },
      null,
    ])
      expect(await times(20, () => policy.run(() => data))).toContain(data);
    expect(states()).toEqual([]);
  });

  test("gRPC's NOT_FOUND is an answer, so it closes the breaker", async () => {
    const { policy, answers, states } = await start(QUICK);
    await answers(500, 10);
    await sleep(PAST_OPEN_MS);
    await settle(policy.run(() => Promise.reject(Object.assign(new Error(), { code: 5 }))));
    await vi.waitUntil(() => states().at(-1) === 'Closed');
  });

  test("an abort near the deadline counts, by the call's own timeoutMs", async () => {
    const { server, policy, states } = await start();
    server.mood = 'hang';
    const call = () => axios.get(server.url, { signal: AbortSignal.timeout(190) });
    await times(10, () => policy.run(call, { timeoutMs: 200 }));
    await vi.waitUntil(() => states().includes('Open'));
  });

  test('a bulkhead rejects the excess of a burst, holds slots until calls settle, and opens nothing', async () => {
    const { server, policy, run, states } = await start({ bulkhead: { limit: 25 }, timeoutMs: 50 });
    server.mood = 'hang';
    const burst = times(100, () => policy.run(() => fetch(server.url)));
    await server.holding(25);
    await sleep(100);
    const rejected = await run();
    expect(rejected.code ?? rejected.constructor.name).toMatch(/^(BulkheadRejectedError|ESEMLOCKED)$/);
    server.release();
    expect((await burst).filter((each) => each.ok)).toHaveLength(25);
    server.mood = 200;
    expect([(await run({ timeoutMs: 0 })).status, states()]).toEqual([200, []]);
  });

  test('with no breaker, bulkhead or timeout, everything is sent', async () => {
    const { server, run } = await start({ breaker: undefined, timeoutMs: undefined });
    server.mood = 500;
    await times(30, run);
    expect([(await run()).status, server.requests]).toEqual([500, 31]);
  });

  test('the timeout ends a stalled body, and so does the caller', async () => {
    const { server, run } = await start();
    server.mood = 'stall';
    const response = await run({ timeoutMs: 1000 });
    expect((await settle(response.json())).name).toBe('TimeoutError');
    await (await run()).body.cancel();
    await server.holding(0);
  });

  test('run ignores the options of a read', async () => {
    const { server, run } = await start({ retries: 2 });
    const shared = { retries: 2, fallback: () => 'made up', lastGood: [] };
    await (await run(shared)).json();
    server.mood = 500;
    expect([(await run(shared)).status, server.requests]).toEqual([500, 2]);
  });
});

describe.for(LIBRARIES)('an addition on %s', (library) => {
  test.for([
    [0, 48],
    [1, 72],
  ])('503 handler: with a random draw of %d, it says to retry in %d s', async ([draw, seconds]) => {
    const random = vi.spyOn(Math, 'random').mockReturnValue(draw!);
    vi.useFakeTimers({ toFake: ['Date'] });
    onTestFinished(() => {
      random.mockRestore();
      vi.useRealTimers();
    });
    const { answers, run, retryAfterSeconds } = await started(library, ['rejection-handler']);
    await answers(500, 10);
    expect([retryAfterSeconds(await run()), retryAfterSeconds(new Error())]).toEqual([seconds, undefined]);
  });

  test('probes: it closes after three in a row', async () => {
    const { answers, states } = await started(library, ['probes'], {
      breaker: { ...QUICK.breaker, probes: 3 },
    });
    await answers(500, 10);
    await sleep(PAST_OPEN_MS);
    await answers(200, 2);
    await answers(500, 1);
    await sleep(PAST_OPEN_MS);
    await answers(200, 2);
    expect(states()).toEqual(['Open', 'HalfOpen', 'Open', 'HalfOpen']);
    await answers(200, 1);
    expect(states().at(-1)).toBe('Closed');
  });

  test('keys: each has its own breaker, and the latest 100 are kept', async () => {
    const { answers, run, log, allMetrics, hostOf } = await started(library, ['keys', 'hosts', 'metrics']);
    await answers(500, 10, { key: hostOf('https://me:secret@bad.example.com/a?b') });
    expect(log()).toEqual(['Breaker for stock "bad.example.com" is Open']);
    for (let key = 0; key < 120; key++) expect((await run({ key: String(key) })).status).toBe(500);
    expect(allMetrics()).toHaveLength(100);
  });

  test('bypass: a call skips the bulkhead, and not the breaker', async () => {
    const { run, answers } = await started(library, ['bypass'], { bulkhead: { limit: 1 } });
    expect((await times(10, () => run({ bulkhead: false }))).every(({ ok }) => ok)).toBe(true);
    await answers(500, 10, { bulkhead: false });
    expect(isRejection(await run({ bulkhead: false }))).toBe(true);
  });

  test('retries: a failed read is retried inside the breaker, and a 4xx is not', async () => {
    const { server, policy, call, states } = await started(library, ['retries'], { retries: 2 });
    server.mood = 500;
    const answers = await times(4, () => policy.read(call));
    expect([await answers[0].json(), server.requests, states()]).toEqual([
      { error: expect.anything() },
      12,
      [],
    ]);
    server.mood = 404;
    await policy.read(call);
    server.mood = 'hang';
    const timedOut = await settle(policy.read(call, { retries: 1, timeoutMs: 300 }));
    expect([timedOut.name, server.requests]).toEqual(['TimeoutError', 15]);
  });

  test('fallback: it answers a failure or a rejection, and not a 4xx or a bug', async () => {
    const { server, policy, call, answers } = await started(library, ['fallback']);
    const read = (each: unknown = call) =>
      settle(policy.read(each, { fallback: () => 'default', timeoutMs: 1000 }));
    server.mood = 404;
    expect((await read()).status).toBe(404);
    expect(await read(() => JSON.parse('{'))).toBeInstanceOf(SyntaxError);
    for (server.mood of [500, 'reset', 'hang'] as const) expect(await read()).toBe('default');
    await answers(500, 10);
    server.mood = 200;
    expect(await read()).toBe('default');
  });

  test('last good: it answers for the same inputs only, with a copy each time', async () => {
    const { server, policy, call } = await started(library, ['last-good'], { breaker: undefined });
    const ways = {
      fetch: async (id: string) => (await policy.read(call, { lastGood: ['fetch', id] })).json(),
      axios: async (id: string) =>
        (await policy.read(() => axios.get(server.url), { lastGood: ['axios', id] })).data,
      data: (id: string) => policy.read(async () => (await axios.get(server.url)).data, { lastGood: [id] }),
    };
    for (const read of Object.values(ways)) {
      server.mood = 200;
      (await read('first')).id = 'changed';
      await sleep(20);
      server.mood = 500;
      (await read('first')).id = 'changed';
      expect((await read('first')).id).toBe('a');
      expect((await settle(read('second'))).id).toBeUndefined();
      server.mood = 404;
      await settle(read('first'));
      server.mood = 500;
      expect((await settle(read('first'))).id).toBeUndefined();
    }
  });

  test('observe-only and metrics: it logs and counts, and rejects nothing', async () => {
    const options = { observeOnly: true, bulkhead: { limit: 1 } };
    const { server, answers, run, log, allMetrics } = await started(
      library,
      ['observe-only', 'metrics'],
      options,
    );
    await times(3, run);
    await answers(500, 15);
    expect(server.requests).toBe(18);
    expect(log()).toEqual([expect.stringContaining('would reject'), 'Breaker for stock is Open']);
    const [metrics] = allMetrics();
    expect(metrics).toMatchObject({ state: 'open', failureRate: 0.9, rejects: { closed: 2, open: 6 } });
    expect(metrics.latencyMs.p99).toBeGreaterThan(0);
  });
});

test.for([
  ['cockatiel', 'commonjs', 'cjs'],
  ['cockatiel', 'module', 'mjs'],
  ['opossum', 'commonjs', 'cjs'],
  ['opossum', 'module', 'mjs'],
] as const)(
  'on %s as %s it runs in plain Node, and lets the process end',
  async ([engine, dialect, extension]) => {
    const script = `${render({ engine, dialect, additions: ADDITIONS })}
const policy = createPolicy({ name: 'stock', timeoutMs: 600000, breaker: { openMs: 600000, minimumCalls: 1 } });
policy.run(() => ({ status: 500 })).then(({ status }) => console.log(status));`;
    const { root } = withModule({ [`main.${extension}`]: script }, MODULES);
    const printed = await promisify(execFile)(process.execPath, [`${root}/main.${extension}`], {
      timeout: 60_000,
    });
    expect(printed).toEqual({ stdout: '500\n', stderr: 'Breaker for stock is Open\n' });
  },
);

test.for([
  ['cockatiel', 'in Node', { lib: ['lib.es2020.d.ts'], types: ['node'] }],
  [
    'cockatiel',
    "with only an edge runtime's globals",
    { lib: ['lib.es2020.d.ts', 'lib.webworker.d.ts'], types: [] },
  ],
  ['opossum', 'in Node', { lib: ['lib.es2020.d.ts', 'lib.dom.d.ts'], types: ['node'] }],
] as const)(
  'on %s it compiles on TypeScript 5.1 without esModuleInterop, %s',
  ([engine, , { lib, types }]) => {
    const [plain, full] = [[], ADDITIONS].map((additions) =>
      render({ engine, dialect: 'typescript', additions, lacksInterop: engine === 'opossum' }),
    );
    const { root } = withModule({ 'plain.ts': plain!, 'full.ts': full! }, MODULES);
    const program = ts.createProgram([`${root}/plain.ts`, `${root}/full.ts`], {
      lib: [...lib],
      types: [...types],
      typeRoots: [`${root}/node_modules/@types`],
      target: ts.ScriptTarget.ES2020,
      module: ts.ModuleKind.CommonJS,
      strict: true,
      exactOptionalPropertyTypes: true,
      noImplicitReturns: true,
      skipLibCheck: true,
    });
    const errors = ['plain', 'full'].flatMap((name) =>
      program.getSemanticDiagnostics(program.getSourceFile(`${root}/${name}.ts`)),
    );
    expect(errors.map(({ messageText }) => messageText)).toEqual([]);
  },
);
