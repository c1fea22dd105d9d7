import ts from 'typescript';
import { loopAround } from '../../syntax/control-flow';
import {
  calleeName,
  contains,
  isAssignment,
  isCall,
  nodesWithin,
  ownerOf,
  receiverOf,
  unwrap,
} from '../../syntax/nodes';
import { declarationOf } from '../../syntax/scopes';
import { hasNoEffect, rootOf } from './known-calls';

/** What a node writes to, if it is an assignment, a count or a `push`. */
export function targetOf(node: ts.Node): ts.Expression | undefined {
  if (isAssignment(node)) return node.left;
  if (ts.isDeleteExpression(node)) return node.expression;
  if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node))
    return [ts.SyntaxKind.PlusPlusToken, ts.SyntaxKind.MinusMinusToken].includes(node.operator)
      ? node.operand
      : undefined;
  return isCall(node) && /^(push|unshift)$/.test(calleeName(node) ?? '') ? receiverOf(node) : undefined;
}

/** The function's own variable that a write stays in: the variable itself, or an object that was made for it. */
export function localBehind(target: ts.Expression): ts.VariableDeclaration | undefined {
  const root = rootOf(target);
  const declaration = ts.isIdentifier(root) ? declarationOf(root) : undefined;
  if (!declaration || !ts.isVariableDeclaration(declaration) || ts.isSourceFile(ownerOf(declaration)))
    return undefined;
  const value = declaration.initializer && unwrap(declaration.initializer);
  const isMadeHere = value && (ts.isObjectLiteralExpression(value) || ts.isArrayLiteralExpression(value));
  const isRebound = root === target && !ts.isPropertyAccessExpression(target.parent);
  return isRebound || isMadeHere ? declaration : undefined;
}

/** Whether a write sets a variable that goes on beyond one turn of the loop or callback that it is in. */
export function outlivesTurn(target: ts.Expression): boolean {
  const isRebound = ts.isIdentifier(target) && !ts.isPropertyAccessExpression(target.parent);
  const declaration = isRebound ? declarationOf(target) : undefined;
  return declaration !== undefined && !contains(turnAround(target), declaration);
}

export function turnAround(node: ts.Node): ts.Node {
  return loopAround(node) ?? ownerOf(node);
}

/** The first thing in some code that can be noticed outside its function, apart from what it returns. */
export function effectIn(
  code: readonly ts.Node[],
  isExcused?: (node: ts.Node) => boolean,
): ts.Node | undefined {
  return code.flatMap(nodesWithin).find((node) => {
    if (isExcused?.(node)) return false;
    const target = targetOf(node);
    if (target) return !localBehind(target);
    return isCall(node)
      ? !hasNoEffect(node)
      : ts.isThrowStatement(node) || ts.isTaggedTemplateExpression(node);
  });
}

/** The statements that a `return` in place of this one would keep from running. */
export function statementsAfter(statement: ts.Node): ts.Node[] {
  const owner = ownerOf(statement);
  const after: ts.Node[] = [];
  for (let child = statement; child !== owner; child = child.parent) {
    const { parent } = child;
    if (ts.isIterationStatement(parent, false)) after.push(parent.statement);
    else if ('statements' in parent)
      after.push(...(parent as ts.Block).statements.filter(({ pos }) => pos >= child.end));
  }
  return after;
}
