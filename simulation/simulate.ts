import { System } from './engine/system';
import { parseScenario } from './parse-scenario';
import type { Results } from './results';

const TIMERS_BETWEEN_PAUSES = 4000;

/** Work that pauses every few milliseconds, so that a page can draw in between or drop it. */
export type Pausable<Result> = Generator<void, Result>;

/** Checks the scenario and runs it until every request that can end has ended. */
export function* simulateWithPauses(scenario: unknown): Pausable<Results> {
  const system = new System(parseScenario(scenario));
  while (system.clock.advance(TIMERS_BETWEEN_PAUSES)) yield;
  return system.results();
}

export function simulate(scenario: unknown): Results {
  return finish(simulateWithPauses(scenario));
}

export function finish<Result>(work: Pausable<Result>): Result {
  for (;;) {
    const next = work.next();
    if (next.done) return next.value;
  }
}
