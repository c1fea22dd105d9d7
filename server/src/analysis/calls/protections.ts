import { carriesTraffic } from '../entry-points/traffic';
import { ValueReader } from '../graph/value-reader';
import type { CallChain } from '../chains/call-chains';
import type { BreakerGuard, BulkheadGuard, Guard, OutboundCall, Protection } from '../inventory';
import type { LibraryCall } from '../clients/library-call';
import { optionAt } from '../clients/options';

const HOLDS_SLOTS = 'queues the excess without a bound, and its waiters still hold their slots';

/** Start-up and health probes need neither breaker nor bulkhead, so they count only if nothing else calls. */
function servingChains(chains: CallChain[]): CallChain[] {
  const serving = chains.filter(carriesTraffic);
  return serving.length > 0 ? serving : chains;
}

export function guardOn<Kind extends Guard['kind']>(
  chains: CallChain[],
  kind: Kind,
): Extract<Guard, { kind: Kind }> | undefined {
  return chains
    .flatMap(({ guards }) => guards)
    .findLast((guard): guard is Extract<Guard, { kind: Kind }> => guard.kind === kind);
}

function protectionOn<Kind extends 'breaker' | 'bulkhead'>(
  all: CallChain[],
  kind: Kind,
): Protection<Extract<Guard, { kind: Kind }>> {
  const chains = servingChains(all);
  const bare = chains.filter((chain) => !guardOn([chain], kind));
  const guard = guardOn(chains.slice(0, 1), kind);
  if (guard && bare.length === 0) return { state: 'present', guard };
  const reason = bare[0]?.uncertainty;
  if (reason && bare.every(({ uncertainty }) => uncertainty)) return { state: 'unknown', reason };
  return bare.length < chains.length
    ? { state: 'absent', note: `only some of its callers go through a ${kind}` }
    : { state: 'absent' };
}

export function breakerOn(chains: CallChain[]): Protection<BreakerGuard> {
  return protectionOn(chains, 'breaker');
}

export function bulkheadOn(chains: CallChain[], found: LibraryCall): Protection<BulkheadGuard> {
  const protection = protectionOn(chains, 'bulkhead');
  if (protection.state !== 'absent' || protection.note) return protection;
  const sockets = found.entry.socketLimits?.find(({ on, option }) =>
    optionAt(found, on, option, new ValueReader('all-callers')).some(({ node }) => node),
  );
  const limiter = guardOn(chains, 'limiter')?.library ?? sockets?.option.split('.').at(-1);
  return limiter ? { state: 'absent', note: `${limiter} ${HOLDS_SLOTS}` } : protection;
}

/** The deadline that leaves the least time for each attempt. */
export function enclosingDeadlineOn(
  chains: CallChain[],
  ownTimeoutAt: Guard['at'] | undefined,
): OutboundCall['enclosingDeadline'] {
  const byChain = chains.map(({ entry, guards }) => {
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
  const [tightest] = byChain
    .flat()
    .sort((first, second) => first.ms / first.attempts - second.ms / second.attempts);
  const isOnSomePaths = byChain.some((each) => each.every(({ ms }) => ms > 3 * (tightest?.ms ?? 0)));
  return tightest && isOnSomePaths ? { ...tightest, isOnSomePaths } : tightest;
}
