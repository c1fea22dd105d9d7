import { entryFrom } from '../analysis/calls/client-entries';
import type { OutboundCall } from '../analysis/inventory';
import { sameSpan } from '../analysis/same-span';
import { calleeName, type CallNode } from '../analysis/syntax/nodes';
import type { Bound, CallForm, ClientEntry } from '../catalog/client-entry';
import { CLIENTS } from '../catalog/clients';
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
  /** The timeout of the policy that the call is about to go under. */
  policyMs?: number;
}

export function siteOf(draft: Draft, call: OutboundCall): Site {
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

export function writableBounds(entry: ClientEntry, form: CallForm | undefined): Bound[] {
  const isPlainPath = (bound: Bound): boolean => !('option' in bound) || /^[\w.]+$/.test(bound.option);
  if (entry.sendsThrough?.bound) return [entry.sendsThrough.bound];
  return (form?.bounds ?? entry.bounds).filter((bound) => !bound.detectOnly && isPlainPath(bound));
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

/** The library's own call behind a call of the user's wrapper. */
export function libraryCallOf(
  reviewer: Reviewer,
  call: OutboundCall,
  at = call.wrapper?.libraryCall,
): OutboundCall {
  if (!at) return call;
  const calls = reviewer.review(at.file).inventory?.calls;
  return (
    calls?.find(({ expression, wrapper }) => !wrapper && sameSpan(expression, at)) ??
    withhold(`${call.wrapper?.name} is in a file that is not reviewed`)
  );
}

/** Every call in the workspace. Reviews are cached, but the first one takes as long as `seawall check`. */
export function allCalls(draft: Draft, reviewer: Reviewer): OutboundCall[] {
  if (draft.isQuick) throw new TooSlow();
  return draft.once('calls', () =>
    reviewer.workspace.sourceFiles().flatMap((file) => reviewer.review(file).inventory?.calls ?? []),
  );
}
