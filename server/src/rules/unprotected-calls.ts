import { groupBy } from '../collections';
import { carriesTraffic } from '../analysis/entry-points/traffic';
import type { FileInventory, OutboundCall } from '../analysis/inventory';
import type { Report } from './rule';

/** Health probes and start-up calls need a timeout, but no breaker or bulkhead. */
export function needsIsolation({ paths }: OutboundCall): boolean {
  return paths.length === 0 || paths.some(carriesTraffic);
}

/** One report for each dependency that lacks a protection, on its first such call in the file. */
export function firstWithout(
  protection: 'breaker' | 'bulkhead',
  { calls }: FileInventory,
  describe: (call: OutboundCall) => string,
): Report[] {
  const bare = calls.filter(
    (call) => call[protection].state === 'absent' && !call.leftToCallers.dependency && needsIsolation(call),
  );
  return [...groupBy(bare, ({ dependency }) => dependency.name).values()].flatMap(([call, ...others]) => {
    if (!call) return [];
    const state = call[protection];
    const note = state.state === 'absent' && state.note ? ` (${state.note})` : '';
    return {
      at: call.at,
      message: describe(call) + note,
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
