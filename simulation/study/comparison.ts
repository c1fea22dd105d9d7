import { meanOver, type Period, type Results, summarizeRoute } from '../results';
import type { Scenario } from '../scenario';
import { simulateWithPauses, type Pausable } from '../simulate';
import { type RouteNode, Topology } from '../topology';
import { callsAt, type Cascade, type Protections } from './cascade';
import { formatMs, formatNumber, formatSuccess } from './format';
import { faultsOf, type Phase, settledPeriod } from './outage';
import { protectedScenario } from './protect';
import { strainOf } from './tipping-point';

export interface Side {
  label: string;
  scenario: Scenario;
  results: Results;
}

/** Two runs with the same arrivals. */
export interface Comparison {
  sides: [Side, Side];
  /** What the summary and the tables cover. */
  period: Period;
  summary: string;
}

export interface Choices {
  /** Absent to keep the scenario's own faults. */
  phases?: Phase[];
  slowMs: number;
  protections: Protections;
}

const CLEARLY_LESS = 0.9;

export function* runSide(label: string, scenario: Scenario): Pausable<Side> {
  return { label, scenario, results: yield* simulateWithPauses(scenario) };
}

export function* compareProtections(
  cascade: Cascade,
  { phases, slowMs, protections }: Choices,
): Pausable<Comparison> {
  const faults = phases ? faultsOf(cascade, phases, slowMs) : cascade.scenario.faults;
  const written = yield* runSide('As written', { ...cascade.scenario, faults });
  const guarded = yield* runSide('Protected', { ...protectedScenario(cascade, protections), faults });
  const period = beforeRecovery(settledPeriod(written.scenario), written.scenario);
  const sides: [Side, Side] = [written, guarded];
  return { sides, period, summary: summaryOf(cascade, sides, period, protections) + caveatOf(cascade) };
}

/** A request that arrives just before a fault ends may be answered after it, and so tells of the recovery. */
function beforeRecovery({ from, to }: Period, { traffic, durationMs }: Scenario): Period {
  if (to * 1000 >= durationMs) return { from, to };
  const patienceMs = Math.max(0, ...traffic.map(({ patienceMs = 0 }) => patienceMs));
  return { from, to: to - Math.min(Math.ceil(patienceMs / 1000), Math.floor((to - from) / 2)) };
}

function summaryOf(cascade: Cascade, sides: [Side, Side], period: Period, protections: Protections): string {
  const route = watchedRoute(cascade);
  const caller = callingRoute(cascade);
  const sentenceOn = ({ key }: RouteNode, subject: string): string => {
    const [before, after] = sides.map((side) => successOf(side, key, period));
    return before === after
      ? `${subject} succeeds ${before} of the time either way.`
      : `${subject} succeeds ${before} of the time as written, and ${after} when protected.`;
  };
  const success =
    sentenceOn(route, route.name) +
    (caller.key === route.key
      ? ''
      : ` ${sentenceOn(caller, `${caller.name}, which needs ${cascade.dependency},`)}`) +
    priceOf(cascade, sides, period, protections);
  // No protection makes a failing dependency answer, so without a bystander the gain is in slots.
  const strain = strainOf(cascade.scenario, cascade.dependency);
  if (!strain) return reliefOf(cascade, sides, period) + success;
  if (strain.others.length > 0) return success;
  const means = (series: 'busy' | 'queued'): string[] =>
    sides.map(({ results }) =>
      formatNumber(Math.round(meanOver(results.services.get(strain.service)?.[series], period))),
    );
  return `${success} Busy slots go from ${means('busy').join(' to ')}, and the queue from ${means('queued').join(' to ')}.`;
}

