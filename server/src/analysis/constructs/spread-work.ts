import ts from 'typescript';
import { loopAround } from '../../syntax/control-flow';
import { callsWithin } from '../../syntax/file-index';
import {
  calleeName,
  callTaking,
  contains,
  hasModifier,
  isAwaited,
  isCall,
  keyOf,
  ownerOf,
  receiverOf,
  unwrap,
  type CallNode,
} from '../../syntax/nodes';
import { declarationOf } from '../../syntax/scopes';
import { writesTo } from '../../syntax/writes';

/** Work that is started for each item of a list. */
interface Spread {
  list: ts.Expression;
  /** A callback, or the expression that a loop pushes. */
  work: ts.Expression;
}

/** The work that a call waits for all at once or, with `forEach`, starts and leaves running. */
export function spreadBy(node: CallNode): Spread | undefined {
  const name = calleeName(node) ?? '';
  const receiver = receiverOf(node);
  const [first] = node.arguments ?? [];
  if (!receiver || !first) return undefined;
  if (name === 'forEach')
    return hasModifier(first, ts.SyntaxKind.AsyncKeyword) ? { list: receiver, work: first } : undefined;
  return /^(all|allSettled|any)$/.test(name) && keyOf(receiver) === 'Promise'
    ? spreadIn(first, node)
    : undefined;
}

/** How the promises that `join` waits for were started, if that was once for each item of a list. */
function spreadIn(promises: ts.Expression, join: CallNode): Spread | undefined {
  const node = unwrap(promises);
  if (isCall(node)) return mappedIn(node, join);
  if (ts.isArrayLiteralExpression(node))
    return node.elements
      .filter(ts.isSpreadElement)
      .map(({ expression }) => spreadIn(expression, join))
      .find(Boolean);
  const declaration = ts.isIdentifier(node) ? declarationOf(node) : undefined;
  if (!declaration || !ts.isVariableDeclaration(declaration) || !declaration.initializer) return undefined;
  const initial = unwrap(declaration.initializer);
  if (!ts.isArrayLiteralExpression(initial))
    return contains(declaration, join) || !isCall(initial) ? undefined : mappedIn(initial, join);
  return writesTo(declaration)
    .mutations.map(({ kind, node: push }) => (kind === 'push' ? pushedBy(push, declaration) : undefined))
    .find(Boolean);
}

function mappedIn(node: CallNode, join: CallNode): Spread | undefined {
  const list = receiverOf(node);
  const [first, second] = node.arguments ?? [];
  const name = calleeName(node);
  if (list && first && (name === 'map' || name === 'flatMap'))
    return second && keyOf(list) === '_' ? { list: first, work: second } : { list, work: first };
  if (list && name === 'filter') return spreadIn(list, join);
  return name === 'from' && first && second ? { list: first, work: second } : undefined;
}

function pushedBy(push: CallNode, promises: ts.VariableDeclaration): Spread | undefined {
  const work = push.arguments?.[0];
  const loop = loopAround(push) ?? callTaking(ownerOf(push))?.call;
  const list = loop && !contains(loop, promises) ? listOf(loop) : undefined;
  if (!work || !loop || !list || ts.isAwaitExpression(work)) return undefined;
  // A loop that waits, for this call or for any other, paces itself.
  const waits = callsWithin(loop).some((call) => isAwaited(call) && !contains(work, call));
  return waits ? undefined : { list, work };
}

function listOf(loop: ts.IterationStatement | CallNode): ts.Expression | undefined {
  if (isCall(loop)) return calleeName(loop) === 'forEach' ? receiverOf(loop) : undefined;
  if (ts.isForOfStatement(loop) || ts.isForInStatement(loop)) return loop.expression;
  const test = ts.isForStatement(loop) ? loop.condition : undefined;
  const end = test && ts.isBinaryExpression(test) ? test.right : undefined;
  return end && ts.isPropertyAccessExpression(end) && end.name.text === 'length' ? end.expression : undefined;
}
