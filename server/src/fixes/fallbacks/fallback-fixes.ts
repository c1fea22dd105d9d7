import ts from 'typescript';
import type { OutboundCall } from '../../analysis/inventory';
import {
  nodesWithin,
  accessOn,
  isAwaited,
  isCall,
  isFunction,
  ownerOf,
  withWrappers,
  type CallNode,
} from '../../analysis/syntax/nodes';
import { declarationOf, isReference, referencesTo } from '../../analysis/syntax/scopes';
import type { Reviewer } from '../../reviewer';
import type { Draft } from '../edits/draft';
import type { Option } from '../edits/options';
import { insertStatementAfter } from '../edits/statements';
import { withhold, type Fix } from '../fix';
import type { Site } from '../site';
import { FULL_POLICY } from '../policy/policy-values';
import type { Protection } from '../policy/dependency-policy';
import { protectCall } from '../policy/protect';

/** `result` is the expression whose value the fallback stands in for. */
type Fallback = (draft: Draft, site: Site, result: CallNode) => Option;

const REFUSALS = {
  write: 'a write must not report a success that did not happen',
  payment: 'a payment must not report a success that did not happen; hold it as pending instead',
  unknown: 'the call is not known to be a read',
};

export function fallbackFixes(reviewer: Reviewer, call: OutboundCall): Fix[] {
  const fix = (title: string, fallback: Fallback): Fix => ({
    title,
    write: (draft) => addFallback(draft, reviewer, call, FULL_POLICY, fallback),
  });
  if (call.effect !== 'read') return [fix('Add a fallback', byDefault)];
  return [
    fix('Add a fallback: a default', byDefault),
    fix('Add a fallback: the last good value', lastGood),
    fix('Add a fallback: leave it out', leaveOut),
  ];
}

/** Protects a call with given values and the first kind of fallback that suits it. */
export function protectWithFallback(
  draft: Draft,
  reviewer: Reviewer,
  call: OutboundCall,
  values: Protection,
): void {
  const ways = [byDefault, leaveOut, lastGood].map(
    (fallback) => () => addFallback(draft, reviewer, call, values, fallback),
  );
  draft.firstOf(ways, 'no fallback suits it');
}

function addFallback(
  draft: Draft,
  reviewer: Reviewer,
  call: OutboundCall,
  values: Protection,
  fallback: Fallback,
): void {
  if (call.effect !== 'read') withhold(REFUSALS[call.effect]);
  if (call.wrapper) withhold(`it would apply to every caller of ${call.wrapper.name}`);
  if (call.paths.some(({ guards }) => guards.some(({ kind }) => kind === 'fallback')))
    withhold('it has a fallback already');
  protectCall(draft, reviewer, call, {
    ...values,
    callOptions(site, result) {
      if (site.call.operation !== 'request' || site.form.pinnedBody)
        withhold('nothing can stand in for a stream');
      return [fallback(draft, site, result)];
    },
  });
}

function byDefault(draft: Draft, site: Site, result: CallNode): Option {
  const returned = returnTypeOf(result);
  const shown = site.node.typeArguments?.[0]?.getText();
  const isList = (type: string | undefined): boolean => /\[\]$|^(Readonly)?Array</.test(type ?? '');
  const noDefault = 'no default can be told from its type; use another fallback, or write one';
  let code: string;
  if (site.entry.id === 'fetch') code = `Response.json(${isList(returned) ? '[]' : '{}'})`;
  else if (site.entry.id !== 'axios' || !readsOnly(result, 'data')) withhold(noDefault);
  else if (shown === undefined) code = `({ data: ${isList(returned) ? '[]' : '{}'} })`;
  else code = isList(shown) ? `({ data: [] as ${shown} })` : withhold(noDefault);
  draft.note(
    `The fallback for ${site.call.dependency.name} is an empty value. Check that its callers can use that.`,
  );
  return { name: 'fallback', value: `() => ${code}` };
}

/** What the function around a node is declared to give, without its `Promise`. */
function returnTypeOf(node: ts.Node): string | undefined {
  const owner = ownerOf(node);
  return (isFunction(owner) ? owner.type?.getText() : undefined)?.replace(/^Promise<(.*)>$/s, '$1');
}

