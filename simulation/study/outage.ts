import { meanMs } from '../latency';
import type { Period } from '../results';
import type { Fault, Scenario } from '../scenario';
import { covers, Topology } from '../topology';
import type { Cascade } from './cascade';
import { demandOf } from './demand';
import { socketStrainOf, strainOf } from './tipping-point';

export const CONDITIONS = ['healthy', 'slow', 'down'] as const;
export type Condition = (typeof CONDITIONS)[number];

/** The dependency's condition from a moment until the next phase. */
export interface Phase {
  fromMs: number;
  condition: Condition;
}

const USUAL_SLOW_MS = 4000;
const LONGEST_SLOW_MS = 60_000;
const USUAL_DURATION_MS = 55_000;

export function healthyMs({ scenario, dependency }: Pick<Cascade, 'scenario' | 'dependency'>): number {
  const topology = new Topology(scenario);
  const demand = demandOf(topology);
  const routes = topology.calleesFirst.filter((node) => covers(dependency, node));
  return Math.max(0, ...routes.map(({ key }) => demand.get(key)?.ms ?? 0));
}

/** How long the dependency's callers wait. Absent where nobody does, as for a job. */
export function patienceOf({
  scenario,
  dependency,
}: Pick<Cascade, 'scenario' | 'dependency'>): number | undefined {
  const reaching = new Topology(scenario).reaching(dependency);
  return scenario.traffic.find(({ to }) => reaching.has(to))?.patienceMs;
}

/** Slow enough to show the tipping point, if there is one within reason, and to set off the suggested protections. */
export function defaultSlowMs(cascade: Pick<Cascade, 'scenario' | 'dependency' | 'suggested'>): number {
  const { scenario, dependency, suggested } = cascade;
  const written = scenario.faults.find(({ on }) => on === dependency)?.workMs;
  if (written !== undefined && meanMs(written) > healthyMs(cascade)) return meanMs(written);
  const strain = strainOf(scenario, dependency);
  const firstMs = strain?.tippingMs ?? socketStrainOf(scenario, dependency)?.tippingMs ?? 0;
  // Sockets that last longer than this are not worth a run of many minutes.
  const tippingMs = firstMs <= LONGEST_SLOW_MS ? firstMs : strain ? LONGEST_SLOW_MS : 0;
  const usualMs = Math.max(USUAL_SLOW_MS, 2 * tippingMs, 4 * healthyMs(cascade));
  // Below the timeout, only a bulkhead that is smaller than the slots makes any difference.
  const { timeoutMs = Infinity, bulkhead } = suggested;
  const isCapped = strain !== undefined && (bulkhead?.limit ?? Infinity) < strain.slots;
  const needsTimeout = !isCapped && timeoutMs <= LONGEST_SLOW_MS;
  const slowMs = needsTimeout && usualMs <= timeoutMs ? 1.5 * timeoutMs : usualMs;
  // An answer that its callers still wait for is no outage, and cutting it off would be the only harm shown.
  const patienceMs = patienceOf(cascade) ?? 0;
  const isWaitedOut = timeoutMs < slowMs && slowMs <= patienceMs && patienceMs <= LONGEST_SLOW_MS;
  return Math.ceil((isWaitedOut ? 1.25 * patienceMs : slowMs) / 1000) * 1000;
}

/** Long enough for several slow calls in a row to end during the fault. */
export function durationFor(slowMs: number): number {
  return USUAL_DURATION_MS * Math.min(20, Math.ceil(slowMs / (2 * USUAL_SLOW_MS)));
}

/** In a run of 55 s: healthy for 10, in this condition for 30, then healthy again. */
export function usualPhases(condition: Condition, durationMs: number): [Phase, Phase] {
  const scale = durationMs / USUAL_DURATION_MS;
  return [
    { fromMs: 10_000 * scale, condition },
    { fromMs: 40_000 * scale, condition: 'healthy' },
  ];
}

export function faultsOf(cascade: Cascade, phases: Phase[], slowMs: number): Fault[] {
  const topology = new Topology(cascade.scenario);
  const demand = demandOf(topology);
  const routes = topology.calleesFirst.filter((node) => covers(cascade.dependency, node));
  return phases.flatMap(({ fromMs, condition }, index): Fault[] => {
    const during = { fromMs, toMs: phases[index + 1]?.fromMs, share: 1 };
    if (condition === 'healthy') return [];
    if (condition === 'down') return [{ on: cascade.dependency, ...during, down: true }];
    // `slowMs` is what the caller sees, so the dependency's own calls are part of it.
    return routes.map(({ key, route }) => {
      const callsMs = (demand.get(key)?.ms ?? 0) - meanMs(route.workMs);
      return { on: key, ...during, workMs: Math.max(0, slowMs - callsMs) };
    });
  });
}

/** The last two thirds of the longest fault, when its effects have settled; with none, the whole run. */
export function settledPeriod({ faults, durationMs }: Scenario): Period {
  const [longest] = faults
    .map(({ fromMs, toMs = durationMs }) => ({ from: fromMs / 1000, to: Math.min(toMs, durationMs) / 1000 }))
    .filter(({ from, to }) => to > from)
    .sort((a, b) => b.to - b.from - (a.to - a.from));
  if (!longest) return { from: 0, to: Math.ceil(durationMs / 1000) };
  return { from: Math.floor((2 * longest.from + longest.to) / 3), to: Math.ceil(longest.to) };
}
