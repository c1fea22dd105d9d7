import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { fixed, WRAP } from '../../fixes/support/fixing';
import { dependency, load, MODULES, settle, times } from './running';

const BREAKER = { window: 20, minimumCalls: 10, threshold: 0.5, openMs: 60_000, jitter: 0.2, probes: 3 };
const SOURCE = "export const run = () => fetch('https://a.example.com');\n";

describe.for(['cockatiel', 'cockatiel4', 'opossum'])('the policy module on %s', (library) => {
  const isOpossum = library === 'opossum';

  async function start(options: object = {}) {
    const server = await dependency();
    const manifest = JSON.stringify({ type: 'module', dependencies: isOpossum ? { opossum: '^9.0.0' } : {} });
    const { root } = fixed({ 'a.ts': SOURCE, 'package.json': manifest }, WRAP, MODULES);
    const module = await load(root, (text) => text.replace("from 'cockatiel'", `from '${library}'`));
    const policy = module.createPolicy({ name: 'stock', timeoutMs: 20_000, breaker: BREAKER, ...options });
    const call = (signal: AbortSignal) => fetch(server.url, { signal });
    const read = (given?: object) => policy.read(call, given);
    const answers = async (status: number, count: number, given?: object) => {
      server.mood = status;
      for (let sent = 0; sent < count; sent++) await settle(read(given));
    };
    return { ...module, server, policy, call, read, answers, metrics: () => policy.metrics()[0] };
  }

  test('opens at exactly half, and not before the minimum', async () => {
    const early = await start();
    await early.answers(500, 9);
    expect(early.metrics()).toMatchObject({ state: 'closed', failureRate: 1 });

    const { answers, metrics } = await start();
    await answers(200, 10);
    await answers(500, 9);
    expect(metrics().state).toBe('closed');
    await answers(500, 1);
    expect(metrics()).toMatchObject({ state: 'open', failureRate: 0.5 });
  });

  test.for([
    [0, 48_000],
    [1, 72_000],
  ])('with a random draw of %d, stays open for %d ms', async ([draw, openMs]) => {
    const random = vi.spyOn(Math, 'random').mockReturnValue(draw!);
    vi.useFakeTimers({ toFake: ['Date'] });
    onTestFinished(() => {
      random.mockRestore();
      vi.useRealTimers();
    });
    const { answers, read } = await start();
    await answers(500, 10);
    expect((await settle(read())).retryAfterMs).toBe(openMs);
  });

  test('probes one call at a time, rejects the others, and closes or reopens', async () => {
    const { server, answers, read, log, metrics } = await start({ breaker: { ...BREAKER, openMs: 50 } });
    await answers(500, 10);
    await sleep(100);
    await answers(500, 1);
    await sleep(100);

    server.mood = 'hang';
    const probe = read();
    await server.holding(1);
    expect(await settle(read())).toMatchObject({ reason: 'breaker-open' });
    expect(metrics().rejects['half-open']).toBe(1);
    server.release();
    await probe;
    if (!isOpossum) {
      await answers(200, 1);
      expect(metrics().state).toBe('half-open');
      await answers(200, 1);
    }
    await vi.waitUntil(() => metrics().state === 'closed');
    const states = ['open', 'half-open', 'open', 'half-open', 'closed'];
    expect(log()).toEqual(states.map((state) => `Breaker for stock is ${state}`));
  });

  test("a caller's cancellation ends the request and is not counted, but its expired deadline is", async () => {
    const { server, read, metrics } = await start();
    server.mood = 'hang';
    const caller = new AbortController();
    const cancelled = times(10, () => read({ signal: caller.signal }));
    await server.holding(10);
    caller.abort();
    expect((await cancelled)[0].name).toBe('AbortError');
    await server.holding(0);
    expect(metrics()).toMatchObject({ state: 'closed', failureRate: 0 });

    await times(11, () => read({ signal: AbortSignal.timeout(50) }));
    expect(metrics().state).toBe('open');
  });

  test("a bug in the caller's code is thrown as it is, with no count and no fallback", async () => {
    const { policy, metrics } = await start();
    const bug = new TypeError('x is not a function');
    const outcomes = await times(20, () => policy.read(() => Promise.reject(bug), { fallback: () => 1 }));
    expect(new Set(outcomes)).toEqual(new Set([bug]));
    expect(metrics()).toMatchObject({ state: 'closed', fallbacks: 0 });
  });

  test('the body can be read after the deadline', async () => {
    const { read } = await start({ timeoutMs: 1000 });
    const response = await read();
    await sleep(1100);
    expect(await response.json()).toMatchObject({ id: 'a' });
  });

  test('retries a read, and never a write or a decline', async () => {
    const { server, policy, call, answers } = await start({ retries: 2 });
    await answers(500, 1);
    expect(server.requests).toBe(3);
    await policy.write(call);
    await answers(404, 1);
    expect(server.requests).toBe(5);
  });

  test('falls back to the last good value for the same inputs, or else to the default', async () => {
    const { server, read, metrics } = await start();
    const body = async (id: string) =>
      (await read({ lastGood: [id], fallback: () => Response.json('default') })).json();
    await body('first');
    server.mood = 500;
    expect([await body('first'), await body('first'), await body('second')]).toEqual([
      { id: 'a', served: 1 },
      { id: 'a', served: 1 },
      'default',
    ]);
    expect(metrics().fallbacks).toBe(3);
  });

  test('observe-only logs and counts, and rejects nothing', async () => {
    const { server, answers, read, log, metrics } = await start({
      observeOnly: true,
      bulkhead: { limit: 1 },
    });
    await times(3, read);
    await answers(500, 15);
    expect(server.requests).toBe(18);
    expect(log()).toEqual(['Breaker for stock is open']);
    expect(metrics().rejects).toEqual({ closed: 2, open: 8, 'half-open': 0 });
    expect(metrics().latencyMs.p99).toBeGreaterThan(0);
  });

  test('each key has its own breaker, and the set of keys is bounded', async () => {
    const { policy, answers, read, log } = await start();
    await answers(500, 10, { key: 'bad' });
    expect(log()).toEqual(['Breaker for stock "bad" is open']);
    for (let key = 0; key < 120; key++) expect((await read({ key: String(key) })).status).toBe(500);
    expect(policy.metrics()).toHaveLength(100);
  });
});
