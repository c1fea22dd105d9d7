import { peakOver, type Period, summarizeRoute } from '../results';
import { type Call, retryOf, type Scenario } from '../scenario';
import type { Pausable } from '../simulate';
import { routeKey } from '../topology';
import { Bench } from './bench';
import type { Cascade, Protections } from './cascade';
import { caveatOf, type Comparison, runSide, type Side, successOf } from './comparison';
import { formatMs, formatNumber, plural } from './format';
import { settledPeriod, usualPhases } from './outage';
import { USUAL_BREAKER } from './protect';

export interface Experiment {
  id: string;
  title: string;
  plan: (bench: Bench) => Plan;
}

interface Plan {
  /** A label and a scenario each: the trouble first, then its contrast or cure. */
  sides: [[string, Scenario], [string, Scenario]];
  period?: Period;
  /** Every figure in it comes from the two runs. */
  summary: (first: Side, second: Side, period: Period) => string;
}

const FLEET_SIZE = 20;

export const EXPERIMENTS: Experiment[] = [
  {
    id: 'slow-or-down',
    title: 'Slow against down',
    plan: (bench) => ({
      sides: [
        [`Slow (${formatMs(bench.slowMs)})`, bench.variant({}, bench.slow())],
        ['Down', bench.variant({}, bench.fault({ down: true }))],
      ],
      summary: (slow, down, period) =>
        `With no protection, ${bench.watched.name} succeeds ${successOf(slow, bench.watched.key, period)} of the time while ${bench.dependency} is slow, and ${successOf(down, bench.watched.key, period)} while it is down. A call that fails at once holds no slot.`,
    }),
  },
  {
    id: 'declines',
    title: 'Declined cards must not open the breaker',
    plan: (bench) => {
      const declines = bench.fault({ status: 402, share: 0.6 });
      return {
        sides: [
          ['Breaker counts 4xx', bench.withBreaker(declines, { countsClientErrors: true })],
          ['Breaker ignores 4xx', bench.withBreaker(declines)],
        ],
        summary: (counting, ignoring, period) =>
          `${bench.dependency} works, but declines 60% of calls. A breaker that counts those opens ${openings(counting)}, and ${bench.entry.name} succeeds ${bench.success(counting, period)} of the time. One that ignores them opens ${openings(ignoring)}, with ${bench.success(ignoring, period)}.`,
      };
    },
  },
  {
    id: 'inner-timeout',
    title: "An inner timeout longer than the caller's",
    plan: (bench) => {
      const [longMs, shortMs] = [2 * bench.patienceMs, Math.min(bench.timeoutMs, bench.patienceMs / 2)];
      const hang = bench.fault({ hang: true });
      return {
        sides: [
          [`Timeout ${formatMs(longMs)}`, bench.variant({ timeoutMs: longMs }, hang)],
          [`Timeout ${formatMs(shortMs)}`, bench.variant({ timeoutMs: shortMs }, hang)],
        ],
        summary: (long, short, period) =>
          `${bench.dependency} hangs, and an answer is of use for ${formatMs(bench.patienceMs)}. A timeout of ${formatMs(longMs)} holds slots for callers who have left: ${bench.watched.name} succeeds ${successOf(long, bench.watched.key, period)} of the time, against ${successOf(short, bench.watched.key, period)} with ${formatMs(shortMs)}.`,
      };
    },
  },
  { id: 'retry-storm', title: 'A retry storm that outlasts its cause', plan: planRetryStorm },
  {
    id: 'jitter',
    title: `${FLEET_SIZE} instances probing in step`,
    plan: (bench) => {
      const fleet = (jitter: number): Scenario => {
        const scenario = bench.withBreaker(bench.fault({ down: true }), { jitter });
        for (const traffic of scenario.traffic) traffic.perSecond *= FLEET_SIZE / bench.instances;
        for (const [name, service] of Object.entries(scenario.services)) {
          if (name === bench.caller.service) service.instances = FLEET_SIZE;
          else if (service.workers)
            service.workers = Math.ceil((service.workers * FLEET_SIZE) / bench.instances);
        }
        return scenario;
      };
      const peak = ({ results }: Side, period: Period): number =>
        peakOver(results.routes.get(bench.target)?.arrived, period);
      return {
        sides: [
          ['Fixed open time', fleet(0)],
          ['±20% jitter', fleet(0.2)],
        ],
        summary: (fixed, jittered, period) =>
          `${FLEET_SIZE} instances of ${bench.caller.service} open their breakers together. With a fixed open time, up to ${plural(peak(fixed, period), 'probe')} reach ${bench.dependency} in one second; with jitter, up to ${peak(jittered, period)}.`,
      };
    },
  },
  { id: 'shared-breaker', title: 'One breaker for two dependencies', plan: planSharedBreaker },
  {
    id: 'partial',
    title: 'A partial outage that a breaker makes worse',
    plan: (bench) => {
      const errors = bench.fault({ status: 500, share: 0.6 });
      return {
        sides: [
          ['With a breaker', bench.withBreaker(errors)],
          ['Timeout only', bench.variant({ timeoutMs: bench.timeoutMs }, errors)],
        ],
        summary: (broken, plain, period) =>
          `60% of calls to ${bench.dependency} fail fast, as when some shards are down. An open breaker refuses the healthy calls too: ${bench.entry.name} succeeds ${bench.success(broken, period)} of the time with it, and ${bench.success(plain, period)} without.`,
      };
    },
  },
];

