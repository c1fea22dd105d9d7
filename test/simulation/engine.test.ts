import { expect, test } from 'vitest';
import { meanOver, summarizeRoute } from '../../simulation/results';
import { simulate } from '../../simulation/simulate';
import { booking, BREAKER, SETTLED } from './booking';

function run(options: Parameters<typeof booking>[0], change?: (scenario: any) => void) {
  const scenario = booking(options);
  change?.(scenario);
  const results = simulate(scenario);
  const checkout = summarizeRoute(results, 'booking.checkout', SETTLED);
  return {
    results,
    checkout,
    browse: summarizeRoute(results, 'booking.browse', SETTLED),
    callsPerCheckout: summarizeRoute(results, 'payments.charge', SETTLED).arrived / checkout.arrived,
    busy: meanOver(results.services.get('booking')!.busy, SETTLED),
    states: results.events.map(({ state }) => state),
  };
}

test('a seed gives the same run each time, and another seed another', () => {
  expect(run({ seed: 7 }).results).toEqual(run({ seed: 7 }).results);
  expect(run({ seed: 8 }).results).not.toEqual(run({ seed: 7 }).results);
});

test('a fallback is degraded, never a success', () => {
  expect(run({ call: { fallback: true }, fault: { down: true } }).checkout).toMatchObject({
    ok: 0,
    degraded: 1,
  });
});

test('retries are capped, back off and multiply', () => {
  const retry = { attempts: 3, backoffMs: 100 };
  const once = run({ call: { retry }, fault: { down: true } });
  expect(once.callsPerCheckout).toBeCloseTo(3, 1);
  expect(once.checkout.p99Ms).toBeCloseTo(100 + 200);
  expect(
    run({ call: { retry, outerRetry: { attempts: 2 } }, fault: { down: true } }).callsPerCheckout,
  ).toBeCloseTo(6, 0);
});

test('a 4xx is not retried, and opens only a breaker that counts it', () => {
  const fault = { status: 402 };
  expect(run({ call: { retry: { attempts: 3 }, breaker: BREAKER }, fault })).toMatchObject({
    callsPerCheckout: 1,
    states: [],
  });
  expect(run({ call: { breaker: { countsClientErrors: true } }, fault }).states).toContain('open');
});

test('a breaker that ignores 5xx stays closed', () => {
  expect(run({ call: { breaker: { ignoresServerErrors: true } }, fault: { status: 500 } }).states).toEqual(
    [],
  );
});

test('a deadline ends the retries', () => {
  const call = { timeoutMs: 300, retry: { attempts: 9 }, deadlineMs: 500 };
  const { checkout, callsPerCheckout } = run({ call, fault: { hang: true } });
  expect(checkout.p99Ms).toBeCloseTo(500);
  expect(callsPerCheckout).toBeCloseTo(2, 1);
});

test('a fan-out makes its calls at the same time', () => {
  const { checkout, callsPerCheckout } = run({ call: { fanOut: 5 } });
  expect(callsPerCheckout).toBe(5);
  expect(checkout.p99Ms).toBeCloseTo(200);
});

test('a slot that is released before the call is not held by a slow dependency', () => {
  const { browse } = run({ fault: { workMs: 4000 } }, (scenario) => {
    scenario.services.booking.routes.checkout.releasesSlotBeforeCalls = true;
  });
  expect(browse.ok).toBe(1);
});

test('each instance has its own slots and its own breaker', () => {
  const service = { instances: 2 };
  expect(run({ service, fault: { workMs: 6000 } }).busy).toBeCloseTo(40, 0);
  const { events } = run({ service, call: { breaker: BREAKER }, fault: { down: true } }).results;
  expect(new Set(events.map(({ instance }) => instance))).toEqual(new Set([1, 2]));
});

test('breakers with one id open together', () => {
  const browseOk = (id: string) =>
    run({ call: { breaker: { id: 'one', threshold: 0.2 } }, fault: { down: true } }, ({ services }) => {
      services.search = { routes: { find: { workMs: 5 } } };
      services.booking.routes.browse.calls = [{ to: 'search.find', breaker: { id, threshold: 0.2 } }];
    }).browse.ok;
  expect(browseOk('other')).toBe(1);
  expect(browseOk('one')).toBeLessThan(0.3);
});

test('a job has no patience, so its backlog grows and it is done late', () => {
  const { results, checkout } = run(
    { fault: { workMs: 4000 } },
    ({ traffic }) => delete traffic[0].patienceMs,
  );
  expect(results.services.get('booking')!.queued[39]).toBeGreaterThan(250);
  expect(checkout.ok).toBe(1);
});

test('a long queue of instant rejections does not overflow the stack', () => {
  const call = { timeoutMs: 400, breaker: BREAKER, bulkhead: { limit: 1, queue: 1e6 } };
  const { states } = run({ call, fault: { hang: true }, service: { workers: undefined } }, (scenario) => {
    scenario.durationMs = 16_000;
    scenario.traffic[0].perSecond = 3000;
  });
  expect(states).toContain('open');
});
