import type { OutboundCall } from '../analysis/inventory';
import { sameSpan } from '../analysis/same-span';
import type { Reviewer } from '../reviewer';
import { boundOnClient, boundsOf } from './bounds';
import { isOrdinary, isUnbounded } from './timeout';

export const MANY_CALLERS = 25;

/** The library's own call behind a call of the user's wrapper. Absent where its file is not reviewed. */
export function libraryCallBehind(
  reviewer: Reviewer,
  call: OutboundCall,
  at = call.wrapper?.libraryCall,
): OutboundCall | undefined {
  if (!at) return call;
  const calls = reviewer.review(at.file).inventory?.calls;
  return calls?.find(({ expression, wrapper }) => !wrapper && sameSpan(expression, at));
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
    const neighbours = (reviewer.review(at.file).inventory?.calls ?? []).filter(
      (each) => !each.wrapper && sameSpan(each.clientCreation, clientCreation),
    );
    if (isClientExposed || neighbours.reduce((sum, each) => sum + bareRunsOf(reviewer, each), 0) > 1)
      return 'client';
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
  return runsOf(reviewer, library).filter((run) => isUnbounded(run) && isOrdinary(run)).length;
}
