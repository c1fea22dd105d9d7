import { meanOver, peakOver, type Period, summarizeRoute } from '../results';
import { type Call, retryOf, type Scenario } from '../scenario';
import type { Pausable } from '../simulate';
import { routeKey } from '../topology';
import { Bench } from './bench';
import type { Cascade, Protections } from './cascade';
import { caveatOf, type Comparison, runSide, type Side, successOf } from './comparison';
import { formatMs, formatNumber, formatRate, plural } from './format';
import { settledPeriod, usualPhases } from './outage';
import { USUAL_BREAKER } from './protect';
import { isRare } from './verdict-without-outage';

export interface Experiment {
  id: string;
  title: string;
  /** Or why the path cannot show it. */
  plan: (bench: Bench) => Plan | string;
}

interface Plan {
  /** A label and a scenario each: the trouble first, then its contrast or cure. */
  sides: [[string, Scenario], [string, Scenario]];
  period?: Period;
  /** What was changed so that the lesson can show. */
  supposing?: string;
  /** The lesson has shown only if the first side has clearly more of this. */
  harm: (side: Side, period: Period) => number;
  /** Every figure in it comes from the two runs. */
  summary: (first: Side, second: Side, period: Period) => string;
}

/** With `doesNotApply`, the summary says why, and the sides are no lesson. */
export type Outcome = Comparison & { doesNotApply?: true };

const FLEET_SIZE = 20;
/** A breaker needs its minimum of calls several times over during the fault. */
const BREAKER_CALLS_PER_SECOND = { least: 2, supposed: 15 };
/** A storm feeds itself only at a dependency that works on several calls at once. */
const STORM_LOAD = { least: 1, supposed: 5 };
const CLEARLY_MORE = 1.15;

export const EXPERIMENTS: Experiment[] = [
  { id: 'slow-or-down', title: 'Slow against down', plan: planSlowOrDown },
  {
    id: 'declines',
    title: 'Declined cards must not open the breaker',
    plan: forBreaker((bench) => {
      const declines = bench.fault({ status: 402, share: 0.6 });
      return {
        sides: [
          ['Breaker counts 4xx', bench.withBreaker(declines, { countsClientErrors: true })],
          ['Breaker ignores 4xx', bench.withBreaker(declines)],
        ],
        harm: failuresOf(bench.entry.key),
        summary: (counting, ignoring, period) =>
          `${bench.dependency} works, but declines 60% of calls. A breaker that counts those opens ${openings(counting)}, and ${bench.entry.name} succeeds ${bench.success(counting, period)} of the time. One that ignores them opens ${openings(ignoring)}, with ${bench.success(ignoring, period)}.`,
      };
    }),
  },
  { id: 'inner-timeout', title: "An inner timeout longer than the caller's", plan: planInnerTimeout },
  { id: 'retry-storm', title: 'A retry storm that outlasts its cause', plan: planRetryStorm },
  { id: 'jitter', title: `${FLEET_SIZE} instances probing in step`, plan: forBreaker(planJitter) },
  { id: 'shared-breaker', title: 'One breaker for two dependencies', plan: forBreaker(planSharedBreaker) },
  {
    id: 'partial',
    title: 'A partial outage that a breaker makes worse',
    plan: forBreaker((bench) => {
      const errors = bench.fault({ status: 500, share: 0.6 });
      return {
        sides: [
          ['With a breaker', bench.withBreaker(errors)],
          ['Timeout only', bench.variant({ timeoutMs: bench.timeoutMs }, errors)],
        ],
        harm: failuresOf(bench.entry.key),
        summary: (broken, plain, period) =>
          `60% of calls to ${bench.dependency} fail fast, as when some shards are down. An open breaker refuses the healthy calls too: ${bench.entry.name} succeeds ${bench.success(broken, period)} of the time with it, and ${bench.success(plain, period)} without.`,
      };
    }),
  },
];

