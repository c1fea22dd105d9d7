import { carriesTraffic } from '../entry-points/traffic';
import { Reader } from '../graph/reader';
import type { Route } from '../graph/routes';
import type { BreakerGuard, BulkheadGuard, Guard, OutboundCall, Protection } from '../inventory';
import type { LibraryCall } from './library-call';
import { optionAt } from './options';

const HOLDS_SLOTS = 'queues the excess without a bound, and its waiters still hold their slots';

/** Start-up and health probes need neither breaker nor bulkhead, so they count only if nothing else calls. */
function servingRoutes(routes: Route[]): Route[] {
  const serving = routes.filter(carriesTraffic);
  return serving.length > 0 ? serving : routes;
}

export function guardOn<Kind extends Guard['kind']>(
  routes: Route[],
  kind: Kind,
): Extract<Guard, { kind: Kind }> | undefined {
  return routes
    .flatMap(({ guards }) => guards)
    .findLast((guard): guard is Extract<Guard, { kind: Kind }> => guard.kind === kind);
}

function protectionOn<Kind extends 'breaker' | 'bulkhead'>(
  all: Route[],
  kind: Kind,
): Protection<Extract<Guard, { kind: Kind }>> {
  const routes = servingRoutes(all);
  const bare = routes.filter((route) => !guardOn([route], kind));
  const guard = guardOn(routes.slice(0, 1), kind);
  if (guard && bare.length === 0) return { state: 'present', guard };
  const reason = bare[0]?.doubt;
  if (reason && bare.every(({ doubt }) => doubt)) return { state: 'unknown', reason };
  return bare.length < routes.length
    ? { state: 'absent', note: `only some of its callers go through a ${kind}` }
    : { state: 'absent' };
}

export function breakerOn(routes: Route[]): Protection<BreakerGuard> {
  return protectionOn(routes, 'breaker');
}

export function bulkheadOn(routes: Route[], found: LibraryCall): Protection<BulkheadGuard> {
  const protection = protectionOn(routes, 'bulkhead');
  if (protection.state !== 'absent' || protection.note) return protection;
  const sockets = found.entry.socketLimits?.find(({ on, option }) =>
    optionAt(found, on, option, new Reader('joined')).some(({ node }) => node),
  );
  const limiter = guardOn(routes, 'limiter')?.library ?? sockets?.option.split('.').at(-1);
  return limiter ? { state: 'absent', note: `${limiter} ${HOLDS_SLOTS}` } : protection;
}

/** The deadline that leaves the least time for each attempt. */
export function enclosingDeadlineOn(
  routes: Route[],
  ownTimeoutAt: Guard['at'] | undefined,
): OutboundCall['enclosingDeadline'] {
  const byRoute = routes.map(({ entry, guards }) => {
    const attemptsBelow = (index: number): number =>
      guards
        .slice(index + 1)
        .reduce(
          (total, guard) =>
            total * (guard.kind === 'retry' && typeof guard.attempts === 'number' ? guard.attempts : 1),
          1,
        );
    const timeouts = guards.flatMap((guard, index) =>
      guard.kind === 'timeout' && guard.ms !== undefined && !guard.isSignalOnly && guard.at !== ownTimeoutAt
        ? [{ ms: guard.ms, at: guard.at, attempts: attemptsBelow(index), isRace: guard.ends === 'wait' }]
        : [],
    );
    return entry?.deadline ? [{ ...entry.deadline, attempts: attemptsBelow(-1) }, ...timeouts] : timeouts;
  });
  const [tightest] = byRoute
    .flat()
    .sort((first, second) => first.ms / first.attempts - second.ms / second.attempts);
  const isOnSomePaths = byRoute.some((each) => each.every(({ ms }) => ms > 3 * (tightest?.ms ?? 0)));
  return tightest && isOnSomePaths ? { ...tightest, isOnSomePaths } : tightest;
}
