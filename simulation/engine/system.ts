import type { BreakerEvent, Results } from '../results';
import type { BreakerSettings, Call, Scenario } from '../scenario';
import { covers, type RouteNode, routesOf, Topology } from '../topology';
import { Breaker } from './breaker';
import { Clock } from './clock';
import { Gauge } from './gauge';
import { type Handler, newCaller } from './handler';
import { Pool } from './pool';
import { withBulkhead, withFallback, withFanOut, withoutWaiting, withRetry } from './protections';
import { RandomStreams } from './random';
import { type Instance, RouteServer } from './route';
import { withTimeout } from './timeout';

interface RunningService {
  pools: Pool[];
  busy: Gauge;
  queued: Gauge;
}

/** A scenario's services, wired together and with their traffic scheduled. */
export class System {
  readonly clock = new Clock();
  private readonly topology: Topology;
  private readonly patience: Map<string, number>;
  private readonly random: RandomStreams;
  private readonly seconds: number;
  private readonly services = new Map<string, RunningService>();
  private readonly routes = new Map<string, RouteServer>();
  private readonly breakers = new Map<string, Breaker>();
  private readonly bulkheads = new Map<string, Pool>();
  private readonly agents = new Map<string, Pool>();
  private readonly events: BreakerEvent[] = [];

  constructor(private readonly scenario: Scenario) {
    this.topology = new Topology(scenario);
    this.patience = this.topology.longestPatience();
    this.random = new RandomStreams(scenario.seed);
    this.seconds = Math.ceil(scenario.durationMs / 1000);
    for (const [name, { workers, queue, instances = 1 }] of Object.entries(scenario.services)) {
      const busy = new Gauge(this.clock, scenario.durationMs);
      const queued = new Gauge(this.clock, scenario.durationMs);
      const newPool = (): Pool => new Pool(workers ?? Infinity, queue ?? Infinity, { busy, queued });
      this.services.set(name, { pools: Array.from({ length: instances }, newPool), busy, queued });
    }
    this.topology.calleesFirst.forEach((node, index) => this.routes.set(node.key, this.serve(node, index)));
    scenario.traffic.forEach((traffic, index) => this.startTraffic(traffic, index));
  }

  results(): Results {
    const services = [...this.services].map(([name, { pools, busy, queued }]) => {
      const peakBusy = Math.max(...pools.map((pool) => pool.peakBusy));
      return [name, { busy: busy.means(), queued: queued.means(), peakBusy }] as const;
    });
    const routes = routesOf(this.scenario).map(({ key }) => [key, this.server(key).series] as const);
    return {
      seconds: this.seconds,
      routes: new Map(routes),
      services: new Map(services),
      events: this.events,
    };
  }

  private server(key: string): RouteServer {
    return this.routes.get(key) as RouteServer;
  }

  private serve(node: RouteNode, index: number): RouteServer {
    const { pools } = this.services.get(node.service) as RunningService;
    const { queueMs, keepsAbandoned } = this.scenario.services[node.service] ?? {};
    const instances = pools.map((pool, instance) => ({
      queueMs,
      keepsAbandoned,
      pool: node.route.needsNoSlot ? new Pool(Infinity, 0) : pool,
      calls: node.route.calls.map((call) => this.protect(call, node.service, instance)),
    }));
    let turn = index;
    return new RouteServer(this.clock, node.route, {
      seconds: this.seconds,
      patienceMs: this.patience.get(node.key) ?? Infinity,
      faults: this.scenario.faults.filter(({ on }) => covers(on, node)),
      faultRandom: this.random.faults,
      latencyRandom: this.random.latencies(index),
      nextInstance: () => instances[turn++ % instances.length] as Instance,
    });
  }

  /** Wraps a call in its protections, the innermost first. */
  private protect(call: Call, caller: string, instance: number): Handler {
    const { clock, random } = this;
    const { breaker, bulkhead, sockets } = call;
    let handler = this.server(call.to).handle;
    if (sockets) {
      const agent = shared(this.agents, sockets.id, instance, () => new Pool(sockets.limit, Infinity));
      handler = withBulkhead(handler, agent);
    }
    if (call.timeoutMs) handler = withTimeout(handler, call.timeoutMs, clock);
    if (call.retry) handler = withRetry(handler, call.retry, clock, random.jitter);
    if (call.deadlineMs) handler = withTimeout(handler, call.deadlineMs, clock);
    if (breaker) {
      const inner = handler;
      const state = shared(this.breakers, breaker.id, instance, () =>
        this.newBreaker(breaker, call, caller, instance),
      );
      handler = (waiter, answer) => state.run(inner, waiter, answer);
    }
    if (bulkhead) {
      const pool = shared(
        this.bulkheads,
        bulkhead.id,
        instance,
        () => new Pool(bulkhead.limit, bulkhead.queue ?? 0),
      );
      handler = withBulkhead(handler, pool);
    }
    if (call.outerRetry) handler = withRetry(handler, call.outerRetry, clock, random.jitter);
    if (call.outerDeadlineMs) handler = withTimeout(handler, call.outerDeadlineMs, clock);
    if (call.fallback || call.isCaught) handler = withFallback(handler);
    if (call.fanOut) handler = withFanOut(handler, call.fanOut, clock);
    return call.isUnawaited ? withoutWaiting(handler) : handler;
  }

  private newBreaker(settings: BreakerSettings, call: Call, caller: string, instance: number): Breaker {
    const dependency = this.topology.node(call.to).service;
    const which = (this.scenario.services[caller]?.instances ?? 1) > 1 ? { instance: instance + 1 } : {};
    return new Breaker(settings, this.clock, this.random.jitter, (state) => {
      const atMs = this.clock.now;
      if (atMs < this.scenario.durationMs) this.events.push({ atMs, dependency, state, caller, ...which });
    });
  }

  private startTraffic(
    { to, perSecond, patienceMs, isRegular }: Scenario['traffic'][number],
    index: number,
  ): void {
    const { clock } = this;
    const { handle } = this.server(to);
    const send = patienceMs === undefined ? handle : withTimeout(handle, patienceMs, clock);
    const random = this.random.arrivals(index);
    const nextGapMs = (): number => ((isRegular ? 1 : -Math.log(1 - random())) / perSecond) * 1000;
    const scheduleNext = (gapMs = nextGapMs()): void => {
      if (clock.now + gapMs < this.scenario.durationMs) clock.after(gapMs, arrive);
    };
    const arrive = (): void => {
      send(newCaller(), () => undefined);
      scheduleNext();
    };
    // One of a schedule's runs falls in the middle, so that even a daily one meets the fault.
    if (perSecond > 0) scheduleNext(isRegular ? (this.scenario.durationMs / 2) % nextGapMs() : undefined);
  }
}

/** State lives in a process, so an id is shared within an instance and never between two. */
function shared<State>(
  known: Map<string, State>,
  id: string | undefined,
  instance: number,
  make: () => State,
): State {
  if (id === undefined) return make();
  const key = `${instance} ${id}`;
  const state = known.get(key) ?? make();
  known.set(key, state);
  return state;
}
