import { describe, expect, test } from 'vitest';
import { parseScenario } from '../../simulation/parse-scenario';
import { meanOver, peakOver, summarizeRoute } from '../../simulation/results';
import { finish, simulate } from '../../simulation/simulate';
import { withEdits } from '../../simulation/study/edits';
import { compareProtections, type Side } from '../../simulation/study/comparison';
import { EXPERIMENTS, runExperiment } from '../../simulation/study/experiments';
import { cascadeOfScenario } from '../../simulation/study/from-scenario';
import { usualPhases } from '../../simulation/study/outage';
import { verdictOf } from '../../simulation/study/verdict';
import { booking, BREAKER, SETTLED } from './booking';

const cascade = (options = {}) => cascadeOfScenario(parseScenario(booking(options)));

describe('the verdict', () => {
  test('gives the tipping point and its arithmetic', () => {
    expect(verdictOf(cascade())).toMatchObject({
      sentence:
        'Above 1.2 s at payments, booking runs out of slots and browse, which never calls it, starts to fail.',
      reasoning: 'checkout: 15 a second × 1.2 s held = 18 slots, plus 2 for other routes, out of 20.',
    });
  });

  test.each([
    [{ call: { timeoutMs: 400 } }, 'However slow payments gets, booking needs at most 8 of its 20 slots'],
    [{ call: { bulkhead: { limit: 10 } } }, 'at most 12 of its 20 slots'],
    [{ call: { timeoutMs: 4000, breaker: BREAKER } }, /^Above 1.2 s .* starts to fail\.$/],
    [
      { call: { timeoutMs: 500, retry: { attempts: 3 }, breaker: BREAKER } },
      /^Above 500 ms .* until the breaker opens/,
    ],
    [{ service: { instances: 2 } }, 'Above 2.5 s'],
    [{ service: { workers: 4 } }, 'Even with payments healthy, booking needs 5 slots and has 4'],
    [{ service: { workers: undefined } }, /^If nothing limits/],
  ])('for %j', (options, sentence) => expect(verdictOf(cascade(options)).sentence).toMatch(sentence));

  test.each([{}, { timeoutMs: 700, retry: { attempts: 4 } }, { fanOut: 3 }])(
    'agrees with the engine: %j',
    (call) => {
      const { tippingMs } = verdictOf(cascade({ call }));
      const browsing = (share: number) => {
        const results = simulate(booking({ call, fault: { workMs: tippingMs! * share } }));
        return summarizeRoute(results, 'booking.browse', SETTLED).ok;
      };
      expect(browsing(0.85)).toBe(1);
      expect(browsing(1.4)).toBeLessThan(0.95);
    },
  );

  test('begins with "If" once it rests on an edited number', () => {
    const written = cascade();
    const slots = written.figures.find(({ kind }) => kind === 'slots')!;
    expect(verdictOf(withEdits(written, { [slots.id]: 32 })).sentence).toMatch(
      /^If booking has 32 slots, then above 2 s/,
    );
  });
});

test('the suggested protections keep browsing alive and cost healthy traffic next to nothing', () => {
  const compare = (condition: 'slow' | 'healthy') =>
    finish(
      compareProtections(cascade(), {
        phases: usualPhases(condition, 55_000),
        slowMs: 4000,
        protections: cascade().suggested,
      }),
    );
  expect(compare('slow').summary).toMatch(
    /^browse succeeds [1-3]\d% of the time as written, and 100% when protected/,
  );
  expect(summarizeRoute(compare('healthy').sides[1].results, 'booking.checkout', SETTLED).ok).toBeGreaterThan(
    0.99,
  );
});

describe('each experiment shows its lesson', () => {
  const success = (route: string) => (side: Side, period: typeof SETTLED) =>
    summarizeRoute(side.results, `booking.${route}`, period).ok!;
  const lessons: Record<string, (side: Side, period: typeof SETTLED) => number> = {
    'slow-or-down': success('browse'),
    declines: success('checkout'),
    'inner-timeout': success('browse'),
    'retry-storm': success('checkout'),
    jitter: ({ results }, period) => 1 / peakOver(results.routes.get('payments.charge')!.arrived, period),
    'shared-breaker': success('its caller'),
    partial: ({ results }, period) => meanOver(results.routes.get('booking.checkout')!.ok, period),
  };
  test.each(EXPERIMENTS)('$title', (experiment) => {
    const { sides, period, summary } = finish(runExperiment(cascade(), experiment));
    const [trouble, cure] = sides.map((side) => lessons[experiment.id]!(side, period));
    expect(trouble! * 1.5, summary).toBeLessThan(cure!);
  });
});
