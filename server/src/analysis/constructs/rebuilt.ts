import ts from 'typescript';
import { isOneOff } from '../entry-points/traffic';
import { FRAMEWORKS } from '../../catalog/frameworks';
import { constructionsOf } from '../graph/lifetime';
import { usesOf } from '../graph/resolve';
import { callChainsTo } from '../chains/call-chains';
import type { Span } from '../inventory';
import {
  accessOn,
  calleeName,
  callOf,
  callTaking,
  hasModifier,
  isAssignment,
  isAwaited,
  ownerOf,
  spanOf,
  withWrappers,
} from '../../syntax/nodes';
import { declarationOf } from '../../syntax/scopes';
import { recursion } from '../search';
import { isReturned } from '../timeouts/bodies';
import { laterMentionsOf } from '../timeouts/request-handles';
import { invocationOf } from '../values/frames';
import type { Invocation } from '../values/value';

/** The function that makes this object, uses it and drops it, each time that it runs for a request. */
export function rebuiltIn(made: Invocation): Span | undefined {
  return recursion(made.frame.project, () => undefined, rebuiltThrough)(made);
}

function rebuiltThrough(
  made: Invocation,
  inCaller: (call: Invocation) => Span | undefined,
): Span | undefined {
  const { node, frame } = made;
  const { owner, closure } = frame;
  if (!closure || (hasModifier(owner, ts.SyntaxKind.StaticKeyword) && ts.isPropertyDeclaration(owner)))
    return undefined;
  const inCallers = (calls: Invocation[]): Span | undefined =>
    calls.map((call) => inCaller(call)).find(Boolean);
  if (ts.isConstructorDeclaration(owner) || ts.isPropertyDeclaration(owner)) {
    if (isKept(node) && !/^this\./.test(withWrappers(node).parent.getText())) return undefined;
    const decorators = ts.getDecorators(owner.parent) ?? [];
    if (decorators.some((each) => FRAMEWORKS.some(({ requestScope }) => requestScope?.test(each.getText()))))
      return spanOf(owner.parent.name ?? owner);
    return inCallers(constructionsOf(owner.parent, closure).filter((call) => ts.isNewExpression(call.node)));
  }

  const mentions = [node, ...laterMentionsOf(node)];
  if (mentions.some(isKept)) return undefined;
  const own = mentions.filter((mention) => ownerOf(mention) === owner);
  if (own.some(isRun)) {
    const servesRequests = callChainsTo(made).some(({ entry }) => !isOneOff(entry));
    return servesRequests ? spanOf(ts.getNameOfDeclaration(owner as ts.Declaration) ?? owner) : undefined;
  }
  const compositions = own
    .flatMap((mention) => callTaking(mention)?.call ?? [])
    .filter((call) => calleeName(call) === 'wrap')
    .map((call) => invocationOf({ node: call, frame }));
  const callers = own.some(isReturned)
    ? usesOf(frame).flatMap((use) => (use.kind === 'called' ? [use.call] : []))
    : [];
  return inCallers([...compositions, ...callers]);
}

/** Stored in a field, a collection or a variable of an outer function. */
function isKept(mention: ts.Node): boolean {
  const outer = withWrappers(mention);
  const { parent } = outer;
  if (isAssignment(parent) && parent.right === outer) {
    const declaration = ts.isIdentifier(parent.left) ? declarationOf(parent.left) : undefined;
    return !declaration || ownerOf(declaration) !== ownerOf(mention);
  }
  const taker = callTaking(ts.isObjectLiteralExpression(parent.parent) ? parent.parent : mention)?.call;
  return taker !== undefined && /^(set|push|add|put)$/.test(calleeName(taker) ?? '');
}

function isRun(mention: ts.Node): boolean {
  const access = accessOn(mention);
  const call = access && callOf(access);
  if (!call) return false;
  const name = access.name.text;
  if (/^(on|once|fallback)$/.test(name)) return isRun(call);
  return /^(fire|execute)$/.test(name) || isAwaited(call) || isReturned(call);
}
