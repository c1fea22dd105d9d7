import ts from 'typescript';
import { conditionsOf } from '../../syntax/control-flow';
import { callOf, callTaking, chainedCalls, contains, isAwaited, ownerOf } from '../../syntax/nodes';
import { resultOf } from '../../syntax/policy-result';
import { calleesOf } from '../graph/resolve';
import { invocationOf } from '../values/frames';
import { ofKind, type Invocation } from '../values/value';
import { bodyReadsOf, isReturned, responseMentionsOf } from './bodies';
import { clearsOf, finallyAround } from './controllers';

/** The `clearTimeout` that runs while the call is still under way, because the call is not awaited. */
export function earlyClear(call: Invocation, timers: Invocation[]): ts.Node | undefined {
  return clearBeforeSettling(resultOf(call.node), timers.flatMap(clearsOf));
}

/** A `finally` does not wait for a promise that its `try` returns. */
function clearBeforeSettling(promise: ts.Node, clears: ts.Node[]): ts.Node | undefined {
  const chain = [promise, ...chainedCalls(promise)];
  if (chain.some(isAwaited) || !isReturned(chain.at(-1) ?? promise)) return undefined;
  return clears.find((clear) => {
    const statement = finallyAround(clear);
    return statement && ownerOf(statement) === ownerOf(promise) && contains(statement.tryBlock, promise);
  });
}

/** A read of the body that comes after the timer has been cleared for good. */
export function readAfterClear(
  call: Invocation,
  timers: Invocation[],
  { here, inCallers } = bodyReadsOf(call),
): ts.Node | undefined {
  const [timer, rearmed] = timers;
  if (!timer || rearmed) return undefined;
  const clears = clearsOf(timer).filter((clear) => clear.pos >= call.node.end);
  const isBefore = (clear: ts.Node, read: ts.Node): boolean =>
    clear.end <= read.pos &&
    ownerOf(clear) === ownerOf(read) &&
    // `if (timer) clearTimeout(timer)` always runs when there is a timer.
    conditionsOf(clear, read).every(({ test }) => test && clear.getText().includes(test.getText()));
  const onReturn = clears.some(
    (clear) => !ts.findAncestor(clear, ts.isCatchClause) && isAroundOrIn(clear, call),
  );
  return (
    here.find(
      (read) =>
        clears.some((clear) => isBefore(clear, read)) || clearBeforeSettling(callOf(read) ?? read, clears),
    ) ?? (onReturn ? inCallers[0] : undefined)
  );
}

/** As in `const reply = await within((signal) => fetch(url, { signal }))`, whose helper clears the timer as it returns. */
export function readAfterHelper(call: Invocation, [timer, rearmed]: Invocation[]): ts.Node | undefined {
  const { owner, closure } = call.frame;
  const node = callTaking(owner)?.call;
  if (!timer || rearmed || !node || !closure || !responseMentionsOf(call)[0]?.some(isReturned))
    return undefined;
  const helper = invocationOf({ node, frame: closure });
  const timed = ownerOf(timer.node);
  const isTimedByHelper = ofKind(calleesOf(helper), 'function').some((callee) =>
    contains(callee.node, timed),
  );
  if (!isTimedByHelper || clearsOf(timer).every((clear) => ts.findAncestor(clear, ts.isCatchClause)))
    return undefined;
  const { here, inCallers } = bodyReadsOf(helper);
  return here[0] ?? inCallers[0];
}

function isAroundOrIn(clear: ts.Node, { node }: Invocation): boolean {
  const owner = ownerOf(clear);
  const taker = owner.parent;
  const isFinallyCallback =
    taker && ts.isCallExpression(taker) && /\.finally$/.test(taker.expression.getText());
  return owner === ownerOf(resultOf(node)) || Boolean(isFinallyCallback);
}
