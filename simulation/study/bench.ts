import { type Period, sum } from '../results';
import type { Fault, Call, Scenario, BreakerSettings } from '../scenario';
import { covers, type RouteNode, Topology } from '../topology';
import { callsAt, type Cascade, type Protections } from './cascade';
import { entryAbove, type Side, successOf, watchedRoute } from './comparison';
import { demandOf } from './demand';
import { defaultSlowMs, faultsOf, healthyMs, patienceOf, usualPhases } from './outage';
import { protectedScenario, USUAL_BREAKER } from './protect';

/** The user's own call path, with the means to vary it. */
export class Bench {
  readonly dependency: string;
  readonly caller: RouteNode;
  readonly entry: RouteNode;
  readonly target: string;
  readonly targetService: string;
  readonly watched: RouteNode;
  readonly instances: number;
  readonly slowMs: number;
  readonly timeoutMs: number;
  readonly healthyMs: number;
  /** Absent where nobody waits, as for a job. */
  readonly patienceMs: number | undefined;
  readonly call: Call;
  /** Whether `watched` shares slots with the caller and never makes the call. */
  readonly hasBystander: boolean;
  readonly isRateAssumed: boolean;
  readonly unit: 'request' | 'job';
  readonly callsPerSecond: number;
  /** The slots that the dependency has in use when healthy. */
  readonly dependencyLoad: number;

  constructor(readonly cascade: Cascade) {
    const { scenario, dependency, calls, suggested } = cascade;
    const topology = new Topology(scenario);
    const demand = demandOf(topology);
    const [site] = calls;
    const [call] = callsAt(scenario, calls);
    if (!site || !call) throw new Error(`An experiment needs a call to ${dependency}, and nothing calls it.`);
    const reaching = topology.reaching(dependency);
    const own = topology.calleesFirst.filter((node) => covers(dependency, node));
    this.dependency = dependency;
    this.caller = topology.node(site.route);
    this.entry = entryAbove(topology, site.route);
    this.target = call.to;
    this.targetService = topology.node(call.to).service;
    this.watched = watchedRoute(cascade);
    this.instances = scenario.services[this.caller.service]?.instances ?? 1;
    this.slowMs = defaultSlowMs(cascade);
    this.patienceMs = patienceOf(cascade);
    this.healthyMs = healthyMs(cascade);
    this.call = call;
    this.hasBystander = !reaching.has(this.watched.key);
    this.isRateAssumed = cascade.figures.some(
      ({ kind, route, origin }) => kind === 'rate' && route === this.entry.key && origin === 'assumed',
    );
    this.unit = this.patienceMs === undefined ? 'job' : 'request';
    // A timeout in the code may be too long to show anything.
    this.timeoutMs = Math.min(suggested.timeoutMs ?? Infinity, Math.max(400, Math.ceil(6 * this.healthyMs)));
    this.callsPerSecond = demand.get(call.to)?.perSecond ?? 0;
    this.dependencyLoad = sum(own.map(({ key }) => demand.get(key)?.slots ?? 0));
  }

  success(side: Side, period: Period): string {
    return successOf(side, this.entry.key, period);
  }

  /** The same path with this many calls a second, and no limit that they could fill. */
  busier(callsPerSecond: number): Bench {
    const scenario = structuredClone(this.cascade.scenario);
    const reaching = new Topology(scenario).reaching(this.dependency);
    for (const traffic of scenario.traffic)
      if (reaching.has(traffic.to)) traffic.perSecond *= callsPerSecond / this.callsPerSecond;
    for (const service of Object.values(scenario.services))
      Object.assign(service, { workers: undefined, instances: undefined });
    for (const call of callsAt(scenario, this.cascade.calls)) call.sockets = undefined;
    return new Bench({ ...this.cascade, scenario });
  }

  slow(ms = this.slowMs): Fault[] {
    return faultsOf(this.cascade, usualPhases('slow', this.cascade.scenario.durationMs), ms);
  }

  fault(kind: Partial<Fault>): Fault[] {
    const [start, end] = usualPhases('down', this.cascade.scenario.durationMs);
    return [{ on: this.dependency, fromMs: start.fromMs, toMs: end.fromMs, share: 1, ...kind }];
  }

  /** The path with the code's protections on this call replaced by these. */
  variant(protections: Protections, faults: Fault[], extra: Partial<Call> = {}): Scenario {
    const bare = { ...this.cascade, scenario: protectedScenario(this.cascade, {}) };
    const scenario = protectedScenario(bare, protections);
    for (const call of callsAt(scenario, bare.calls))
      Object.assign(call, { outerRetry: undefined, outerDeadlineMs: undefined }, extra);
    return { ...scenario, faults };
  }

  withBreaker(faults: Fault[], settings: Partial<BreakerSettings> = {}): Scenario {
    const breaker = { id: 'chosen', ...USUAL_BREAKER, ...settings };
    return this.variant({ timeoutMs: this.timeoutMs }, faults, { breaker });
  }
}