export function* runExperiment(cascade: Cascade, experiment: Experiment): Pausable<Outcome> {
  const bench = new Bench(cascade);
  const plan = obstacleOn(bench) ?? experiment.plan(bench);
  if (typeof plan === 'string') {
    const { scenario } = cascade;
    const healthy = yield* runSide('As written, healthy', { ...scenario, faults: [] });
    const slow = yield* runSide('As written, slow', { ...scenario, faults: bench.slow() });
    const summary = `This experiment does not apply here: ${plan}.`;
    return { sides: [healthy, slow], period: settledPeriod(slow.scenario), summary, doesNotApply: true };
  }
  const first = yield* runSide(...plan.sides[0]);
  const second = yield* runSide(...plan.sides[1]);
  const period = plan.period ?? settledPeriod(first.scenario);
  const sides: [Side, Side] = [first, second];
  if (plan.harm(first, period) > CLEARLY_MORE * plan.harm(second, period) + 0.01) {
    const summary = (plan.supposing ?? '') + plan.summary(first, second, period) + caveatOf(cascade);
    return { sides, period, summary };
  }
  const summary = `This experiment does not apply here: with ${bench.dependency} called ${formatRate(bench.callsPerSecond)} and taking ${formatMs(bench.healthyMs)}, "${first.label}" does no more harm than "${second.label}".`;
  return { sides, period, summary, doesNotApply: true };
}

/** What rules out every experiment. */
function obstacleOn({ cascade, caller, call }: Bench): string | undefined {
  if (cascade.caller?.kind === 'once')
    return `${caller.name} runs once, and each experiment needs steady traffic`;
  if (isRare(cascade))
    return `${caller.name} makes one run at a time, long after the last, and each experiment needs steady traffic`;
  return call.isUnawaited
    ? `${caller.name} does not wait for this call, so nothing that befalls the call changes how it fares`
    : undefined;
}

function forBreaker(plan: (bench: Bench) => Plan): Experiment['plan'] {
  return (bench) => {
    const { least, supposed } = BREAKER_CALLS_PER_SECOND;
    if (bench.isRateAssumed) return withMoreCalls(bench, supposed, plan);
    if (bench.callsPerSecond >= least) return plan(bench);
    return `${bench.dependency} is called ${formatRate(bench.callsPerSecond)}, which gives a breaker too few calls to judge by`;
  };
}

function withMoreCalls(bench: Bench, perSecond: number, plan: (bench: Bench) => Plan): Plan {
  const supposing = `Suppose ${formatNumber(perSecond)} calls a second, and room for them all. `;
  return { ...plan(bench.busier(perSecond)), supposing };
}

function planSlowOrDown(bench: Bench): Plan {
  const { dependency, watched, hasBystander } = bench;
  return {
    sides: [
      [`Slow (${formatMs(bench.slowMs)})`, bench.variant({}, bench.slow())],
      ['Down', bench.variant({}, bench.fault({ down: true }))],
    ],
    harm: heldIn(bench),
    summary: (slow, down, period) => {
      const [whileSlow, whileDown] = [slow, down].map((side) => successOf(side, watched.key, period));
      const [many, few] = [slow, down].map((side) => formatNumber(Math.round(heldIn(bench)(side, period))));
      return hasBystander && whileSlow !== whileDown
        ? `With no protection, ${watched.name} succeeds ${whileSlow} of the time while ${dependency} is slow, and ${whileDown} while it is down, when ${bench.entry.name} succeeds ${bench.success(down, period)} of the time. A call that fails at once holds no slot.`
        : `With no protection, ${bench.caller.service} has ${many} ${bench.unit}s running or queued while ${dependency} is slow, and ${few} while it is down. Down fails each ${bench.unit} that calls it, but at once, so nothing piles up.`;
    },
  };
}

function planInnerTimeout(bench: Bench): Plan | string {
  const { dependency, watched, patienceMs, hasBystander } = bench;
  if (patienceMs === undefined)
    return `no caller waits for ${bench.entry.name}, so there is no outer timeout to outlast`;
  const [longMs, shortMs] = [2 * patienceMs, Math.min(bench.timeoutMs, patienceMs / 2)];
  const hang = bench.fault({ hang: true });
  return {
    sides: [
      [`Timeout ${formatMs(longMs)}`, bench.variant({ timeoutMs: longMs }, hang)],
      [`Timeout ${formatMs(shortMs)}`, bench.variant({ timeoutMs: shortMs }, hang)],
    ],
    harm: heldIn(bench),
    summary: (long, short, period) => {
      const [before, after] = [long, short].map((side) => successOf(side, watched.key, period));
      const [many, few] = [long, short].map((side) => formatNumber(heldIn(bench)(side, period)));
      const cost =
        hasBystander && before !== after
          ? `holds slots for callers who have left: ${watched.name} succeeds ${before} of the time, against ${after}`
          : `keeps requests running for callers who have left: ${many} at a time, against ${few}`;
      return `${dependency} hangs, and an answer is of use for ${formatMs(patienceMs)}. A timeout of ${formatMs(longMs)} ${cost} with ${formatMs(shortMs)}.`;
    },
  };
}

