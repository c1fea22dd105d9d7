import ts from 'typescript';
import type { FanOutGuard } from '../inventory';
import { loopAround } from '../../syntax/control-flow';
import { callsWithin } from '../../syntax/file-index';
import { calleeName, callTaking, isFunction, isOwner, keyOf, receiverOf, spanOf } from '../../syntax/nodes';
import { evaluate } from '../values/evaluate';
import type { Frame } from '../values/frames';
import type { Invocation } from '../values/value';

/** None of these waits for one callback's promise before it runs the next. */
const RUNS_ALL_AT_ONCE = /^(map|flatMap|forEach|each|from|mergeMap)$/;

/** The fan-out that a call makes of its callback, wherever its promises are awaited, if at all. */
export function fanOutOver({ node, frame }: Invocation): FanOutGuard | undefined {
  const name = calleeName(node) ?? '';
  const list = name === 'from' ? node.arguments?.[0] : receiverOf(node);
  const isAllAtOnce = name === 'reduce' ? gathers(node.arguments?.[0]) : RUNS_ALL_AT_ONCE.test(name);
  if (!isAllAtOnce || (name === 'from' && keyOf(receiverOf(node)) !== 'Array')) return undefined;
  if (!list && name !== 'mergeMap') return undefined;
  const taker = callTaking(node)?.call;
  const join = taker && keyOf(receiverOf(taker)) === 'Promise' ? taker : node;
  return { kind: 'fan-out', at: spanOf(join.expression), size: list && sizeOf(list, frame) };
}

/** A reducer that neither awaits nor chains on its accumulator only gathers promises. */
function gathers(reducer: ts.Expression | undefined): boolean {
  if (!reducer || !isFunction(reducer) || !reducer.body) return false;
  const accumulator = reducer.parameters[0]?.name.getText();
  const chains = callsWithin(reducer).some(
    (call) => calleeName(call) === 'then' && keyOf(receiverOf(call)) === accumulator,
  );
  return !chains && !pauses(reducer.body);
}

/** A loop that never waits starts the calls of all its turns at once. */
export function fanOutAround({ node, frame }: Invocation): FanOutGuard | undefined {
  const loop = loopAround(node);
  if (!loop || pauses(loop) || ts.isReturnStatement(ts.findAncestor(node, ts.isStatement) ?? node))
    return undefined;
  const size = ts.isForOfStatement(loop) ? sizeOf(loop.expression, frame) : undefined;
  return { kind: 'fan-out', at: spanOf(node.expression), size };
}

function pauses(node: ts.Node): boolean {
  if (ts.isAwaitExpression(node) || ts.isYieldExpression(node)) return true;
  if (ts.isForOfStatement(node) && node.awaitModifier) return true;
  return !isOwner(node) && ts.forEachChild(node, pauses) === true;
}

function sizeOf(list: ts.Expression, frame: Frame): number | undefined {
  const [only, other] = evaluate(list, frame);
  return only?.kind === 'array' && !other && only.items.length > 0 && !only.items.some(ts.isSpreadElement)
    ? only.items.length
    : undefined;
}
