import { getHeapStatistics } from 'node:v8';
import { ScenarioError } from '../../../simulation/parse-scenario';
import type { Pausable } from '../../../simulation/simulate';

const MEGABYTE = 2 ** 20;
/** The most that V8 sets aside for new objects. It counts as heap, and nothing that lasts can use it. */
const YOUNG_BYTES = 192 * MEGABYTE;
/** Of the rest. V8 collects halfway to its maximum, so garbage alone takes no run this far. */
const USABLE_SHARE = 0.9;

/** Runs a simulation to its end, or refuses it before it exhausts the heap. How much piles up shows only by running. */
export function finishWithinHeap<Result>(work: Pausable<Result>): Result {
  const heap = getHeapStatistics().heap_size_limit;
  const limit = USABLE_SHARE * Math.max(heap - YOUNG_BYTES, heap / 3);
  for (;;) {
    const next = work.next();
    if (next.done) return next.value;
    if (getHeapStatistics().used_heap_size > limit) {
      throw new ScenarioError(
        ['traffic'],
        `the requests that wait at once need more memory than the limit of ${Math.round(limit / MEGABYTE)} MB; ` +
          'lower perSecond or durationMs, or raise --max-old-space-size in NODE_OPTIONS',
      );
    }
  }
}