/** Without this, a lower figure on the protected side reads as if protection were a mistake. */
function priceOf(
  cascade: Cascade,
  sides: [Side, Side],
  period: Period,
  { timeoutMs = Infinity }: Protections,
): string {
  const [call] = callsAt(cascade.scenario, cascade.calls);
  const answerMs = call && summarizeRoute(sides[0].results, call.to, period).p99Ms;
  if ((answerMs ?? 0) <= timeoutMs) return '';
  const { key } = callingRoute(cascade);
  const [before = 0, after = 0] = sides.map(({ results }) => summarizeRoute(results, key, period).inTime);
  return after < CLEARLY_LESS * before
    ? ' That is the price of not waiting: late answers are given up, so work that must finish needs a later retry or a longer timeout.'
    : '';
}

/** Where no slots run out, what protections gain is a smaller pile and a shorter wait. */
function reliefOf(
  { scenario, calls, caller, dependency }: Cascade,
  sides: [Side, Side],
  period: Period,
): string {
  const [call] = callsAt(scenario, calls);
  if (!call) return '';
  const { service } = new Topology(scenario).node(calls[0]?.route ?? '');
  const [piled = 0, left = 0] = sides.map(({ results }) =>
    Math.round(meanOver(results.services.get(service)?.busy, period)),
  );
  const [longMs = 0, shortMs = Infinity] = sides.map(
    ({ results }) => summarizeRoute(results, call.to, period).p99Ms,
  );
  const noun = (caller?.kind ?? 'request') === 'request' ? 'requests' : 'runs';
  const gains = [
    left < CLEARLY_LESS * piled
      ? `the ${noun} waiting in ${service} from ${formatNumber(piled)} to ${formatNumber(left)}`
      : [],
    shortMs < CLEARLY_LESS * longMs
      ? `the longest waits for ${dependency} from ${formatMs(longMs)} to ${formatMs(shortMs)}`
      : [],
  ].flat();
  return gains.length > 0 ? `Protection cuts ${gains.join(', and ')}. ` : '';
}

/** A result that rests on an assumption is never left standing as a fact. */
export function caveatOf({ figures, premises }: Cascade): string {
  const isAssumed =
    premises.length > 0 || figures.some(({ origin, isWhatIf }) => origin === 'assumed' && !isWhatIf);
  return isAssumed ? ' This rests on assumed numbers.' : '';
}

/** The same faults with every limit lifted, to show what piles up in a process that has none. */
export function runWithoutLimits({ label, scenario }: Side): Pausable<Side> {
  const unlimited = structuredClone(scenario);
  for (const service of Object.values(unlimited.services)) service.workers = undefined;
  return runSide(label, unlimited);
}

export function successOf({ results }: Side, key: string, period: Period): string {
  const { inTime, degraded } = summarizeRoute(results, key, period);
  return formatSuccess(inTime, degraded);
}

/** The route that tells the story: the one that suffers without calling the dependency, or else its caller. */
export function watchedRoute({ scenario, dependency, calls }: Cascade): RouteNode {
  const topology = new Topology(scenario);
  const bystander = strainOf(scenario, dependency)?.others[0];
  return entryAbove(topology, bystander?.key ?? calls[0]?.route ?? topology.calleesFirst[0]?.key ?? '');
}

/** Where the users wait whose requests make the call. */
export function callingRoute({ scenario, calls }: Cascade): RouteNode {
  const topology = new Topology(scenario);
  return entryAbove(topology, calls[0]?.route ?? topology.calleesFirst[0]?.key ?? '');
}

/** The keys of a run's entry points. Those that the summary names come first, so that no list cuts them off. */
export function tellingRoutes(cascade: Cascade, run: Topology): string[] {
  const entries = run.entries();
  const named = [watchedRoute(cascade).key, callingRoute(cascade).key].filter((key) => entries.includes(key));
  return [...new Set([...named, ...entries])];
}

/** Success is judged where users wait: a service in between may wait for ever, and so see none of it. */
export function entryAbove(topology: Topology, key: string): RouteNode {
  const reaching = topology.reaching(key);
  return topology.node(topology.entries().find((entry) => reaching.has(entry)) ?? key);
}
