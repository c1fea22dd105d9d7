export type BreakerState = 'closed' | 'open' | 'half-open';

/** Each array has an item per simulated second. A request counts in the second of its arrival. */
export interface RouteSeries {
  arrived: number[];
  ok: number[];
  /** Those of `ok` that took longer than any user waits. A service in between may wait for ever. */
  late: number[];
  /** Answered by a fallback, here or further down. */
  degraded: number[];
  /** Answered with a 4xx. */
  declined: number[];
  failed: number[];
  /** How long each caller waited, for an answer or until it left. */
  waitsMs: number[][];
}

/** Time-weighted means per second, summed over the instances. */
export interface ServiceSeries {
  busy: number[];
  queued: number[];
  /** The most slots that one instance ever had in use. */
  peakBusy: number;
}

export interface BreakerEvent {
  atMs: number;
  dependency: string;
  state: BreakerState;
  caller: string;
  /** From 1, where the caller has several. */
  instance?: number;
}

export interface Results {
  seconds: number;
  routes: Map<string, RouteSeries>;
  services: Map<string, ServiceSeries>;
  events: BreakerEvent[];
}

/** In seconds; `to` is left out. */
export interface Period {
  from: number;
  to: number;
}

export interface RouteSummary {
  arrived: number;
  /** Shares from 0 to 1. Absent, like `p99Ms`, where nothing arrived. */
  ok?: number;
  /** As `ok`, without the answers that came too late for any user. */
  inTime?: number;
  degraded?: number;
  /** Infinite where more than one caller in a hundred is never answered. */
  p99Ms?: number;
}

export function summarizeRoute(results: Results, key: string, { from, to }: Period): RouteSummary {
  const series = results.routes.get(key);
  const arrived = sum(series?.arrived.slice(from, to) ?? []);
  if (!series || arrived === 0) return { arrived };
  const waits = Float64Array.from(series.waitsMs.slice(from, to).flat()).sort();
  return {
    arrived,
    ok: sum(series.ok.slice(from, to)) / arrived,
    inTime: (sum(series.ok.slice(from, to)) - sum(series.late.slice(from, to))) / arrived,
    degraded: sum(series.degraded.slice(from, to)) / arrived,
    p99Ms: waits[Math.ceil(arrived * 0.99) - 1] ?? Infinity,
  };
}

export function meanOver(series: readonly number[] | undefined, { from, to }: Period): number {
  const values = series?.slice(from, to) ?? [];
  return values.length === 0 ? 0 : sum(values) / values.length;
}

export function peakOver(series: readonly number[] | undefined, { from, to }: Period): number {
  return (series?.slice(from, to) ?? []).reduce((peak, value) => Math.max(peak, value), 0);
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** The form that `seawall simulate --format json` prints. */
export function resultsAsJson(results: Results): object {
  const round = (value = 0): number => Math.round(value * 1000) / 1000;
  const seconds = Array.from({ length: results.seconds }, (_, t) => ({
    t,
    routes: Object.fromEntries(
      [...results.routes].map(([key, { arrived, ok, degraded, declined }]) => [
        key,
        { arrived: arrived[t], ok: ok[t], degraded: degraded[t], declined: declined[t] },
      ]),
    ),
    services: Object.fromEntries(
      [...results.services].map(([name, { busy, queued }]) => [
        name,
        { busy: round(busy[t]), queued: round(queued[t]) },
      ]),
    ),
  }));
  const events = results.events.map((event) => ({ ...event, atMs: Math.round(event.atMs) }));
  return { version: 1, seconds, events };
}