function planRetryStorm(bench: Bench): Plan | string {
  const { caller, dependency, dependencyLoad, cascade } = bench;
  const { workers } = cascade.scenario.services[caller.service] ?? {};
  if (cascade.caller?.kind === 'job' && workers !== undefined)
    return `its worker takes only ${plural(workers, 'job')} at a time, so retries cannot flood ${dependency}`;
  if (bench.isRateAssumed)
    return withMoreCalls(bench, (STORM_LOAD.supposed * 1000) / Math.max(10, bench.healthyMs), stormOn);
  if (dependencyLoad >= STORM_LOAD.least) return stormOn(bench);
  return `${dependency} has ${formatNumber(dependencyLoad)} calls from here in progress on average, too few for retries to keep it overloaded`;
}

function stormOn(bench: Bench): Plan {
  const { durationMs } = bench.cascade.scenario;
  const [start, end] = usualPhases('slow', durationMs);
  const faultMs = start.fromMs;
  const blip = bench
    .slow(Math.max(bench.slowMs, 2 * bench.timeoutMs))
    .map((fault) => ({ ...fault, toMs: start.fromMs + faultMs }));
  const workers = Math.max(1, Math.ceil(bench.dependencyLoad / 0.7));
  // Enough attempts to offer the dependency several times what it can serve.
  const attempts = Math.min(10, Math.max(4, Math.ceil((2 * workers) / bench.dependencyLoad)));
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
    harm: failuresOf(bench.entry.key),
    summary: (storm, calm, period) => {
      const calls = (side: Side): string =>
        formatNumber(summarizeRoute(side.results, bench.target, period).arrived / (period.to - period.from));
      return `Say that ${bench.dependency} has ${plural(workers, 'slot')} and is slow for ${formatMs(faultMs)}, and that each call times out at ${formatMs(bench.timeoutMs)} and is tried ${attempts} times. Even ${formatMs(end.fromMs - start.fromMs - faultMs)} after the slowness ends, blind retries send it ${calls(storm)} calls a second and ${bench.entry.name} succeeds ${bench.success(storm, period)} of the time. Inside a breaker: ${calls(calm)} calls and ${bench.success(calm, period)}.`;
    },
  };
}

function planJitter(bench: Bench): Plan {
  const fleet = (jitter: number): Scenario => {
    const scenario = bench.withBreaker(bench.fault({ down: true }), { jitter });
    for (const traffic of scenario.traffic) traffic.perSecond *= FLEET_SIZE / bench.instances;
    for (const [name, service] of Object.entries(scenario.services)) {
      if (name === bench.caller.service) service.instances = FLEET_SIZE;
      else if (service.workers) service.workers = Math.ceil((service.workers * FLEET_SIZE) / bench.instances);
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
    harm: peak,
    summary: (fixed, jittered, period) =>
      `${FLEET_SIZE} instances of ${bench.caller.service} open their breakers together. With a fixed open time, up to ${plural(peak(fixed, period), 'probe')} reach ${bench.dependency} in one second; with jitter, up to ${peak(jittered, period)}.`,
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
    harm: failuresOf(key),
    summary: (shared, separate, period) =>
      `${bench.dependency} is down, and ${bench.caller.service} also calls a second, healthy dependency. Behind the same breaker those calls succeed ${successOf(shared, key, period)} of the time; behind their own, ${successOf(separate, key, period)}.`,
  };
}

function failuresOf(key: string): Plan['harm'] {
  return ({ results }, period) => 1 - (summarizeRoute(results, key, period).ok ?? 1);
}

/** The requests or jobs that the caller's service has running or queued. */
function heldIn({ caller }: Bench): Plan['harm'] {
  return ({ results }, period) => {
    const { busy, queued } = results.services.get(caller.service) ?? {};
    return meanOver(busy, period) + meanOver(queued, period);
  };
}

function openings({ results }: Side): string {
  return plural(results.events.filter(({ state }) => state === 'open').length, 'time');
}
