import * as cockatiel from "cockatiel";
import { retryAt, type Meter, type Options } from "./additions";
import type { Report } from "./base";

/** Once open, it lets one probe through every `openMs`, until they succeed. */
export function createBreaker({ name, breaker: tuning = {} }: Options/*<metrics>*/, meter: Meter/*</metrics>*/) {
  const { window: size = 20, threshold = 0.5, jitter = 0.2 } = tuning;
  const { minimumCalls: minimumNumberOfCalls = 10, openMs = 5000 } = tuning;
  const rule = { size, minimumNumberOfCalls, threshold: threshold - 1e-9 };
  const calls = new cockatiel.CountBreaker(rule); // Opens above its threshold.
  const { Closed, Open, HalfOpen } = cockatiel.CircuitState;
  let phase = { state: Closed, until: 0 };
  // <probes>
  let probesLeft = 0;
  // </probes>
  function enter(state: cockatiel.CircuitState) {
    const waitMs = openMs * (1 + jitter * (2 * Math.random() - 1));
    // <probes>
    const isNextProbe = state === phase.state;
    // </probes>
    phase = { state, until: state === Closed ? 0 : Date.now() + waitMs };
    // <probes>
    if (isNextProbe) return;
    probesLeft = tuning.probes ?? 1;
    // </probes>
    // <metrics>
    if (state === HalfOpen) meter.state = "half-open";
    else meter.state = state === Open ? "open" : "closed";
    // </metrics>
    console.warn(`Breaker for ${name} is ${cockatiel.CircuitState[state]}`);
  }
  return function admit(): Report {
    // <rejection-handler>
    if (Date.now() < phase.until) {
      throw retryAt(phase.until, new cockatiel.BrokenCircuitError());
    }
    // </rejection-handler>
    // <!rejection-handler>
    if (Date.now() < phase.until) throw new cockatiel.BrokenCircuitError();
    // </!rejection-handler>
    if (phase.state !== Closed) enter(HalfOpen);
    const { state } = phase;
    return (failed) => {
      if (failed === undefined || state !== phase.state) return;
      // <probes>
      if (!failed && state === HalfOpen && --probesLeft > 0) {
        phase.until = 0;
        return;
      }
      // </probes>
      if (!failed) calls.success(state);
      if (failed && calls.failure(state)) enter(Open);
      else if (state === HalfOpen) enter(Closed);
    };
  };
}

// <rejection-handler>
export function isRejection(error: unknown): boolean {
  return (
    error instanceof cockatiel.BrokenCircuitError ||
    error instanceof cockatiel.BulkheadRejectedError
  );
}
// </rejection-handler>
