import type { FileInventory, OutboundCall, Span } from '../analysis/inventory';
import { spanKey } from '../analysis/same-span';
import { groupBy } from '../collections';
import { perNode } from '../syntax/per-node';

type Lookup = (inventory: FileInventory | undefined, span: Span) => OutboundCall[];

/** A file may hold thousands of calls, and a bulk fix looks up each of them. */
function lookupBy(spanOf: (call: OutboundCall) => Span | undefined): Lookup {
  const indexOf = perNode(({ calls }: FileInventory) =>
    groupBy(calls, (call) => {
      const span = spanOf(call);
      return span && spanKey(span);
    }),
  );
  return (inventory, span) => (inventory && indexOf(inventory).get(spanKey(span))) ?? [];
}

export const callsReportedAt = lookupBy(({ at }) => at);
export const libraryCallsWrittenAt = lookupBy(({ wrapper, expression }) =>
  wrapper ? undefined : expression,
);
export const libraryCallsOnClient = lookupBy(({ wrapper, clientCreation }) =>
  wrapper ? undefined : clientCreation,
);
