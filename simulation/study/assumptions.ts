/** The same for every route and job, whatever it would take to fill a limit. */
export const ASSUMED_PER_SECOND = 1;
export const ASSUMED_SCHEDULE_PER_SECOND = 1 / 3600;

const P99_TO_P50 = 2.5;
const LEAST_PATIENCE_MS = 2000;

// These follow from other numbers, so the page works them out again when one of those is edited.

export function assumedP50(p99Ms: number): number {
  return Math.min(p99Ms, Math.ceil(p99Ms / P99_TO_P50));
}

export function assumedP99(p50Ms: number): number {
  return p50Ms * P99_TO_P50;
}

export function assumedPatience(healthyMs: number): number {
  return Math.max(LEAST_PATIENCE_MS, Math.ceil((5 * healthyMs) / 1000) * 1000);
}
