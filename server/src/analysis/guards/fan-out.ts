import ts from 'typescript';
import type { FanOutGuard } from '../inventory';
import { calleeName, callTaking, keyOf, receiverOf, spanOf } from '../syntax/nodes';
import { evaluate } from '../values/evaluate';
import type { Invocation } from '../values/value';

/** The fan-out that a call makes of its callback, as `list.map` does inside `Promise.all`. */
export function fanOutOver({ node, frame }: Invocation): FanOutGuard | undefined {
  const list = receiverOf(node);
  const all = list && calleeName(node) === 'map' ? callTaking(node)?.call : undefined;
  if (!list || !all || keyOf(receiverOf(all)) !== 'Promise') return undefined;
  const [only, other] = evaluate(list, frame);
  const size =
    only?.kind === 'array' && !other && !only.items.some(ts.isSpreadElement) ? only.items.length : undefined;
  return { kind: 'fan-out', at: spanOf(all.expression), size };
}
