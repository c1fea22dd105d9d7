import ts from 'typescript';
import { numberFrom } from '../graph/reader';
import type { RetryGuard } from '../inventory';
import { alwaysRunsOneOf, loopAround } from '../syntax/control-flow';
import { contains, spanOf } from '../syntax/nodes';
import { evaluate } from '../values/evaluate';
import type { Place } from '../values/value';

/** A loop that catches a call's failure and goes round again, but leaves on success. */
export function retryLoopAround({ node, frame }: Place): RetryGuard | undefined {
  const loop = loopAround(node);
  if (!loop || ts.isForOfStatement(loop) || ts.isForInStatement(loop)) return undefined;
  const attempt = ts.findAncestor(node, (each) => (each === loop ? 'quit' : ts.isTryStatement(each)));
  if (!attempt || !ts.isTryStatement(attempt) || !attempt.catchClause || !contains(attempt.tryBlock, node))
    return undefined;
  const leavesOnSuccess = attempt.tryBlock.statements.some(
    (each) => ts.isBreakStatement(each) || ts.isReturnStatement(each),
  );
  if (!leavesOnSuccess || alwaysRunsOneOf(attempt.catchClause.block, [])) return undefined;

  const test = ts.isForStatement(loop)
    ? loop.condition
    : (loop as ts.WhileStatement | ts.DoStatement).expression;
  const guard: RetryGuard = { kind: 'retry', at: spanOf(loop), library: 'loop' };
  if (!test || !ts.isBinaryExpression(test)) return guard;
  const [first, last] = [test.left, test.right].map((side) => numberFrom(evaluate(side, frame)));
  if (first === undefined || last === undefined) return guard;
  const includesLast = [ts.SyntaxKind.LessThanEqualsToken, ts.SyntaxKind.GreaterThanEqualsToken].includes(
    test.operatorToken.kind,
  );
  return { ...guard, attempts: Math.abs(last - first) + (includesLast ? 1 : 0) };
}
