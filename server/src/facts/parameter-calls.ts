import ts from 'typescript';
import { isThunkCall } from '../syntax/call-shapes';
import { callTaking, isAccess, isCall, keyOf, unwrap, type CallNode } from '../syntax/nodes';
import { declarationOf, isReference } from '../syntax/scopes';

/** Whether a callee may come from a caller: it starts at a parameter or a field that is not plain data by its type. */
export function isCallOfParameter(call: CallNode): boolean {
  return !isThunkCall(call) && startsAtParameter(call.expression, new Set());
}

/** Whether a value that is put away may be, or hold, something that came from a caller. */
export function holdsParameter(value: ts.Node): boolean {
  if (ts.isIdentifier(value)) return isReference(value) && startsAtParameter(value, new Set());
  return ts.forEachChild(value, holdsParameter) ?? false;
}

function startsAtParameter(expression: ts.Expression, seen: Set<ts.Node>): boolean {
  let root = unwrap(expression);
  let member: ts.Expression | undefined;
  while (isAccess(root) || isCall(root)) [member, root] = [root, unwrap(root.expression)];
  if (root.kind === ts.SyntaxKind.ThisKeyword)
    return member !== undefined && ts.isPropertyAccessExpression(member) && mayBeInjected(member);
  if (ts.isBinaryExpression(root))
    return [root.left, root.right].some((side) => startsAtParameter(side, seen));
  if (ts.isConditionalExpression(root))
    return [root.whenTrue, root.whenFalse].some((side) => startsAtParameter(side, seen));
  const declaration = ts.isIdentifier(root) ? declarationOf(root) : undefined;
  return (
    declaration !== undefined && !seen.has(declaration) && comesFromCaller(declaration, seen.add(declaration))
  );
}

function comesFromCaller(declaration: ts.Node, seen: Set<ts.Node>): boolean {
  if (ts.isBindingElement(declaration)) return comesFromCaller(declaration.parent.parent, seen);
  // A callback's arguments come from the call that it is written in, which is judged by itself.
  if (ts.isParameter(declaration))
    return !isPlainData(declaration.type) && !isInlineCallback(declaration.parent);
  if (!ts.isVariableDeclaration(declaration) || isPlainData(declaration.type)) return false;
  const loop = declaration.parent.parent;
  const value = ts.isForOfStatement(loop) ? loop.expression : declaration.initializer;
  return value ? startsAtParameter(value, seen) : ts.isVariableDeclarationList(declaration.parent);
}

function isInlineCallback(owner: ts.Node): boolean {
  const taker = callTaking(owner)?.call;
  return taker !== undefined && isAccess(unwrap(taker.expression));
}

/** All but the class's own methods, and fields that are plain data. */
function mayBeInjected(access: ts.PropertyAccessExpression): boolean {
  const members = ts.findAncestor(access, ts.isClassLike)?.members;
  const member = members?.find(({ name }) => keyOf(name) === access.name.text);
  if (!member) return true;
  return ts.isPropertyDeclaration(member) ? !isPlainData(member.type) : ts.isGetAccessor(member);
}

function isPlainData(type: ts.TypeNode | undefined): boolean {
  if (!type) return false;
  if (ts.isUnionTypeNode(type)) return type.types.every(isPlainData);
  if (ts.isArrayTypeNode(type)) return isPlainData(type.elementType);
  return ts.isLiteralTypeNode(type) || PRIMITIVES.has(type.kind);
}

const PRIMITIVES = new Set([
  ts.SyntaxKind.StringKeyword,
  ts.SyntaxKind.NumberKeyword,
  ts.SyntaxKind.BooleanKeyword,
  ts.SyntaxKind.BigIntKeyword,
  ts.SyntaxKind.UndefinedKeyword,
]);