export function* runExperiment(cascade: Cascade, experiment: Experiment): Pausable<Comparison> {
  const plan = experiment.plan(new Bench(cascade));
  const first = yield* runSide(...plan.sides[0]);
  const second = yield* runSide(...plan.sides[1]);
  const period = plan.period ?? settledPeriod(first.scenario);
  return { sides: [first, second], period, summary: plan.summary(first, second, period) + caveatOf(cascade) };
}

function planRetryStorm(bench: Bench): Plan {
  const { durationMs } = bench.cascade.scenario;
  const [start, end] = usualPhases('slow', durationMs);
  const faultMs = start.fromMs;
  const blip = bench.slow().map((fault) => ({ ...fault, toMs: start.fromMs + faultMs }));
  const workers = Math.max(1, Math.ceil(bench.dependencyLoad / 0.7));
  // Enough attempts to offer the dependency about twice what it can serve.
  const attempts = Math.min(10, Math.max(3, Math.ceil((2 * workers) / bench.dependencyLoad)));
  const limited = (protections: Protections, extra: Partial<Call>): Scenario => {
    const scenario = bench.variant({ timeoutMs: bench.timeoutMs, ...protections }, blip, extra);
    Object.assign(scenario.services[bench.targetService] ?? {}, { workers, instances: 1, queue: undefined });
    return scenario;
  };
  return {
    sides: [
      [`${attempts} attempts, no backoff`, limited({}, { retry: retryOf({ attempts }) })],
      ['One retry, inside a breaker', limited({ retries: 1, breaker: USUAL_BREAKER }, {})],
    ],
    period: { from: Math.floor(end.fromMs / 1000), to: Math.ceil(durationMs / 1000) },
    summary: (storm, calm, period) => {
      const calls = (side: Side): string =>
        formatNumber(summarizeRoute(side.results, bench.target, period).arrived / (period.to - period.from));
      return `Suppose ${bench.dependency} has ${plural(workers, 'slot')} and is slow for ${formatMs(faultMs)}. ${formatMs(end.fromMs - start.fromMs - faultMs)} after that ends, blind retries send it ${calls(storm)} calls a second and ${bench.entry.name} succeeds ${bench.success(storm, period)} of the time. Inside a breaker: ${calls(calm)} calls and ${bench.success(calm, period)}.`;
    },
  };
}

function planSharedBreaker(bench: Bench): Plan {
  const [service, route] = ['second dependency', 'its caller'];
  const key = routeKey(bench.caller.service, route);
  const twoDependencies = (id: string): Scenario => {
    const scenario = bench.withBreaker(bench.fault({ down: true }), { id: 'first' });
    const calls = [{ to: routeKey(service, 'call'), breaker: { ...USUAL_BREAKER, id } }];
    scenario.services[service] = { routes: { call: { workMs: 50, calls: [] } } };
    Object.assign(scenario.services[bench.caller.service]?.routes ?? {}, { [route]: { workMs: 0, calls } });
    scenario.traffic.push({ to: key, perSecond: bench.callsPerSecond / 3, patienceMs: bench.patienceMs });
    return scenario;
  };
  return {
    sides: [
      ['One shared breaker', twoDependencies('first')],
      ['A breaker each', twoDependencies('second')],
    ],
    summary: (shared, separate, period) =>
      `${bench.dependency} is down, and ${bench.caller.service} also calls a second, healthy dependency. Behind the same breaker those calls succeed ${successOf(shared, key, period)} of the time; behind their own, ${successOf(separate, key, period)}.`,
  };
}

function openings({ results }: Side): string {
  return plural(results.events.filter(({ state }) => state === 'open').length, 'time');
}
