import { groupBy } from '../collections';
import { carriesTraffic, holdsTraffic } from '../analysis/entry-points/traffic';
import type { CallPath, Dependency, FileInventory, OutboundCall } from '../analysis/inventory';
import type { Report } from './rule';

/** What no steady traffic reaches needs a timeout, but no breaker or bulkhead. */
export function needsIsolation(call: OutboundCall): boolean {
  return hasPath(call, carriesTraffic);
}

/** A forgotten call holds no caller that a breaker could free. Its sockets still pile up without a bulkhead. */
export function isWaitedFor(call: OutboundCall): boolean {
  return hasPath(call, holdsTraffic);
}

function hasPath({ paths, isInTool }: OutboundCall, counts: (path: CallPath) => boolean): boolean {
  if (isInTool) return paths.some((path) => path.entry && counts(path));
  return paths.length === 0 || paths.some(counts);
}

/** A host that a user names is seldom called twice, so a breaker would have no failures to go by. */
export function needsBreaker(call: OutboundCall): boolean {
  return isWaitedFor(call) && !(call.dependency.isHostSupplied && call.paths.some(({ entry }) => entry));
}

/** A worker that takes one job at a time has no second slot to keep free. */
export function needsBulkhead(call: OutboundCall): boolean {
  const serving = call.paths.filter(carriesTraffic);
  const isSerial =
    serving.length > 0 &&
    serving.every(
      ({ entry, guards }) => entry?.concurrency?.size === 1 && guards.every(({ kind }) => kind !== 'fan-out'),
    );
  return needsIsolation(call) && !isSerial;
}

function hasManyHosts({ name, isHostSupplied, hosts }: Dependency): boolean {
  return isHostSupplied === true || hosts !== undefined || name.includes('*');
}

/** One report for each dependency that lacks a protection, on its first such call in the file. */
export function firstWithout(
  protection: 'breaker' | 'bulkhead',
  { calls }: FileInventory,
  describe: (call: OutboundCall) => string,
): Report[] {
  const isNeeded = protection === 'breaker' ? needsBreaker : needsBulkhead;
  const bare = calls.filter(
    (call) => call[protection].state === 'absent' && !call.leftToCallers.dependency && isNeeded(call),
  );
  // Supplied hosts are named after each function, but one variable may hold them all.
  const keyOf = ({ dependency }: OutboundCall): string =>
    (dependency.isHostSupplied && dependency.expression) || dependency.name;
  return [...groupBy(bare, keyOf).values()].flatMap(([call, ...others]) => {
    if (!call) return [];
    const state = call[protection];
    const note = state.state === 'absent' && state.note ? ` (${state.note})` : '';
    return {
      at: call.at,
      message: describe(call) + note + (hasManyHosts(call.dependency) ? '. Use one for each host' : ''),
      dependency: call.dependency.name,
      related: others.map(({ at }) => ({ at, message: `This call has no ${protection} either` })),
    };
  });
}

/** The calls whose timeout is decided where they stand. */
export function timedHere({ calls }: FileInventory): OutboundCall[] {
  return calls.filter(({ leftToCallers }) => !leftToCallers.timeout);
}

export function reportOn(call: OutboundCall, message: string, related: Report['related'] = []): Report {
  return { at: call.at, message, related };
}
