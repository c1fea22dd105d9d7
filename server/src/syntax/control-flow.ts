import ts from 'typescript';
import {
  calleeName,
  callTaking,
  chainedCalls,
  contains,
  isAwaited,
  isOwner,
  ownerOf,
  withWrappers,
  type CallNode,
} from './nodes';
import { perNode } from './per-node';

/** A test that has a known outcome whenever some node runs. No test stands for a loop, case or catch. */
export interface Condition {
  test?: ts.Expression;
  holds: boolean;
}

/** The conditions under which a node runs within its function, leaving out those it shares with `other`. */
export function conditionsOf(node: ts.Node, other?: ts.Node): Condition[] {
  const conditions: Condition[] = [];
  for (let child = node; child.parent && !isOwner(child.parent); child = child.parent) {
    if (other && contains(child, other)) break;
    const condition = conditionOn(child);
    if (condition) conditions.push(condition);
  }
  return conditions;
}

function conditionOn(child: ts.Node): Condition | undefined {
  const { parent } = child;
  if (ts.isIfStatement(parent) && child !== parent.expression) {
    return { test: parent.expression, holds: child === parent.thenStatement };
  }
  if (ts.isConditionalExpression(parent) && child !== parent.condition) {
    return { test: parent.condition, holds: child === parent.whenTrue };
  }
  if (ts.isBinaryExpression(parent) && child === parent.right) {
    const operator = parent.operatorToken.kind;
    if (operator === ts.SyntaxKind.AmpersandAmpersandToken) return { test: parent.left, holds: true };
    if (operator === ts.SyntaxKind.BarBarToken || operator === ts.SyntaxKind.QuestionQuestionToken) {
      return { test: parent.left, holds: false };
    }
  }
  const mayBeSkipped =
    ts.isCaseOrDefaultClause(child) || ts.isCatchClause(child) || ts.isIterationStatement(parent, false);
  return mayBeSkipped ? { holds: true } : undefined;
}

/** The tests of the `if (…) return` statements that a node has got past. */
export function exitsBefore(node: ts.Node): Condition[] {
  const conditions: Condition[] = [];
  for (let child = node; child.parent && !isOwner(child.parent); child = child.parent) {
    if (!ts.isBlock(child.parent)) continue;
    for (const exit of exitsIn(child.parent)) {
      if (exit.pos >= child.pos) break;
      conditions.push({ test: exit.expression, holds: false });
    }
  }
  return conditions;
}

const exitsIn = perNode(({ statements }: ts.Block) =>
  statements.filter(ts.isIfStatement).filter(({ thenStatement }) => alwaysRunsOneOf(thenStatement, [])),
);

/** Whether every way through a statement either runs one of the nodes or leaves the function. */
export function alwaysRunsOneOf(statement: ts.Node, nodes: readonly ts.Node[]): boolean {
  const always = (child: ts.Node | undefined): boolean =>
    child !== undefined && alwaysRunsOneOf(child, nodes);
  if (ts.isReturnStatement(statement) || ts.isThrowStatement(statement)) return true;
  if (ts.isBlock(statement) || ts.isCaseOrDefaultClause(statement)) return statement.statements.some(always);
  if (ts.isIfStatement(statement)) return always(statement.thenStatement) && always(statement.elseStatement);
  if (ts.isTryStatement(statement)) return always(statement.tryBlock);
  if (ts.isSwitchStatement(statement)) {
    return statement.caseBlock.clauses.every((clause) => clause.statements.length === 0 || always(clause));
  }
  return ts.isExpressionStatement(statement) && nodes.includes(statement.expression);
}

/** The innermost loop around a node, within its function. */
export function loopAround(node: ts.Node): ts.IterationStatement | undefined {
  return ts.findAncestor(node.parent, (ancestor) =>
    isOwner(ancestor) ? 'quit' : ts.isIterationStatement(ancestor, false),
  ) as ts.IterationStatement | undefined;
}

/** Whether nothing waits for a call. One in a new promise may be waited for through its callback. */
export function isLeftRunning(call: CallNode): boolean {
  const last = chainedCalls(call).at(-1) ?? call;
  const { parent } = withWrappers(last);
  const isDropped = !isAwaited(last) && (ts.isExpressionStatement(parent) || ts.isVoidExpression(parent));
  if (!isDropped) return false;
  const taker = callTaking(ownerOf(call))?.call;
  return !taker || calleeName(taker) !== 'Promise';
}
