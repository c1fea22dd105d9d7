import CircuitBreaker from "opossum";
import { retryAt, type Circuit, type Meter, type Options } from "./additions";
import type { Report } from "./base";

/** Judges the last 10 s of calls. It is told only of those that count. */
export function createBreaker(options: Options/*<metrics>*/, meter?: Meter/*</metrics>*//*<keys>*/, made?: Circuit[]/*</keys>*/) {
  const { name, breaker: tuning = {} } = options;
  const { minimumCalls = 10, threshold = 0.5, openMs = 5000 } = tuning;
  const spread = (tuning.jitter ?? 0.2) * (2 * Math.random() - 1);
  const breaker = new CircuitBreaker((judge: () => Promise<void>) => judge(), {
    volumeThreshold: minimumCalls,
    errorThresholdPercentage: threshold * 100 - 1e-9, // It opens above this.
    resetTimeout: openMs * (1 + spread),
  });
  // <keys>
  made?.push(breaker);
  // </keys>
  const log = (to: string) => console.warn(`Breaker for ${name} is ${to}`);
  breaker.on("open", () => log("Open")).on("close", () => log("Closed"));
  breaker.on("halfOpen", () => log("HalfOpen"));
  let probeAt = 0;
  // <rejection-handler>
  breaker.on("halfOpen", () => (probeAt = 0));
  breaker.on("open", () => (probeAt = Date.now() + openMs * (1 + spread)));
  // </rejection-handler>
  // <probes>
  let probesLeft = 0;
  breaker.on("halfOpen", () => (probesLeft = tuning.probes ?? 1));
  // </probes>
  // <metrics>
  breaker.on("open", () => meter && (meter.state = "open"));
  breaker.on("halfOpen", () => meter && (meter.state = "half-open"));
  breaker.on("close", () => meter && (meter.state = "closed"));
  // </metrics>
  return function admit(): Report {
    const isProbe = breaker.halfOpen;
    if (breaker.opened || (isProbe && Date.now() < probeAt)) {
      // <rejection-handler>
      const error = retryAt(probeAt, Error("Breaker is open"));
      throw Object.assign(error, { code: "EOPENBREAKER" });
      // </rejection-handler>
      // <!rejection-handler>
      throw Object.assign(Error("Breaker is open"), { code: "EOPENBREAKER" });
      // </!rejection-handler>
    }
    if (isProbe) probeAt = Date.now() + openMs * (1 + spread);
    return (failed) => {
      if (failed === undefined || isProbe !== breaker.halfOpen) return;
      // <probes>
      if (!failed && isProbe && --probesLeft > 0) {
        probeAt = 0;
        return;
      }
      // </probes>
      const judge = async () => (failed ? Promise.reject(Error()) : undefined);
      breaker.fire(judge).catch(() => undefined);
    };
  };
}

/** Apart from the breaker, which would count a healthy burst as failures. */
export function bulkhead(capacity: number/*<keys>*/, made?: Circuit[]/*</keys>*/) {
  const rule = { capacity, timeout: false as const, errorFilter: () => true };
  const slots = new CircuitBreaker(async (send: () => unknown) => send(), rule);
  // <keys>
  made?.push(slots);
  // </keys>
  const execute = slots.fire.bind(slots);
  return { execute: execute as <T>(send: () => Promise<T>) => Promise<T> };
}

// <rejection-handler>
export function isRejection(error: unknown): boolean {
  return ["EOPENBREAKER", "ESEMLOCKED"].includes(Object(error).code);
}
// </rejection-handler>
