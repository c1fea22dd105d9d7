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
  /** Absent where each call is fixed where it stands. */
  shared?: { kind: 'client' | 'wrapper' | 'loop'; at: Span };
}

/** The calls that one change would protect. */
export function byRootCause(reviewer: Reviewer, exposures: Exposure[]): (Root & { exposures: Exposure[] })[] {
  const rooted = exposures.map((exposure) => ({ exposure, root: rootOf(reviewer, exposure) }));
  const groups = groupBy(rooted, ({ exposure: { call }, root: { cause, shared } }) => {
    if (!shared) return [cause, call.at.file, call.dependency.name].join('\0');
    // One timeout serves every host behind a client, but each host needs a breaker of its own.
    return [cause, spanKey(shared.at), cause === 'isolation' ? call.dependency.name : ''].join('\0');
  });
  return [...groups.values()].flatMap((group) =>
    group[0] ? { ...group[0].root, exposures: group.map(({ exposure }) => exposure) } : [],
  );
}

/** It picks the places that `plan/root.ts` does, from the inventories alone, since that parses the callers again. */
function rootOf(reviewer: Reviewer, exposure: Exposure): Root {
  const { call } = exposure;
  const library = libraryCallBehind(reviewer, call) ?? call;
  const wrapper = call.wrapper && ({ kind: 'wrapper', at: library.at } as const);
  const client = library.clientCreation && ({ kind: 'client', at: library.clientCreation } as const);
  if (faultOf(exposure, 'timeout')) {
    const shared = takesClientDefault(call, library)
      ? client
      : takesWrapperDefault(call)
        ? wrapper
        : undefined;
    if (shared) return { cause: 'timeout', shared };
  }
  if (faultOf(exposure, 'transaction')) return { cause: 'transaction' };
  if (faultOf(exposure, 'timeout', 'body'))
    return { cause: 'timeout', shared: call.leftToCallers.timeout ? wrapper : undefined };
  const loop = faultOf(exposure, 'fan-out', 'retry');
  if (loop) return { cause: 'load', shared: { kind: 'loop', at: loop.finding.at } };
  return { cause: 'isolation', shared: wrapper ?? client };
}

/** A transfer or a poll needs a value of its own, and a timeout that does not work is mended where it is. */
function takesClientDefault(call: OutboundCall, library: OutboundCall): boolean {
  const canBeBound = library.clientCreation !== undefined && boundOnClient(boundsOf(library)) !== undefined;
  return canBeBound && call.timeout.state === 'absent' && isOrdinary(call);
}

function takesWrapperDefault(call: OutboundCall): boolean {
  return call.leftToCallers.timeout || (call.timeout.state === 'absent' && isOrdinary(call));
}
