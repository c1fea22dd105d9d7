import type { OutboundCall } from '../analysis/inventory';
import { getOrCreate } from '../collections';
import type { Reviewer } from '../reviewer';
import { boundOnClient, boundsOf } from './bounds';
import { libraryCallsOnClient, libraryCallsWrittenAt } from './call-index';
import { perRevision } from '../per-revision';
import { isOrdinary, isUnbounded } from './timeout';

export const MANY_CALLERS = 25;

/** Of a library call, or of a client's calls in one file, since each of those calls asks for the same count. */
const bareCounts = perRevision(() => new Map<OutboundCall | OutboundCall[], number>());

/** The library's own call behind a call of the user's wrapper. Absent where its file is not reviewed. */
export function libraryCallBehind(
  reviewer: Reviewer,
  call: OutboundCall,
  at = call.wrapper?.libraryCall,
): OutboundCall | undefined {
  if (!at) return call;
  return libraryCallsWrittenAt(reviewer.review(at.file).inventory, at)[0];
}

/** A library call as each of its wrapper's callers makes it, or else the call itself. */
export function runsOf(reviewer: Reviewer, library: OutboundCall): OutboundCall[] {
  const callers = reviewer.callersOf(library);
  return callers.length > 0 ? callers : [library];
}

/** Where one default would serve this call and others. A transfer or a poll needs a value of its own. */
export function rootOf(reviewer: Reviewer, call: OutboundCall): 'client' | 'wrapper' | undefined {
  const library = libraryCallBehind(reviewer, call);
  if (!library || call.timeout.state !== 'absent') return undefined;
  if (call.wrapper ? !isOrdinary(call) : bareRunsOf(reviewer, call) === 0) return undefined;

  const { clientCreation, isClientExposed, at } = library;
  if (clientCreation && boundOnClient(boundsOf(library))) {
    const neighbours = libraryCallsOnClient(reviewer.review(at.file).inventory, clientCreation);
    const count = (): number => neighbours.reduce((sum, each) => sum + bareRunsOf(reviewer, each), 0);
    if (isClientExposed || getOrCreate(bareCounts(reviewer), neighbours, count) > 1) return 'client';
  }
  return call.wrapper && bareRunsOf(reviewer, library) > 1 ? 'wrapper' : undefined;
}

/** Describing each of a great many callers takes as long as a review of their files. */
export function hasManyCallers({ callers }: OutboundCall): boolean {
  return (callers?.count ?? 0) > MANY_CALLERS;
}

/** How many ordinary calls go through a library call with no timeout. */
function bareRunsOf(reviewer: Reviewer, library: OutboundCall): number {
  if (hasManyCallers(library) && library.callers?.unbounded) return library.callers.unbounded;
  return getOrCreate(
    bareCounts(reviewer),
    library,
    () => runsOf(reviewer, library).filter((run) => isUnbounded(run) && isOrdinary(run)).length,
  );
}
