import ts from 'typescript';
import { FIX_LIMITS } from '../../limits';
import { evaluatedIn } from '../../syntax/evaluation';
import {
  calleeName,
  contains,
  isAccess,
  isAssignment,
  isCall,
  isFunction,
  ownerOf,
} from '../../syntax/nodes';
import { declarationOf } from '../../syntax/scopes';
import { bare, isNothing } from '../edits/options';

/** What a test tells the compiler of a reference. */
export interface Narrowing {
  path: string;
  /** `presence` rules out only null and undefined, where `type` picks from any union. */
  kind: 'presence' | 'type';
  /** It holds only if this property, whose truth was tested, tells the members of a union apart. */
  ifTaggedBy?: string;
  /** It comes from an assignment, and no test. */
  isAssigned?: boolean;
}

/** The same for `a.b`, `a?.b` and `a!.b`. */
export function pathOf(node: ts.Node): string {
  return node.getText().replace(/\?\.(?=\[)|[?!\s]/g, '');
}

/** The narrowings that may hold where an expression starts. */
export function narrowingsAt(target: ts.Node): Narrowing[] {
  const owner = ownerOf(target);
  return evaluatedIn((isFunction(owner) && owner.body) || owner)
    .filter(({ pos }) => pos <= target.pos)
    .flatMap((node): Narrowing[] => {
      if (isAssignment(node) && node.end <= target.pos) {
        const fillsIn = /^(\?\?|\|\|)=$/.test(node.operatorToken.getText());
        return [{ path: pathOf(node.left), kind: fillsIn ? 'presence' : 'type', isAssigned: true }];
      }
      const test = testOf(node);
      if (!test || test.end > target.pos || !(contains(node, target) || mayLeave(node))) return [];
      return ts.isSwitchStatement(node) ? comparedIn(test) : testedIn(test, FIX_LIMITS.conditionAliases);
    });
}

/** The expression that decides what a construct runs. */
export function testOf(node: ts.Node): ts.Expression | undefined {
  if (
    ts.isIfStatement(node) ||
    ts.isWhileStatement(node) ||
    ts.isDoStatement(node) ||
    ts.isSwitchStatement(node)
  )
    return node.expression;
  if (ts.isConditionalExpression(node) || ts.isForStatement(node)) return node.condition;
  if (ts.isBinaryExpression(node))
    return /^(&&|\|\||\?\?)$/.test(node.operatorToken.getText()) ? node.left : undefined;
  return isAssertion(node) ? node : undefined;
}

function isAssertion(node: ts.Node): node is ts.CallExpression {
  return (
    ts.isCallExpression(node) &&
    ts.isExpressionStatement(node.parent) &&
    /assert|invariant|\bok$|ensure|require|check|validate|verify|expect|guard|must/i.test(
      node.expression.getText(),
    )
  );
}

/** Whether code after a construct is reached on only some outcomes of its test. */
function mayLeave(node: ts.Node): boolean {
  if (ts.isIterationStatement(node, false) || isAssertion(node)) return true;
  if (ts.isExpression(node)) return ts.isExpressionStatement(node.parent);
  return evaluatedIn(node).some(
    (each) =>
      ts.isReturnStatement(each) ||
      ts.isThrowStatement(each) ||
      ts.isBreakOrContinueStatement(each) ||
      (ts.isExpressionStatement(each) && mayNeverReturn(each.expression)),
  );
}

function mayNeverReturn(node: ts.Node): boolean {
  return isCall(node) && !/^(push|set|append|add|delete|log|debug|info|warn)$/.test(calleeName(node) ?? '');
}

function testedIn(test: ts.Expression, aliases: number): Narrowing[] {
  const node = bare(test);
  const inner = (each: ts.Expression): Narrowing[] => testedIn(each, aliases);
  if (ts.isPrefixUnaryExpression(node)) return inner(node.operand);
  if (ts.isCallExpression(node)) {
    // A type guard narrows its arguments, or the object that it is a method of.
    const callee = bare(node.expression);
    const receivers =
      isAccess(callee) && /^(is|has|assert)[A-Z]/.test(calleeName(node) ?? '') ? [callee.expression] : [];
    const asserted = isAssertion(node) ? node.arguments.flatMap(inner) : [];
    return [
      ...[...node.arguments, ...receivers].flatMap((each) => read(each, 'type')),
      ...chainedIn(callee),
      ...asserted,
    ];
  }
  if (ts.isBinaryExpression(node)) {
    const operator = node.operatorToken.getText();
    const sides = [node.left, node.right];
    if (/^(&&|\|\||\?\?|,)$/.test(operator)) return sides.flatMap(inner);
    if (operator === 'in' || operator === 'instanceof') return sides.flatMap((each) => read(each, 'type'));
    if (!/^[=!]==?$/.test(operator)) return sides.flatMap(chainedIn);
    if (sides.some(isNothing)) return sides.flatMap(inner);
    return sides.flatMap(sides.some(isConstant) ? comparedIn : (each) => read(each, 'presence'));
  }
  const declaration = ts.isIdentifier(node) && aliases > 0 ? declarationOf(node) : undefined;
  const alias = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : undefined;
  const tagged: Narrowing[] = ts.isPropertyAccessExpression(node)
    ? [{ path: pathOf(node.expression), kind: 'type', ifTaggedBy: node.name.text }]
    : [];
  return [...read(node, 'presence'), ...tagged, ...(alias ? testedIn(alias, aliases - 1) : [])];
}

/** A literal, or a name that is written as constants and enums are. */
function isConstant(node: ts.Expression): boolean {
  return /^(['"`\d-]|(true|false)$)|(^|\.)[A-Z]/.test(bare(node).getText());
}

/** Comparing `a.kind` narrows `a` too. */
function comparedIn(side: ts.Expression): Narrowing[] {
  const node = bare(side);
  if (ts.isTypeOfExpression(node)) return read(node.expression, 'type');
  const isTag = isAccess(node) && !/\.(length|size)$/.test(node.getText());
  return [...read(node, 'type'), ...(isTag ? read(node.expression, 'type') : [])];
}

function read(expression: ts.Expression, kind: Narrowing['kind']): Narrowing[] {
  const node = bare(expression);
  return ts.isIdentifier(node) || isAccess(node)
    ? [{ path: pathOf(node), kind }, ...chainedIn(node)]
    : chainedIn(node);
}

/** A test of `a?.b` shows that there is an `a`. */
function chainedIn(node: ts.Node): Narrowing[] {
  if (!isAccess(node) && !ts.isCallExpression(node)) return [];
  const own: Narrowing[] = node.questionDotToken ? [{ path: pathOf(node.expression), kind: 'presence' }] : [];
  return [...own, ...chainedIn(node.expression)];
}
