import type { BreakerSettings } from '../analysis/inventory';
import { onBreakers } from './on-breakers';
import { defineRule } from './rule';
import { counted, duration } from './wording';

/** The limits lie well outside the usual tuning, so that a considered choice is left alone. */
function flawsIn({
  minimumCalls,
  consecutiveFailures,
  threshold,
  openMs,
  probes,
}: BreakerSettings): string[] {
  const isOutside = (value: number | undefined, low: number, high: number): value is number =>
    value !== undefined && (value < low || value > high);
  return [
    isOutside(minimumCalls, 3, Infinity) && 'it has no minimum volume, so one failure can open it',
    isOutside(consecutiveFailures, 3, Infinity) &&
      `${counted(consecutiveFailures, 'failure')} in a row can open it`,
    isOutside(threshold, 0.1, 0.9) &&
      `it opens at ${Math.round(threshold * 100)}% failures, where 50% is usual`,
    isOutside(openMs, 1000, 120_000) && `it stays open for ${duration(openMs)}, where 5 to 30 s is usual`,
    isOutside(probes, 1, 20) && `it takes ${probes} probes, where 3 to 5 is usual`,
  ].filter((flaw) => flaw !== false);
}

export const breakerTuning = defineRule({
  id: 'breaker-tuning',
  severity: 'information',
  summary: 'A breaker with no minimum volume, or settings far from the usual',
  check: onBreakers(({ settings }, guarded) => {
    const flaws = flawsIn(settings);
    return flaws.length > 0 && `The breaker for ${guarded} is badly tuned: ${flaws.join('; ')}`;
  }),
});
