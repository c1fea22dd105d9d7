import { type Period, type Results, summarizeRoute } from '../results';
import type { Scenario } from '../scenario';
import { simulateInSteps, type Steps } from '../simulate';
import { type RouteNode, Topology } from '../topology';
import type { Cascade, Protections } from './cascade';
import { formatShare } from './format';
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

export function* runSide(label: string, scenario: Scenario): Steps<Side> {
  return { label, scenario, results: yield* simulateInSteps(scenario) };
}

export function* compareProtections(
  cascade: Cascade,
  { phases, slowMs, protections }: Choices,
): Steps<Comparison> {
  const faults = phases ? faultsOf(cascade, phases, slowMs) : cascade.scenario.faults;
  const written = yield* runSide('As written', { ...cascade.scenario, faults });
  const guarded = yield* runSide('Protected', { ...protectedScenario(cascade, protections), faults });
  const period = settledPeriod(written.scenario);
  const route = watchedRoute(cascade);
  const [before, after] = [written, guarded].map((side) => successOf(side, route.key, period));
  const summary = `${route.name} succeeds ${before} of the time as written, and ${after} when protected.`;
  return { sides: [written, guarded], period, summary };
}

/** The same faults with every limit lifted, to show what piles up in a process that has none. */
export function runWithoutLimits({ label, scenario }: Side): Steps<Side> {
  const unlimited = structuredClone(scenario);
  for (const service of Object.values(unlimited.services)) service.workers = undefined;
  return runSide(label, unlimited);
}

export function successOf({ results }: Side, key: string, period: Period): string {
  return formatShare(summarizeRoute(results, key, period).ok);
}

/** The route that tells the story: the one that suffers without calling the dependency, or else its caller. */
export function watchedRoute({ scenario, dependency, calls }: Cascade): RouteNode {
  const topology = new Topology(scenario);
  const bystander = strainOf(scenario, dependency)?.others[0];
  return entryAbove(topology, bystander?.key ?? calls[0]?.route ?? topology.calleesFirst[0]?.key ?? '');
}

/** Success is judged where users wait: a service in between may wait for ever, and so see none of it. */
export function entryAbove(topology: Topology, key: string): RouteNode {
  const reaching = topology.reaching(key);
  return topology.node(topology.entries().find((entry) => reaching.has(entry)) ?? key);
}
