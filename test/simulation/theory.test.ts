import fc from 'fast-check';
import { expect, test } from 'vitest';
import { meanOver, sum, summarizeRoute } from '../../simulation/results';
import { simulate } from '../../simulation/simulate';

const WHOLE = { from: 0, to: 1000 };

function single(service: object, workMs: unknown, perSecond: number) {
  return simulate({
    durationMs: 1_000_000,
    services: { api: { ...service, routes: { get: { workMs } } } },
    traffic: [{ to: 'api.get', perSecond }],
  });
}

test.each([200, { p50: 150, p99: 900 }])(
  "requests inside = rate × time inside (Little's law): %j",
  (workMs) => {
    const results = single({ workers: 8 }, workMs, 32);
    const { busy, queued } = results.services.get('api')!;
    const waits = results.routes.get('api.get')!.waitsMs.flat();
    const expected = (waits.length / 1000) * (sum(waits) / waits.length / 1000);
    expect(meanOver(queued, WHOLE)).toBeGreaterThan(0.5);
    expect((meanOver(busy, WHOLE) + meanOver(queued, WHOLE)) / expected).toBeCloseTo(1, 2);
  },
);

test.each([
  [5, 20],
  [10, 50],
  [3, 5],
])("%i slots with no queue at %i a second lose what Erlang's formula says", (workers, perSecond) => {
  const load = perSecond * 0.2;
  let loss = 1;
  for (let slots = 1; slots <= workers; slots++) loss = (load * loss) / (slots + load * loss);
  const { ok } = summarizeRoute(single({ workers, queue: 0 }, 200, perSecond), 'api.get', WHOLE);
  expect(Math.abs(1 - ok! - loss)).toBeLessThan(0.01);
});

test('a latency has the p50 and p99 that it was given', () => {
  const results = single({}, { p50: 100, p99: 800 }, 50);
  const waits = results.routes
    .get('api.get')!
    .waitsMs.flat()
    .sort((a, b) => a - b);
  expect(waits[waits.length >> 1]! / 100).toBeCloseTo(1, 1);
  expect(summarizeRoute(results, 'api.get', WHOLE).p99Ms! / 800).toBeCloseTo(1, 1);
});

const between = (min: number, max: number) => fc.integer({ min, max });
const some = (fields: Record<string, fc.Arbitrary<unknown>>, ...requiredKeys: string[]) =>
  fc.record(fields, { requiredKeys });
const id = fc.constant('shared');
const retry = some(
  { attempts: between(1, 3), backoffMs: between(0, 200), afterTimeout: fc.boolean() },
  'attempts',
);
const call = (to: string) =>
  some(
    {
      to: fc.constant(to),
      timeoutMs: between(1, 600),
      deadlineMs: between(1, 900),
      retry,
      outerRetry: retry,
      outerDeadlineMs: between(1, 900),
      breaker: some({
        id,
        minimumCalls: between(0, 5),
        openMs: between(0, 900),
        probes: between(1, 3),
        whileProbing: fc.constant('wait'),
      }),
      bulkhead: some({ id: fc.constant(to), limit: between(1, 5), queue: between(0, 5) }, 'limit'),
      fallback: fc.boolean(),
      fanOut: between(1, 3),
    },
    'to',
  );
const service = (calls: fc.Arbitrary<unknown>) =>
  some(
    {
      workers: between(1, 6),
      instances: between(1, 3),
      queue: between(0, 9),
      routes: fc.record({
        run: some({ workMs: between(0, 300), calls, releasesSlotBeforeCalls: fc.boolean() }, 'calls'),
      }),
    },
    'routes',
  );
const fault = some(
  {
    on: fc.constantFrom('a', 'b', 'c'),
    fromMs: between(0, 2000),
    toMs: between(2000, 4000),
    workMs: between(0, 2000),
    status: fc.constantFrom(402, 500),
    down: fc.boolean(),
    hang: fc.boolean(),
    share: fc.constant(0.5),
  },
  'on',
);
const scenarios = fc.record({
  seed: between(0, 1000),
  durationMs: fc.constant(4000),
  services: fc.record({
    a: service(fc.array(fc.oneof(call('b.run'), call('c.run')), { maxLength: 2 })),
    b: service(fc.array(call('c.run'), { maxLength: 1 })),
    c: service(fc.constant([])),
  }),
  traffic: fc.array(
    some(
      { to: fc.constantFrom('a.run', 'b.run'), perSecond: between(0, 30), patienceMs: between(1, 1500) },
      'to',
      'perSecond',
    ),
    { minLength: 1, maxLength: 2 },
  ),
  faults: fc.array(fault, { maxLength: 2 }),
});

test('every request ends exactly once, and no pool exceeds its size', () => {
  fc.assert(
    fc.property(scenarios, (scenario: any) => {
      const results = simulate(scenario);
      const mayHang = scenario.faults.some((fault: any) => fault.hang);
      for (const { arrived, ok, degraded, declined, failed } of results.routes.values()) {
        const ended = arrived.map((_, t) => ok[t]! + degraded[t]! + declined[t]! + failed[t]!);
        if (mayHang) expect(ended.every((count, t) => count <= arrived[t]!)).toBe(true);
        else expect(ended).toEqual(arrived);
      }
      for (const [name, { peakBusy, busy, queued }] of results.services) {
        expect(peakBusy).toBeLessThanOrEqual(scenario.services[name].workers ?? Infinity);
        expect(Math.min(...busy, ...queued)).toBeGreaterThanOrEqual(0);
      }
    }),
    { seed: 5, numRuns: 300 },
  );
});
