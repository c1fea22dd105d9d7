import ts from 'typescript';
import type { FanOut } from '../inventory';
import type { Project } from '../project';
import { loopAround } from '../syntax/control-flow';
import { callsWithin } from '../syntax/file-index';
import {
  calleeName,
  contains,
  isAwaited,
  isCall,
  keyOf,
  receiverOf,
  spanOf,
  unwrap,
  type CallNode,
} from '../syntax/nodes';
import { declarationOf } from '../syntax/scopes';
import { writesTo } from '../syntax/writes';
import { evaluate } from '../values/evaluate';
import { openPlace } from '../values/frames';
import { bodiesOf, callsBeneath, dependenciesAmong, guardsAbove, outboundAmong } from './beneath';
import { hasBoundedSize } from './list-size';

/** Work that is started for each item of a list. */
interface Spread {
  list: ts.Expression;
  /** A callback, or the expression that a loop pushes. */
  work: ts.Expression;
}

const LOOKS_LIMITED = /limit|throttle|semaphore|queue|mutex|acquire|\bsema\b/i;

export function fanOutsIn(project: Project, source: ts.SourceFile): FanOut[] {
  return callsWithin(source).flatMap((node) => {
    const isJoin =
      /^(all|allSettled|any)$/.test(calleeName(node) ?? '') && keyOf(receiverOf(node)) === 'Promise';
    const spread = isJoin && node.arguments?.[0] && spreadIn(node.arguments[0], node);
    if (!spread) return [];
    const work = openPlace(project, spread.work);
    const callbacks = isCall(unwrap(work.node)) ? [] : bodiesOf(evaluate(work.node, work.frame));
    const reached = callsBeneath(callbacks.length > 0 ? callbacks : [work]);
    const calls = outboundAmong(reached);
    if (calls.length === 0) return [];
    const isCapped = calls.every((call) =>
      guardsAbove(call).some(({ kind }) => kind === 'limiter' || kind === 'bulkhead'),
    );
    const mayBeCapped = reached.some(
      ({ call, depth }) => depth < 2 && LOOKS_LIMITED.test(call.node.expression.getText().slice(0, 60)),
    );
    return {
      at: spanOf(node.expression),
      expression: spanOf(node),
      callback: spanOf(spread.work),
      bounded:
        isCapped || hasBoundedSize(openPlace(project, spread.list)) || (mayBeCapped ? undefined : false),
      dependencies: dependenciesAmong(calls),
    };
  });
}

function spreadIn(promises: ts.Expression, join: CallNode): Spread | undefined {
  const node = unwrap(promises);
  if (isCall(node)) {
    const list = receiverOf(node);
    const [first, second] = node.arguments ?? [];
    const name = calleeName(node);
    if (list && first && (name === 'map' || name === 'flatMap'))
      return second && keyOf(list) === '_' ? { list: first, work: second } : { list, work: first };
    if (list && name === 'filter') return spreadIn(list, join);
    return name === 'from' && first && second ? { list: first, work: second } : undefined;
  }
  const declaration = ts.isIdentifier(node) ? declarationOf(node) : undefined;
  if (!declaration || !ts.isVariableDeclaration(declaration) || !declaration.initializer) return undefined;
  if (!ts.isArrayLiteralExpression(declaration.initializer)) {
    return contains(declaration, join) || !isCall(unwrap(declaration.initializer))
      ? undefined
      : spreadIn(declaration.initializer, join);
  }
  for (const { kind, node: push } of writesTo(declaration).mutations) {
    const loop = loopAround(push);
    const work = kind === 'push' ? push.arguments?.[0] : undefined;
    // A loop that waits, for this call or for any other, paces itself.
    if (
      !loop ||
      !work ||
      !ts.isForOfStatement(loop) ||
      callsWithin(loop).some((call) => isAwaited(call) && !contains(work, call))
    )
      continue;
    if (!ts.isAwaitExpression(work)) return { list: loop.expression, work };
  }
  return undefined;
}
