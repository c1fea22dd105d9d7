import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { fixable } from '../../fixes/support/fixing';
import { dependency, load, MODULES, settle, times } from './running';

const URL = '`${process.env.SHOP_URL}/items`';

/** The same code as it was and with a fix, and the dependency that both call. */
async function beforeAndAfter(code: string, title: string) {
  const server = await dependency();
  vi.stubEnv('SHOP_URL', server.url);
  const [was, is] = [fixable({ 'a.ts': code }, MODULES), fixable({ 'a.ts': code }, MODULES)];
  is.apply(title);
  const before = await load(was.root);
  const after = await load(is.root);
  /** How many of some calls, made one after another, reach the dependency. */
  const sent = async (count: number, call: () => Promise<unknown>) => {
    const start = server.requests;
    for (let made = 0; made < count; made++) await settle(call());
    return server.requests - start;
  };
  return { server, before, after, sent };
}

const axiosFor = (send: string) => (send.includes('axios') ? "import axios from 'axios';\n" : '');
const FETCH = `fetch(${URL})`;
const AXIOS = `axios.get(${URL})`;

/** A breaker that opens after five failures, or after one and only for a moment. */
const LIBRARIES = {
  cockatiel: (send: string, isHasty = false) => ({
    head: `${axiosFor(send)}import { circuitBreaker, ConsecutiveBreaker, handleAll } from 'cockatiel';`,
    make: `const breaker = circuitBreaker(handleAll, { halfOpenAfter: ${isHasty ? 1 : 20000}, breaker: new ConsecutiveBreaker(${isHasty ? 1 : 5}) });`,
    run: `breaker.execute(() => ${send})`,
  }),
  opossum: (send: string, isHasty = false) => ({
    head: `${axiosFor(send)}import CircuitBreaker from 'opossum';`,
    make: `const breaker = new CircuitBreaker(() => ${send}, { resetTimeout: ${isHasty ? '1' : '20000, volumeThreshold: 5'} });`,
    run: 'breaker.fire()',
  }),
};
type Parts = ReturnType<typeof LIBRARIES.cockatiel>;
const shared = ({ head, make, run }: Parts) =>
  `${head}\n${make}\nexport const run = () => ${run};\nexport { breaker };\n`;
const statuses = async (count: number, call: () => Promise<unknown>) =>
  new Set((await times(count, call)).map(({ status }) => status));

describe.each(Object.entries(LIBRARIES))('a breaker of %s', (library, partsOf) => {
  test('stops counting 4xx, which callers still catch, and opens on 5xx as it did', async () => {
    const { server, before, after, sent } = await beforeAndAfter(shared(partsOf(AXIOS)), 'Stop counting 4xx');
    server.mood = 404;
    for (const { run } of [before, after])
      expect(await settle(run())).toMatchObject({ isAxiosError: true, response: { status: 404 } });
    expect([await sent(7, before.run), await sent(7, after.run)]).toEqual([4, 7]);
    server.mood = 500;
    expect(await sent(20, after.run)).toBeLessThan(10);
  });

  test('gets the usual tuning: one failure does not open it, and many keep it open', async () => {
    const { server, before, after, sent } = await beforeAndAfter(
      shared(partsOf(FETCH, true)),
      'Use the usual',
    );
    const unhurried = (run: () => Promise<unknown>) => () => sleep(20).then(run);
    server.mood = 'reset';
    expect(await sent(15, unhurried(before.run))).toBe(15);
    expect(await sent(15, unhurried(after.run))).toBe(library === 'opossum' ? 10 : 5);
  });

  test('stays open for its time, give or take a fifth, and then recovers', async () => {
    const { server, after, sent } = await beforeAndAfter(shared(partsOf(FETCH)), 'Vary the open time');
    server.mood = 'reset';
    expect(await sent(4, after.run)).toBe(4);
    vi.useFakeTimers({ toFake: ['Date', 'setTimeout'], shouldAdvanceTime: true });
    onTestFinished(() => void vi.useRealTimers());
    expect(await sent(2, after.run)).toBe(1);
    server.mood = 200;
    vi.advanceTimersByTime(15_000);
    expect(await sent(1, after.run)).toBe(0);
    vi.advanceTimersByTime(9100);
    expect(await sent(3, after.run)).toBe(3);
  });

  test('logs that it opens, once, and rejects as it did', async () => {
    const { server, before, after, sent } = await beforeAndAfter(shared(partsOf(FETCH)), 'Log each change');
    server.mood = 'reset';
    expect([await sent(8, before.run), after.log()]).toEqual([5, []]);
    expect([await sent(8, after.run), after.log()]).toEqual([5, [expect.stringContaining('SHOP_URL')]]);
  });

  test('is made once: a healthy burst and 4xx pass as they did, and an outage opens it', async () => {
    const { head, make, run } = partsOf(FETCH);
    const code = `${head}\nexport function run() {\n  ${make}\n  return ${run};\n}\n`;
    const { server, before, after, sent } = await beforeAndAfter(code, 'Make the breaker once');
    for (const mood of [404, 200]) {
      server.mood = mood;
      for (const each of [before, after]) expect(await statuses(15, each.run)).toEqual(new Set([mood]));
    }
    server.mood = 'reset';
    expect(await sent(50, before.run)).toBe(50);
    expect(await sent(50, after.run)).toBeLessThan(40);
  });
});

