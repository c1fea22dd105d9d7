import ts from 'typescript';
import type { FanOutGuard, Guard } from '../inventory';
import { loopAround } from '../syntax/control-flow';
import { calleeName, callTaking, isOwner, keyOf, receiverOf, spanOf } from '../syntax/nodes';
import { evaluate } from '../values/evaluate';
import type { Frame } from '../values/frames';
import type { Invocation } from '../values/value';

/** None of these waits for one callback's promise before it runs the next. */
const RUNS_ALL_AT_ONCE = /^(map|flatMap|forEach|each|from|mergeMap)$/;

/** The fan-out that a call makes of its callback, wherever its promises are awaited, if at all. */
export function fanOutOver({ node, frame }: Invocation): FanOutGuard | undefined {
  const name = calleeName(node) ?? '';
  const list = name === 'from' ? node.arguments?.[0] : receiverOf(node);
  if (!RUNS_ALL_AT_ONCE.test(name) || (name === 'from' && keyOf(receiverOf(node)) !== 'Array'))
    return undefined;
  if (!list && name !== 'mergeMap') return undefined;
  const taker = callTaking(node)?.call;
  const join = taker && keyOf(receiverOf(taker)) === 'Promise' ? taker : node;
  return { kind: 'fan-out', at: spanOf(join.expression), size: list && sizeOf(list, frame) };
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

/** How many calls one run through these guards can have in flight. */
export function widthOf(guards: readonly Guard[]): number {
  const sizes = guards.flatMap((guard) => (guard.kind === 'fan-out' ? (guard.size ?? Infinity) : []));
  const caps = guards.flatMap((guard) => (guard.kind === 'limiter' ? (guard.limit ?? Infinity) : []));
  // A limiter is there because many calls come at once, even where the fan-out itself is out of sight.
  const started = caps.length > 0 ? Infinity : sizes.reduce((product, size) => product * size, 1);
  return Math.min(started, ...caps);
}
