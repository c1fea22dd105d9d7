import { backoffMs } from '../engine/protections';
import { meanMs } from '../latency';
import { type Call, DAY_MS, type Retry } from '../scenario';
import { covers, type RouteNode, type Topology } from '../topology';

/** What an average request does, with no queueing and every breaker closed. */
export interface RouteDemand {
  perSecond: number;
  ms: number;
  failures: number;
  slots: number;
}

interface Cost {
  ms: number;
  failures: number;
  /** Requests that reach the target. */
  sent: number;
}

/** Rates depend on retries and rejections, which depend on rates. A few rounds settle both. */
const ROUNDS = 8;

/**
 * Little's law over the whole scenario: slots in use = rate × time held.
 * `slow` gives one dependency a latency, which is never less than its own calls take.
 */
export function demandOf(topology: Topology, slow?: { on: string; ms: number }): Map<string, RouteDemand> {
  const nodes = topology.calleesFirst;
  const demand = new Map(nodes.map(({ key }) => [key, { perSecond: 0, ms: 0, failures: 0, slots: 0 }]));
  const of = (key: string): RouteDemand => demand.get(key) as RouteDemand;
  const sent = new Map<Call, number>();

  const spreadRates = (): void => {
    for (const each of demand.values()) each.perSecond = 0;
    for (const { to, perSecond } of topology.scenario.traffic) of(to).perSecond += perSecond;
    for (const { key, route } of nodes.toReversed()) {
      for (const call of route.calls) of(call.to).perSecond += of(key).perSecond * (sent.get(call) ?? 1);
    }
  };
  const sumTimes = (node: RouteNode): void => {
    const own = of(node.key);
    const instances = topology.scenario.services[node.service]?.instances ?? 1;
    let callsMs = 0;
    let successes = 1;
    for (const call of node.route.calls) {
      const cost = costOf(call, of(call.to), own.perSecond / instances);
      sent.set(call, successes * cost.sent);
      if (call.isUnawaited) continue;
      callsMs += successes * cost.ms;
      successes *= 1 - cost.failures;
    }
    const workMs = slow && covers(slow.on, node) ? Math.max(0, slow.ms - callsMs) : meanMs(node.route.workMs);
    own.ms = workMs + callsMs;
    own.failures = 1 - successes;
    const { needsNoSlot, releasesSlotBeforeCalls } = node.route;
    own.slots = needsNoSlot ? 0 : (own.perSecond * (releasesSlotBeforeCalls ? workMs : own.ms)) / 1000;
  };
  for (let round = 0; round < ROUNDS; round++) {
    spreadRates();
    nodes.forEach(sumTimes);
  }
  return demand;
}

/** How long one caller, alone, waits for a dependency with this latency. */
export function waitMsOf(call: Call, latencyMs: number): number {
  return costOf(call, { perSecond: 0, ms: latencyMs, failures: 0, slots: 0 }, 0).ms;
}

function costOf(call: Call, target: RouteDemand, perSecond: number): Cost {
  const fanOut = call.fanOut ?? 1;
  // Once its sockets are all taken, the queue for them grows without end.
  const isQueued = (perSecond * fanOut * target.ms) / 1000 > (call.sockets?.limit ?? Infinity);
  const ms = isQueued ? DAY_MS : target.ms;
  const timesOut = ms >= (call.timeoutMs ?? Infinity);
  let cost = bounded({ ms, failures: target.failures, sent: 1 }, call.timeoutMs);
  cost = bounded(retried(cost, call.retry, timesOut), call.deadlineMs);
  const concurrent = (perSecond * fanOut * cost.ms) / 1000;
  if (call.bulkhead && concurrent > call.bulkhead.limit) {
    const { limit, queue = 0 } = call.bulkhead;
    const admitted = limit / concurrent;
    const waitMs = (cost.ms * (limit + queue)) / concurrent;
    cost = { ms: waitMs, failures: 1 - admitted * (1 - cost.failures), sent: cost.sent * admitted };
  }
  cost = bounded(retried(cost, call.outerRetry, timesOut), call.outerDeadlineMs);
  return {
    ms: cost.ms,
    failures: call.fallback || call.isCaught ? 0 : cost.failures,
    sent: cost.sent * fanOut,
  };
}

function bounded(cost: Cost, limitMs = Infinity): Cost {
  if (cost.ms < limitMs || limitMs === Infinity) return cost;
  return { ms: limitMs, failures: 1, sent: Math.min(cost.sent, Math.ceil((cost.sent * limitMs) / cost.ms)) };
}

function retried(once: Cost, retry: Retry | undefined, timesOut: boolean): Cost {
  if (!retry || (timesOut && !retry.afterTimeout)) return once;
  const total = { ...once };
  for (let failed = 1; failed < retry.attempts && total.failures > 0; failed++) {
    total.ms += total.failures * (backoffMs(retry, failed) + once.ms);
    total.sent += total.failures * once.sent;
    total.failures *= once.failures;
  }
  return total;
}
