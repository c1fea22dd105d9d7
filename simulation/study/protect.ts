import { type Call, retryOf, type Scenario } from '../scenario';
import { type BreakerValues, callsAt, type Cascade, type Protections, type Switch } from './cascade';
import { formatMs } from './format';

/** A library's own timeout above this does not count as one. */
const LONGEST_USEFUL_TIMEOUT_MS = 30_000;
const RETRY_BACKOFF_MS = 100;

export const USUAL_BREAKER: BreakerValues = {
  window: 20,
  minimumCalls: 10,
  threshold: 0.5,
  openMs: 5000,
  jitter: 0.2,
  probes: 1,
};

export const SWITCHES: Switch[] = ['timeoutMs', 'bulkhead', 'retries', 'fallback', 'breaker'];

export const SWITCH_NAMES: Record<Switch, string> = {
  timeoutMs: 'Timeout',
  bulkhead: 'Bulkhead',
  retries: 'Retry',
  fallback: 'Fallback',
  breaker: 'Breaker',
};

/** The switches that are set, or valued, in another way. */
export function differences(first: Protections, second: Protections): Switch[] {
  const textOf = (value: Protections[Switch]): string =>
    JSON.stringify(typeof value === 'object' ? Object.entries(value).sort() : value || null);
  return SWITCHES.filter((name) => textOf(first[name]) !== textOf(second[name]));
}

export function protectionsOf(call: Call | undefined): Protections {
  const { breaker, bulkhead, retry, fallback, timeoutMs, deadlineMs } = call ?? {};
  return {
    timeoutMs: timeoutMs ?? deadlineMs,
    breaker: breaker && {
      window: breaker.window,
      minimumCalls: breaker.minimumCalls,
      threshold: breaker.threshold,
      openMs: breaker.openMs,
      jitter: breaker.jitter,
      probes: breaker.probes,
    },
    bulkhead: bulkhead && { limit: bulkhead.limit },
    retries: retry && retry.attempts - 1,
    fallback,
  };
}

/** What the call has, and for what it lacks: a timeout of twice the p99, the usual breaker, half the slots. */
export function suggestProtections(call: Call | undefined, p99Ms: number, slots = 20): Protections {
  const written = protectionsOf(call);
  const timeoutMs = Math.max(50, Math.ceil((2 * p99Ms) / 10) * 10);
  const isUseful = (written.timeoutMs ?? Infinity) <= Math.max(timeoutMs, LONGEST_USEFUL_TIMEOUT_MS);
  return {
    ...written,
    timeoutMs: isUseful ? written.timeoutMs : timeoutMs,
    breaker: written.breaker ?? USUAL_BREAKER,
    bulkhead: written.bulkhead ?? { limit: Math.ceil(slots / 2) * (call?.fanOut ?? 1) },
  };
}

/** The scenario with these protections, and no others, on the call under study. */
export function protectedScenario(cascade: Cascade, chosen: Protections): Scenario {
  const { scenario, calls, timeoutSpansRetries } = cascade;
  const copy = structuredClone(scenario);
  for (const call of callsAt(copy, calls)) {
    const { timeoutMs, breaker, bulkhead, retries } = chosen;
    if (timeoutMs !== protectionsOf(call).timeoutMs)
      Object.assign(
        call,
        timeoutSpansRetries
          ? { timeoutMs: undefined, deadlineMs: timeoutMs }
          : { timeoutMs, deadlineMs: undefined },
      );
    call.breaker = breaker && { id: 'chosen', ...call.breaker, ...breaker };
    call.bulkhead = bulkhead && { id: 'chosen', ...call.bulkhead, ...bulkhead };
    const backoff = call.retry ?? retryOf({ attempts: 1, backoffMs: RETRY_BACKOFF_MS, jitter: 0.5 });
    call.retry = retries ? { ...backoff, attempts: retries + 1 } : undefined;
    call.fallback = chosen.fallback;
  }
  return copy;
}

export function describeProtections({
  timeoutMs,
  breaker,
  bulkhead,
  retries,
  fallback,
}: Protections): string {
  const parts = [
    timeoutMs && `timeout ${formatMs(timeoutMs)}`,
    breaker && 'breaker',
    bulkhead && `bulkhead ${bulkhead.limit}`,
    retries && `${retries + 1} attempts`,
    fallback && 'fallback',
  ];
  return parts.filter(Boolean).join(', ') || 'nothing';
}