function readsOnly(result: ts.Node, property: string): boolean {
  const { parent } = withWrappers(result);
  if (!ts.isVariableDeclaration(parent)) return isAwaited(result) && accessOn(result)?.name.text === property;
  if (parent.type || !isAwaited(result)) return false;
  if (ts.isIdentifier(parent.name))
    return referencesTo(parent).every((use) => accessOn(use)?.name.text === property);
  return parent.name.elements.every(
    (each) =>
      ts.isBindingElement(each) &&
      !each.dotDotDotToken &&
      (each.propertyName ?? each.name).getText() === property,
  );
}

function leaveOut(draft: Draft, { file }: Site, result: CallNode): Option {
  const returned = returnTypeOf(result) ?? (draft.styleOf(file).isTypeScript ? '' : 'undefined');
  const nothing = /(^|\| )(undefined|void)( \||$)/.test(returned)
    ? 'undefined'
    : /(^|\| )null( \||$)/.test(returned)
      ? 'null'
      : undefined;
  if (!nothing) withhold('its function must return a value; add "| undefined" to its return type first');
  const { parent } = withWrappers(result);
  const isHeld =
    ts.isVariableDeclaration(parent) && ts.isIdentifier(parent.name) && !parent.type && isAwaited(result);
  const statement = isHeld ? parent.parent.parent : undefined;
  if (
    isHeld &&
    statement &&
    ts.isVariableStatement(statement) &&
    statement.declarationList.declarations.length === 1
  ) {
    const answer = returned === 'void' ? 'return' : `return ${nothing}`;
    insertStatementAfter(draft, statement, `if (${parent.name.getText()} === ${nothing}) ${answer}`);
  } else if (!ts.isReturnStatement(parent) && !ts.isExpressionStatement(parent)) {
    withhold('its result is used at once; keep it in a constant first');
  }
  return { name: 'fallback', value: `() => ${nothing}` };
}

/** The key holds every variable that goes into the request, so that one user never gets another's answer. */
function lastGood(draft: Draft, site: Site): Option {
  const { entry, call, node } = site;
  if (entry.failure.shows === 'resolves' && entry.id !== 'fetch' && site.form.url !== undefined) {
    withhold(`the body of a ${entry.label} response can be read only once`);
  }
  if (call.clientCreation && !ts.isSourceFile(ownerOf(draft.callAt(call.clientCreation)))) {
    withhold('its client may differ from one caller to the next');
  }
  const inputs = (node.arguments ?? []).flatMap(inputsOf);
  return { name: 'lastGood', value: `[${inputs.join(', ')}]` };
}

/** JSON cannot tell two of these apart, and the key is JSON. */
const OPAQUE = /\b(Headers(Init)?|Request(Info|Init)?|URLSearchParams|FormData|Map|Set)\b/;

function inputsOf(argument: ts.Expression): string[] {
  if (ts.isNewExpression(argument) && !OPAQUE.test(argument.expression.getText()))
    return (argument.arguments ?? []).flatMap(inputsOf);
  if (ts.isObjectLiteralExpression(argument)) {
    return argument.properties.flatMap((property) => {
      if (/^(signal|abortSignal|timeout|maxNetworkRetries)$/.test(property.name?.getText() ?? '')) return [];
      if (ts.isShorthandPropertyAssignment(property)) return inputsOf(property.name);
      return ts.isPropertyAssignment(property)
        ? inputsOf(property.initializer)
        : withhold('its options may hold inputs that cannot be listed');
    });
  }
  const nodes = nodesWithin(argument);
  const declared = nodes.flatMap(
    (each) => (ts.isIdentifier(each) && isReference(each) && declarationOf(each)?.getText()) || [],
  );
  const isPure = (each: ts.Node): boolean =>
    !ts.isAwaitExpression(each) &&
    (!isCall(each) || /^(encodeURI(Component)?|String)$/.test(each.expression.getText()));
  if (!nodes.every(isPure) || declared.some((text) => OPAQUE.test(text)))
    withhold('its inputs cannot be listed for a key; put them in plain constants first');
  return [argument.getText()];
}
