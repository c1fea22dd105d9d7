import type { Latency } from './scenario';

/** How many standard deviations the 99th percentile lies above the median. */
const Z_99 = 2.326348;

/** A p50 and p99 stand for the log-normal distribution that has them. */
function sigmaOf({ p50, p99 }: Exclude<Latency, number>): number {
  return Math.log(p99 / p50) / Z_99;
}

export function sampleMs(latency: Latency, random: () => number): number {
  if (typeof latency === 'number') return latency;
  const normal = Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  return latency.p50 * Math.exp(sigmaOf(latency) * normal);
}

export function meanMs(latency: Latency): number {
  return typeof latency === 'number' ? latency : latency.p50 * Math.exp(sigmaOf(latency) ** 2 / 2);
}

export function p99Ms(latency: Latency): number {
  return typeof latency === 'number' ? latency : latency.p99;
}
