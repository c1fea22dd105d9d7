import ts from 'typescript';
import { conditionsOf } from '../../syntax/control-flow';
import { contains, isAwaited, ownerOf } from '../../syntax/nodes';
import { resultOf } from '../../syntax/policy-result';
import type { Invocation } from '../values/value';
import { bodyReadsOf, isReturned } from './bodies';
import { clearsOf, finallyAround } from './controllers';

/** The `clearTimeout` that runs while the call is still under way, because the call is not awaited. */
export function earlyClear(call: Invocation, timers: Invocation[]): ts.Node | undefined {
  const node = resultOf(call.node);
  if (isAwaited(node) || !isReturned(node)) return undefined;
  return timers.flatMap(clearsOf).find((clear) => {
    const statement = finallyAround(clear);
    return statement && ownerOf(statement) === ownerOf(node) && contains(statement.tryBlock, node);
  });
}

/** A read of the body that comes after the timer has been cleared for good. */
export function readAfterClear(call: Invocation, timers: Invocation[]): ts.Node | undefined {
  const [timer, rearmed] = timers;
  if (!timer || rearmed) return undefined;
  const clears = clearsOf(timer).filter((clear) => clear.pos >= call.node.end);
  const { here, inCallers } = bodyReadsOf(call);
  const isBefore = (clear: ts.Node, read: ts.Node): boolean =>
    clear.end <= read.pos &&
    ownerOf(clear) === ownerOf(read) &&
    // `if (timer) clearTimeout(timer)` always runs when there is a timer.
    conditionsOf(clear, read).every(({ test }) => test && clear.getText().includes(test.getText()));
  const onReturn = clears.some(
    (clear) => !ts.findAncestor(clear, ts.isCatchClause) && isAroundOrIn(clear, call),
  );
  return (
    here.find((read) => clears.some((clear) => isBefore(clear, read))) ??
    (onReturn ? inCallers[0] : undefined)
  );
}

function isAroundOrIn(clear: ts.Node, { node }: Invocation): boolean {
  const owner = ownerOf(clear);
  const taker = owner.parent;
  const isFinallyCallback =
    taker && ts.isCallExpression(taker) && /\.finally$/.test(taker.expression.getText());
  return owner === ownerOf(resultOf(node)) || Boolean(isFinallyCallback);
}
