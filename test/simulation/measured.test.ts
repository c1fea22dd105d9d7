import { describe, expect, test } from 'vitest';
import { meanOver, type Results, sum, summarizeRoute } from '../../simulation/results';
import { simulate } from '../../simulation/simulate';
import { booking, BREAKER, SETTLED } from './booking';
import measurements from './fixtures/measured.json';

const FAULTS: Record<string, object | undefined> = {
  healthy: undefined,
  slow4s: { workMs: 4000 },
  slow6s: { workMs: 6000 },
  down: { workMs: 50, down: true },
  declines: { status: 402, share: 0.2 },
  err500: { workMs: 30, status: 500 },
  hang: { hang: true },
};

const BREAKERS: Record<string, object> = {
  reference: BREAKER,
  module: { ...BREAKER, probes: 3, jitter: 0.2 },
  cockatiel3: { ...BREAKER, whileProbing: 'wait' },
  cockatiel4: { ...BREAKER, whileProbing: 'wait' },
  opossum9: { ...BREAKER, windowMs: 10_000, countsUnfinished: true },
};

describe('the engine matches runs measured over real HTTP', () => {
  test.each(measurements.scenarios)('$id', ({ inputs, measured }) => {
    const call = {
      timeoutMs: inputs.timeoutMs ?? undefined,
      breaker: inputs.breaker ? BREAKERS[inputs.breaker] : undefined,
      bulkhead: inputs.bulkhead ? { limit: inputs.bulkhead } : undefined,
    };
    const runs = measurements.assumptions.seeds.map((seed) =>
      simulate(booking({ call, fault: FAULTS[inputs.payments], seed })),
    );
    const mean = (measure: (run: Results) => number) => sum(runs.map(measure)) / runs.length;
    const percent = (route: string, period = SETTLED) =>
      mean((run) => summarizeRoute(run, route, period).ok! * 100);
    const expectNear = (actual: number, [expected]: number[], tolerance: number) =>
      expect(Math.abs(actual - expected!), `${actual} against ${expected}`).toBeLessThanOrEqual(tolerance);

    const points = measured.busy[0] === 20 ? 12 : 4;
    expectNear(percent('booking.browse'), measured.browsePct, points);
    expectNear(percent('booking.checkout'), measured.checkoutPct, points);
    expectNear(percent('booking.browse', { from: 10, to: 20 }), measured.browseFirst10sPct, points);
    const busy = mean((run) => meanOver(run.services.get('booking')!.busy, SETTLED));
    expectNear(busy, measured.busy, measured.busy[0]! * 0.1);
    const calls = mean((run) => summarizeRoute(run, 'payments.charge', SETTLED).arrived);
    expectNear(calls, measured.paymentCalls, Math.max(4, measured.paymentCalls[0]! * 0.05));
    if (measured.openAfterS)
      expectNear(
        mean((run) => run.events[0]!.atMs / 1000 - 10),
        measured.openAfterS,
        0.5,
      );
    else expect(runs.flatMap((run) => run.events)).toEqual([]);
  });
});
