import type { OutboundCall } from '../analysis/inventory';
import type { FoundRoute } from './survey';

/** The route that answers a request. A prefix that a proxy or a base URL adds may be missing on either side. */
export function routeAnswering({ request }: OutboundCall, routes: FoundRoute[]): FoundRoute | undefined {
  if (request.path === undefined) return undefined;
  const asked = segmentsOf(request.path);
  const scored = routes.flatMap((route) => {
    const { method = 'ALL', path } = route.entry ?? {};
    if (path === undefined || !['ALL', 'ANY', '*', request.method ?? method].includes(method)) return [];
    const offered = segmentsOf(path);
    const pairs = asked.slice(0, offered.length).map((segment, index) => [segment, offered[index]]);
    const alike = pairs.filter(([a, b]) => a === b).length;
    const isWhole = asked.length === offered.length;
    const fits =
      pairs.every(([a, b]) => a === b || b === '*') &&
      (isWhole || pairs.some(([a, b]) => a === b && a !== '*'));
    return fits ? [{ route, score: alike + (isWhole ? 100 : 0) }] : [];
  });
  return scored.sort((a, b) => b.score - a.score)[0]?.route;
}

/** The last first, with `*` for a parameter. */
function segmentsOf(path: string): string[] {
  const segments = path.replace(/\?.*/, '').split('/').filter(Boolean);
  return segments.map((segment) => (/^[:[{]|\*/.test(segment) ? '*' : segment)).reverse();
}
