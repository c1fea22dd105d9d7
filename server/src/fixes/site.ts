import ts from 'typescript';
import { entryFrom } from '../analysis/calls/client-entries';
import type { OutboundCall, Span } from '../analysis/inventory';
import { calleeName, isFunction, keyOf, type CallNode } from '../analysis/syntax/nodes';
import { declarationOf } from '../analysis/syntax/scopes';
import type { Bound, CallForm, ClientEntry } from '../catalog/client-entry';
import { CLIENTS } from '../catalog/clients';
import type { Reviewer } from '../reviewer';
import type { Draft } from './edits/draft';
import { bare, slotAt, type OptionsSlot } from './edits/options';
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

export function sameSpan(first: Span | undefined, second: Span | undefined): boolean {
  return !!first && first.file === second?.file && first.start === second.start && first.end === second.end;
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

const OPTION_KEYS =
  /^(signal|abortSignal|timeout|deadline|headers|max(Network)?Retries|idempotencyKey|stripe(Account|Context)|apiKey|apiVersion|onProgress|blockSize|concurrency|json)$/;

/** Which argument holds the call's options. */
export function optionsOf({ node, form, entry }: Site): OptionsSlot {
  const usual = form.options ?? withhold(`this ${entry.label} call takes no options`);
  const all = [...(node.arguments ?? [])];
  const from = Math.max(1, form.optionsFloat?.from ?? 1);
  const callback = all.findIndex((each, index) => index >= from && isCallback(bare(each)));
  const args = callback < 0 ? all : all.slice(0, callback);
  if (form.optionsFloat && args.some(ts.isSpreadElement)) withhold('its arguments are spread');
  return slotAt(node, form.optionsFloat ? floatingIndex(args, form, usual) : usual, form.filler, args.length);
}

function floatingIndex(args: ts.Expression[], { optionsFloat, filler }: CallForm, usual: number): number {
  const index = args.length - 1;
  const last = args[index] && bare(args[index]);
  if (!last) return usual;
  const looksLikeOptions = ts.isObjectLiteralExpression(last)
    ? last.properties.some(({ name }) => OPTION_KEYS.test(keyOf(name) ?? ''))
    : /opt(ion)?s(\(.*\))?$/i.test(last.getText());
  if (looksLikeOptions && index >= (optionsFloat?.from ?? usual) && (index > 0 || usual === 0)) return index;
  if (filler !== '{}') {
    const isMetadata = /meta|^md$/i.test(last.getText()) && !ts.isObjectLiteralExpression(last);
    return index < usual ? usual : isMetadata || ts.isLiteralExpression(last) ? args.length : index;
  }
  // Ids, then parameters, then options: a second id pushes the other two back.
  const ids = args.findIndex((each) => !looksLikeId(bare(each)));
  const idCount = ids < 0 ? args.length : ids;
  if (idCount > 1) return idCount + 1;
  return usual > 1 && index === usual ? usual : Math.max(usual, args.length);
}

function looksLikeId(node: ts.Expression): boolean {
  return (
    ts.isStringLiteralLike(node) ||
    ts.isTemplateExpression(node) ||
    /(\bid|_id|Id|ID)!?$/.test(node.getText())
  );
}

export function isCallback(node: ts.Expression): boolean {
  if (isFunction(node)) return true;
  const declaration = ts.isIdentifier(node) ? declarationOf(node) : undefined;
  const value = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : declaration;
  if (value && isFunction(value)) return true;
  return /^(this\.)?(cb|callback|done|resolve|on[A-Z]\w*|handle[A-Z]\w*|\w+(Callback|Handler))(\.bind\(.*\))?$/.test(
    node.getText(),
  );
}
