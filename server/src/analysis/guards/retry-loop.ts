import ts from 'typescript';
import { FAILURES } from '../../catalog/errors';
import { numberFrom } from '../graph/value-reader';
import type { RetryGuard } from '../inventory';
import { alwaysRunsOneOf, loopAround } from '../../syntax/control-flow';
import { contains, isAssignment, nodesWithin, spanOf } from '../../syntax/nodes';
import { evaluate } from '../values/evaluate';
import type { Invocation } from '../values/value';
import { steadyPauseIn } from './loop-pause';
import { mayRepeat, repeatsForEver } from './retry-fate';
import { Aftermath, testOf, type Arrival } from './retry-flow';

/** Any sign, in a test, that a loop counts its rounds, watches the clock or can be stopped. */
const KEEPS_COUNT =
  /\+\+|--|[<>]=? *(?!\s*[2-5]\d\d\b)|attempt|tries|retries|count|aborted|deadline|stop|shouldRetry|canRetry/i;
const STOPS_ITSELF = /throwIfAborted|\.shift\(|Promise\.race/;
const PARTICULAR_ERROR = /\.message\b|\b40[49]\b/;
const OUTAGE = /\b(429|5\d\d)\b|time.?out|timed.?out|ECONN|network|rate.?limit/i;
const FAILED_STATUS = /\.status(Code)?\s*(===?\s*(429|5\d\d)|>=\s*500)|![\w.]+\.ok\b/;
const GOOD_STATUS = /\.status(Code)?\s*(!==?\s*(429|5\d\d)|<\s*500)|^[\w.]+\.ok$/;

/** A loop that goes round again when a call fails, but leaves on success. */
export function retryLoopAround({ node, frame }: Invocation): RetryGuard | undefined {
  const loop = loopAround(node);
  if (!loop || ts.isForOfStatement(loop) || ts.isForInStatement(loop)) return undefined;
  if (!repeatsOnError(loop, node) && !repeatsOnStatus(loop, node)) return undefined;
  const fates = FAILURES.flatMap((end) => {
    const arrivals: Arrival[] = end.status === undefined ? ['throws'] : ['throws', 'returns'];
    return arrivals.map((arrival) => new Aftermath(end, frame, loop).ofCall(node, arrival));
  });
  if (!fates.some(mayRepeat)) return undefined;

  const test = testOf(loop);
  const backoffMs = steadyPauseIn(loop, frame);
  const pause = backoffMs === undefined ? {} : ({ backoffMs, isSteady: true } as const);
  const guard: RetryGuard = { kind: 'retry', at: spanOf(loop), library: 'loop', ...pause };
  const hasNoEnd =
    !test ||
    test.kind === ts.SyntaxKind.TrueKeyword ||
    flagOf(loop) !== undefined ||
    (FAILED_STATUS.test(test.getText()) && !/&&/.test(test.getText()));
  if (hasNoEnd)
    return mayKeepCount(loop) || !fates.some(repeatsForEver) ? guard : { ...guard, attempts: 'endless' };
  if (!ts.isBinaryExpression(test)) return guard;
  const [first, last] = [test.left, test.right].map((side) => numberFrom(evaluate(side, frame)));
  if (first === undefined || last === undefined) return guard;
  const includesLast = [ts.SyntaxKind.LessThanEqualsToken, ts.SyntaxKind.GreaterThanEqualsToken].includes(
    test.operatorToken.kind,
  );
  return { ...guard, attempts: Math.abs(last - first) + (includesLast ? 1 : 0) };
}

/** Code that goes again only after one particular error has mended its cause, and does not repeat in an outage. */
export function mendsOneError(tests: string[]): boolean {
  return tests.some((test) => PARTICULAR_ERROR.test(test)) && !tests.some((test) => OUTAGE.test(test));
}

/** The `done` of `while (!done)`. */
function flagOf(loop: ts.IterationStatement): string | undefined {
  const [, negated, compared] =
    /^(?:!(\w+)|(\w+) ===? (?:undefined|null|false))$/.exec(testOf(loop)?.getText() ?? '') ?? [];
  return negated ?? compared;
}

function setsFlag(node: ts.Node, loop: ts.IterationStatement): boolean {
  return isAssignment(node) && node.left.getText() === flagOf(loop);
}

function mayKeepCount(loop: ts.IterationStatement): boolean {
  const decides = (node: ts.Node): boolean =>
    ts.isBreakOrContinueStatement(node) ||
    ts.isReturnStatement(node) ||
    ts.isThrowStatement(node) ||
    setsFlag(node, loop);
  return (
    STOPS_ITSELF.test(loop.statement.getText()) ||
    nodesWithin(loop.statement).some(
      (node) =>
        ts.isIfStatement(node) &&
        KEEPS_COUNT.test(node.expression.getText()) &&
        nodesWithin(node).some(decides),
    )
  );
}

function leaves(statement: ts.Statement): boolean {
  const last = ts.isBlock(statement) ? statement.statements.at(-1) : statement;
  return last !== undefined && (ts.isBreakStatement(last) || ts.isReturnStatement(last));
}

function repeatsOnError(loop: ts.IterationStatement, node: ts.Node): boolean {
  const attempt = ts.findAncestor(node, (each) => (each === loop ? 'quit' : ts.isTryStatement(each)));
  if (!attempt || !ts.isTryStatement(attempt) || !attempt.catchClause || !contains(attempt.tryBlock, node))
    return false;
  const { block } = attempt.catchClause;
  const continues = nodesWithin(block).some(ts.isContinueStatement);
  const givesUp = !continues && (alwaysRunsOneOf(block, []) || leaves(block));
  const leavesOnSuccess =
    leaves(attempt.tryBlock) ||
    (continues && leaves(loop.statement)) ||
    attempt.tryBlock.statements.some(
      (each) => ts.isExpressionStatement(each) && setsFlag(each.expression, loop),
    );
  const tests = nodesWithin(block).flatMap((each) =>
    ts.isIfStatement(each) ? each.expression.getText() : ts.isVariableDeclaration(each) ? each.getText() : [],
  );
  const isSelective = nodesWithin(block).some(ts.isThrowStatement) && mendsOneError(tests);
  return leavesOnSuccess && !givesUp && !isSelective;
}

function repeatsOnStatus(loop: ts.IterationStatement, node: ts.Node): boolean {
  if (ts.isDoStatement(loop) || ts.isWhileStatement(loop)) {
    if (FAILED_STATUS.test(loop.expression.getText())) return true;
  }
  const block = ts.findAncestor(node, (each) => (each === loop ? 'quit' : ts.isBlock(each)));
  const later = block && ts.isBlock(block) ? block.statements.filter(({ pos }) => pos >= node.end) : [];
  return later.filter(ts.isIfStatement).some(({ expression, thenStatement }) => {
    const test = expression.getText();
    if (GOOD_STATUS.test(test)) return leaves(thenStatement);
    return FAILED_STATUS.test(test) && /\bcontinue\b/.test(thenStatement.getText()) && later.some(leaves);
  });
}
