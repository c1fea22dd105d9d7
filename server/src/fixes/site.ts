import { entryFrom } from '../analysis/clients/client-entries';
import type { OutboundCall, Span } from '../analysis/inventory';
import { calleeName, type CallNode } from '../syntax/nodes';
import type { Bound, CallForm, ClientEntry } from '../catalog/client-entry';
import { CLIENTS } from '../catalog/clients';
import { writableBounds } from '../plan/bounds';
import { perRevision } from '../per-revision';
import { libraryCallBehind } from '../plan/root';
import type { Reviewer } from '../reviewer';
import type { Draft } from './edits/draft';
import { TooSlow, withhold } from './fix';

/** An outbound call with its syntax and what the catalog knows of it. */
export interface Site {
  call: OutboundCall;
  node: CallNode;
  file: string;
  entry: ClientEntry;
  form: CallForm;
  bounds: Bound[];
}

export function siteOf(draft: Draft, call: OutboundCall): Site {
  const { outsideVersion: outside } = call;
  if (outside?.isOlder)
    withhold(`${outside.package} ${outside.version} is older than Seawall knows, and may lack the option`);
  const node = draft.callAt(call.expression);
  const entry = CLIENTS.find(({ id }) => id === call.client) ?? declaredEntry(draft, call);
  const form = entry.calls[call.form] ?? withhold('its client is not in the catalog');
  return {
    call,
    node,
    file: call.at.file,
    entry,
    form,
    bounds: writableBounds(entry, form),
  };
}

function declaredEntry(draft: Draft, call: OutboundCall): ClientEntry {
  const node = draft.callAt(call.wrapper?.libraryCall ?? call.expression);
  const { clients } = draft.workspace.configFor(call.at.file).config;
  const named = clients.filter(({ calls }) =>
    calls.some((path) => [calleeName(node), '*'].includes(path.split('.').at(-1))),
  );
  const [only, rival] = clients.length === 1 ? clients : named;
  return only && !rival ? entryFrom(only) : withhold('more than one entry of "clients" may describe it');
}

export function libraryCallOf(reviewer: Reviewer, call: OutboundCall, at?: Span): OutboundCall {
  return (
    libraryCallBehind(reviewer, call, at) ??
    withhold(`${call.wrapper?.name} is in a file that is not reviewed`)
  );
}

/** Every call in the workspace. After each edit, the first answer takes as long as `seawall check`. */
export const everyCall = perRevision((reviewer): OutboundCall[] =>
  reviewer.workspace.sourceFiles().flatMap((file) => reviewer.review(file).inventory?.calls ?? []),
);

/** For a fix, which is put off where the answer has to come quickly. */
export function allCalls(draft: Draft, reviewer: Reviewer): OutboundCall[] {
  if (draft.isQuick) throw new TooSlow();
  return everyCall(reviewer);
}
