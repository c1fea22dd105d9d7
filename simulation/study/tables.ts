import { meanOver, type Period, summarizeRoute } from '../results';
import { routesOf } from '../topology';
import type { Side } from './comparison';
import { formatMs, formatNumber, formatSuccess } from './format';

export const HOW_ROUTES_ARE_JUDGED =
  "An answer that takes longer than users wait is no success, also where a service in between waits on. The p99 is the wait of the route's own caller.";

/** The same cells for the page, the terminal and the exported file. */
export interface Table {
  subject: string;
  measures: string[];
  sides: string[];
  /** For each side, a cell per measure. */
  rows: { name: string; cells: string[][] }[];
}

export function routeTable(sides: readonly Side[], period: Period): Table {
  const routes = sides[0] ? routesOf(sides[0].scenario) : [];
  const rows = routes.map(({ key, service, name }) => ({
    name: `${service} ${name}`,
    cells: sides.map(({ results }) => {
      const { arrived, inTime, degraded, p99Ms } = summarizeRoute(results, key, period);
      const success = formatSuccess(inTime, degraded);
      return [formatNumber(arrived), success, p99Ms === undefined ? '–' : formatMs(p99Ms)];
    }),
  }));
  return {
    subject: 'Route',
    measures: ['calls', 'success', 'p99'],
    sides: sides.map(({ label }) => label),
    rows,
  };
}

export function serviceTable(sides: readonly Side[], period: Period): Table {
  const rows = Object.keys(sides[0]?.scenario.services ?? {}).map((name) => ({
    name,
    cells: sides.map(({ scenario, results }) => {
      const { workers, instances = 1 } = scenario.services[name] ?? {};
      const { busy, queued } = results.services.get(name) ?? {};
      const [inUse = '', waiting = ''] = [busy, queued].map((series) => meanOver(series, period).toFixed(1));
      return [workers ? `${inUse} of ${workers * instances}` : inUse, waiting];
    }),
  }));
  return { subject: 'Service', measures: ['busy', 'queued'], sides: sides.map(({ label }) => label), rows };
}
