import type { OutboundCall, Span } from '../analysis/inventory';
import { spanKey } from '../analysis/same-span';
import { groupBy } from '../collections';
import { boundOnClient, boundsOf } from '../plan/bounds';
import { libraryCallBehind } from '../plan/root';
import { isOrdinary } from '../plan/timeout';
import type { Reviewer } from '../reviewer';
import type { Exposure } from './exposure';
import { faultOf } from './faults';
import type { Cause } from './risk';

export interface Root {
  cause: Cause;
  /** What the calls have in common. Absent where they only stand in one file. */
  shared?: { kind: 'client' | 'wrapper' | 'loop'; at: Span };
  /** Whether the fix goes there, and not on each call. */
  isFixedThere: boolean;
}

/** The calls that have one cause, in one client, wrapper, loop or file. */
export function byRootCause(reviewer: Reviewer, exposures: Exposure[]): (Root & { exposures: Exposure[] })[] {
  const rooted = exposures.map((exposure) => ({ exposure, root: rootOf(reviewer, exposure) }));
  const groups = groupBy(rooted, ({ exposure: { call }, root: { cause, shared } }) =>
    [cause, ...(shared ? [spanKey(shared.at)] : [call.at.file, call.dependency.name])].join('\0'),
  );
  return [...groups.values()].flatMap((group) => {
    const chosen = group.find(({ root }) => root.isFixedThere) ?? group[0];
    return chosen ? { ...chosen.root, exposures: group.map(({ exposure }) => exposure) } : [];
  });
}

/** It picks the places that `plan/root.ts` does, from the inventories alone, since that parses the callers again. */
function rootOf(reviewer: Reviewer, exposure: Exposure): Root {
  const { call } = exposure;
  const library = libraryCallBehind(reviewer, call) ?? call;
  const wrapper = call.wrapper && ({ kind: 'wrapper', at: library.at } as const);
  const client = library.clientCreation && ({ kind: 'client', at: library.clientCreation } as const);
  const atRoot = faultOf(exposure, 'timeout') && timeoutRootOf(call, library, client, wrapper);
  if (atRoot?.isFixedThere) return atRoot;
  if (faultOf(exposure, 'transaction')) return { cause: 'transaction', isFixedThere: false };
  if (atRoot) return atRoot;
  if (faultOf(exposure, 'body'))
    return { cause: 'timeout', shared: wrapper, isFixedThere: wrapper !== undefined };
  const loop = faultOf(exposure, 'fan-out', 'retry');
  if (loop && (isMostlyWithin(call, loop.finding.at) || !faultOf(exposure, 'breaker', 'bulkhead')))
    return { cause: 'load', shared: { kind: 'loop', at: loop.finding.at }, isFixedThere: true };
  return { cause: 'isolation', shared: wrapper ?? client, isFixedThere: (wrapper ?? client) !== undefined };
}

/** A cap on a loop does nothing for the entry points that reach the call another way. */
function isMostlyWithin({ paths }: OutboundCall, loop: Span): boolean {
  const within = paths.filter(({ guards }) =>
    guards.some(({ at }) => at.file === loop.file && at.start === loop.start),
  );
  return 2 * within.length > paths.length;
}

/** A transfer or a poll needs a value of its own, and a timeout that does not work is mended where it is. */
function timeoutRootOf(
  call: OutboundCall,
  library: OutboundCall,
  client: Root['shared'],
  wrapper: Root['shared'],
): Root {
  const isAbsent = call.timeout.state === 'absent';
  const takesDefault = isAbsent && isOrdinary(call);
  if (client && isAbsent && boundOnClient(boundsOf(library)))
    return { cause: 'timeout', shared: client, isFixedThere: takesDefault };
  if (wrapper && (isAbsent || call.leftToCallers.timeout))
    return { cause: 'timeout', shared: wrapper, isFixedThere: takesDefault || call.leftToCallers.timeout };
  return { cause: 'timeout', isFixedThere: false };
}
