import { System } from './engine/system';
import { parseScenario } from './parse-scenario';
import type { Results } from './results';

const TIMERS_PER_STEP = 4000;

/** Work that pauses every few milliseconds, so that a page can draw in between or drop it. */
export type Steps<Result> = Generator<void, Result>;

/** Checks the scenario and runs it until every request that can end has ended. */
export function* simulateInSteps(scenario: unknown): Steps<Results> {
  const system = new System(parseScenario(scenario));
  while (system.clock.advance(TIMERS_PER_STEP)) yield;
  return system.results();
}

export function simulate(scenario: unknown): Results {
  return finish(simulateInSteps(scenario));
}

export function finish<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