test('a breaker that counts a returned 5xx still returns it, and ignores 4xx', async () => {
  const code = shared(LIBRARIES.cockatiel(FETCH));
  const { server, before, after, sent } = await beforeAndAfter(code, 'Count a returned 5xx');
  server.mood = 404;
  expect(await sent(8, after.run)).toBe(8);
  server.mood = 500;
  for (const { run } of [before, after]) expect(await (await run()).json()).toHaveProperty('error');
  expect([await sent(8, before.run), await sent(8, after.run)]).toEqual([8, 4]);
});

test('a bulkhead that is made once passes a healthy burst, and caps a hang', async () => {
  const code = `import { bulkhead } from 'cockatiel';\nexport const run = () => bulkhead(100).execute(() => ${FETCH});\n`;
  const { server, before, after } = await beforeAndAfter(code, 'Make the bulkhead once');
  for (const { run } of [before, after]) expect(await statuses(40, run)).toEqual(new Set([200]));
  server.mood = 'hang';
  const held = times(110, after.run);
  await server.holding(100);
  server.release();
  expect((await held).filter((each) => each instanceof Error)).toHaveLength(10);
});

describe('a capped fan-out', () => {
  const ids = Array.from({ length: 20 }, (_, index) => index);
  const code = (join: string) => `import axios from 'axios';
export async function run(ids: number[]) {
  return Promise.${join}(ids.map(async (id, index) => [id, index, (await ${AXIOS}).status]));
}
`;

  test.each(['all', 'allSettled'])('gives Promise.%s the same results and errors, in order', async (join) => {
    const { server, before, after } = await beforeAndAfter(code(join), 'Run at most');
    expect(await after.run(ids)).toEqual(await before.run(ids));
    expect(await after.run([])).toEqual([]);
    server.mood = 500;
    const errorsOf = async (run: typeof before.run) =>
      [await settle(run(ids))].flat().map((each) => (each.reason ?? each).response.status);
    expect(await errorsOf(after.run)).toEqual(await errorsOf(before.run));
    await vi.waitUntil(() => server.requests === 4 * ids.length, 20_000);
  });

  test('has 8 in flight for each caller, and nobody queues behind another', async () => {
    const { server, after } = await beforeAndAfter(code('all'), 'Run at most');
    server.mood = 'hang';
    const runs = Promise.all([after.run(ids), after.run(ids)]);
    await server.holding(16);
    await sleep(100);
    expect(server.requests).toBe(16);
    server.mood = 200;
    server.release();
    expect((await runs).flat()).toHaveLength(40);
  });

  test('does not deadlock where it calls itself', async () => {
    const tree = `export async function run(ids: number[], depth = 1): Promise<unknown[]> {
  return Promise.all(ids.map(async (id) => [id, (await ${FETCH}).status, depth && (await run(ids, depth - 1))]));
}
`;
    const { before, after } = await beforeAndAfter(tree, 'Run at most');
    expect(await after.run(ids.slice(0, 9))).toEqual(await before.run(ids.slice(0, 9)));
  });
});

test.each(
  Object.entries({
    cockatiel: `import { ConstantBackoff, handleAll, retry } from 'cockatiel';
const policy = retry(handleAll, { backoff: new ConstantBackoff(5) });
export const run = () => policy.execute(() => ${AXIOS});`,
    rxjs: `import { defer, firstValueFrom, retry } from 'rxjs';
export const run = () => firstValueFrom(defer(() => ${AXIOS}).pipe(retry()));`,
  }),
)('a capped retry of %s makes three attempts, and throws the error of the last', async (_library, code) => {
  const { server, before, after, sent } = await beforeAndAfter(`${axiosFor(code)}${code}\n`, 'Stop after');
  expect([await sent(1, before.run), await sent(1, after.run)]).toEqual([1, 1]);
  server.mood = 500;
  expect(await settle(after.run())).toMatchObject({ isAxiosError: true, response: { status: 500 } });
  expect(server.requests).toBe(2 + 3);
  const endless = before.run();
  await vi.waitUntil(() => server.requests > 15, 20_000);
  server.mood = 200;
  expect((await endless).status).toBe(200);
});

test('a retry inside the breaker tries as often, and not against the open breaker', async () => {
  const code = `import { circuitBreaker, ConsecutiveBreaker, ConstantBackoff, handleAll, retry, wrap } from 'cockatiel';
const breaker = circuitBreaker(handleAll, { halfOpenAfter: 20000, breaker: new ConsecutiveBreaker(5) });
export const again = retry(handleAll, { maxAttempts: 2, backoff: new ConstantBackoff(1) });
const policy = wrap(again, breaker);
export const run = () => policy.execute(() => ${FETCH});
`;
  const { server, before, after, sent } = await beforeAndAfter(code, 'Move the retry');
  server.mood = 'reset';
  const retriesWhileOpen = [];
  for (const { run, again } of [before, after]) {
    expect(await sent(1, run)).toBe(3);
    await sent(5, run);
    const onRetry = vi.fn();
    again.onRetry(onRetry);
    expect(await settle(run())).toMatchObject({ isBrokenCircuitError: true });
    retriesWhileOpen.push(onRetry.mock.calls.length);
  }
  expect(retriesWhileOpen).toEqual([2, 0]);
});
