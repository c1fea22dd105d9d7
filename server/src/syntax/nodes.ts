import ts from 'typescript';
import type { Span } from './span';

export type CallNode = ts.CallExpression | ts.NewExpression;
export type FunctionNode = ts.FunctionLikeDeclaration;
/** A piece of code that runs as a unit. */
export type Owner = FunctionNode | ts.PropertyDeclaration | ts.ClassStaticBlockDeclaration | ts.SourceFile;

export function isCall(node: ts.Node): node is CallNode {
  return node.kind === ts.SyntaxKind.CallExpression || node.kind === ts.SyntaxKind.NewExpression;
}

export function isFunction(node: ts.Node): node is FunctionNode {
  return isFunctionKind(node.kind);
}

function isFunctionKind(kind: ts.SyntaxKind): boolean {
  switch (kind) {
    case ts.SyntaxKind.ArrowFunction:
    case ts.SyntaxKind.FunctionExpression:
    case ts.SyntaxKind.FunctionDeclaration:
    case ts.SyntaxKind.MethodDeclaration:
    case ts.SyntaxKind.Constructor:
    case ts.SyntaxKind.GetAccessor:
    case ts.SyntaxKind.SetAccessor:
      return true;
    default:
      return false;
  }
}

export function isAccess(node: ts.Node): node is ts.AccessExpression {
  return ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);
}

export function isOwner(node: ts.Node): node is Owner {
  return isOwnerKind(node.kind);
}

function isOwnerKind(kind: ts.SyntaxKind): boolean {
  return (
    isFunctionKind(kind) ||
    kind === ts.SyntaxKind.PropertyDeclaration ||
    kind === ts.SyntaxKind.ClassStaticBlockDeclaration ||
    kind === ts.SyntaxKind.SourceFile
  );
}

/** The innermost owner around a node. A decorator runs outside the member that it decorates. */
export function ownerOf(node: ts.Node): Owner {
  let current = node.parent ?? node;
  // Nodes come in so many shapes that each read of a kind is slow, and this is the hottest loop.
  for (let { kind } = current; !isOwnerKind(kind); { kind } = current) {
    if (kind === ts.SyntaxKind.Decorator) current = ts.findAncestor(current, ts.isClassLike) ?? current;
    current = current.parent;
  }
  return current as Owner;
}

type Transparent =
  | ts.ParenthesizedExpression
  | ts.AssertionExpression
  | ts.SatisfiesExpression
  | ts.NonNullExpression
  | ts.AwaitExpression;

function isTransparent(node: ts.Node): node is Transparent {
  switch (node.kind) {
    case ts.SyntaxKind.ParenthesizedExpression:
    case ts.SyntaxKind.AsExpression:
    case ts.SyntaxKind.TypeAssertionExpression:
    case ts.SyntaxKind.SatisfiesExpression:
    case ts.SyntaxKind.NonNullExpression:
    case ts.SyntaxKind.AwaitExpression:
      return true;
    default:
      return false;
  }
}

/** Compilers write `(0, module.name)(…)` for a call without `this`. */
function isCommaExpression(node: ts.Node): node is ts.BinaryExpression {
  return ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.CommaToken;
}

/** The expression inside parentheses, casts and `await`. */
export function unwrap(expression: ts.Expression): ts.Expression {
  if (isTransparent(expression)) return unwrap(expression.expression);
  return isCommaExpression(expression) ? unwrap(expression.right) : expression;
}

/** The node with the parentheses, casts and `await` that surround it. */
export function withWrappers(node: ts.Node): ts.Node {
  const { parent } = node;
  const wraps = parent && (isTransparent(parent) || (isCommaExpression(parent) && parent.right === node));
  return wraps ? withWrappers(parent) : node;
}

export function isAwaited(node: ts.Node): boolean {
  return ts.isAwaitExpression(node.parent) || (isTransparent(node.parent) && isAwaited(node.parent));
}

export function contains(outer: ts.Node, inner: ts.Node): boolean {
  return outer.pos <= inner.pos && inner.end <= outer.end && outer.getSourceFile() === inner.getSourceFile();
}

export function spanOf(node: ts.Node): Span {
  const source = node.getSourceFile();
  return { file: source.fileName, start: node.getStart(source), end: node.end };
}

/** The name of a property, where it is written out. */
export function keyOf(name: ts.Node | undefined): string | undefined {
  if (!name) return undefined;
  if (ts.isMemberName(name) || ts.isStringLiteralLike(name) || ts.isNumericLiteral(name)) return name.text;
  return ts.isComputedPropertyName(name) && ts.isStringLiteralLike(name.expression)
    ? name.expression.text
    : undefined;
}

/** `get` for `api.get(…)`, `fetch` for `fetch(…)`. */
export function calleeName(call: CallNode): string | undefined {
  const callee = unwrap(call.expression);
  return keyOf(ts.isPropertyAccessExpression(callee) ? callee.name : callee);
}

export function receiverOf(call: CallNode): ts.Expression | undefined {
  const callee = unwrap(call.expression);
  return isAccess(callee) ? callee.expression : undefined;
}

/** The call that has this node as its callee. */
export function callOf(node: ts.Node): CallNode | undefined {
  const outer = withWrappers(node);
  return isCall(outer.parent) && outer.parent.expression === outer ? outer.parent : undefined;
}

/** The call that has this node as one of its arguments. */
export function callTaking(node: ts.Node): { call: CallNode; index: number } | undefined {
  if (ts.isSourceFile(node)) return undefined;
  const outer = withWrappers(node);
  if (!outer.parent || !isCall(outer.parent)) return undefined;
  const index = outer.parent.arguments?.findIndex((argument) => argument === outer) ?? -1;
  return index < 0 ? undefined : { call: outer.parent, index };
}

/** The access `node.name`, where the node is its object. */
export function accessOn(node: ts.Node): ts.PropertyAccessExpression | undefined {
  const outer = withWrappers(node);
  const { parent } = outer;
  return ts.isPropertyAccessExpression(parent) && parent.expression === outer ? parent : undefined;
}

/** The methods that are chained to an expression, in order: `.a(…).b(…)`. */
export function chainedCalls(node: ts.Node): CallNode[] {
  const access = accessOn(node);
  const call = access && callOf(access);
  return call ? [call, ...chainedCalls(call)] : [];
}

export function isAssignment(node: ts.Node): node is ts.BinaryExpression {
  return (
    ts.isBinaryExpression(node) &&
    node.operatorToken.kind >= ts.SyntaxKind.FirstAssignment &&
    node.operatorToken.kind <= ts.SyntaxKind.LastAssignment
  );
}

/** The assignment that has this node on its left. */
export function assignmentTo(node: ts.Node): ts.BinaryExpression | undefined {
  const outer = withWrappers(node);
  return isAssignment(outer.parent) && outer.parent.left === outer ? outer.parent : undefined;
}

export function hasModifier(node: ts.Node, kind: ts.ModifierSyntaxKind): boolean {
  return ts.canHaveModifiers(node) && (ts.getModifiers(node)?.some((each) => each.kind === kind) ?? false);
}

/** The name that a function goes by, for people to read. */
export function nameOf(owner: Owner): string | undefined {
  if (ts.isSourceFile(owner)) return undefined;
  const { parent } = withWrappers(owner);
  if (ts.isClassLike(parent)) {
    const member = ts.isConstructorDeclaration(owner) ? 'constructor' : keyOf(owner.name);
    return [parent.name?.text, member].filter(Boolean).join('.');
  }
  if (owner.name) return keyOf(owner.name);
  if (ts.isPropertyDeclaration(parent)) return nameOf(parent);
  if (ts.isVariableDeclaration(parent) || ts.isPropertyAssignment(parent)) return keyOf(parent.name);
  return isAssignment(parent) && ts.isPropertyAccessExpression(parent.left)
    ? parent.left.name.text
    : undefined;
}

export function nodesWithin(root: ts.Node): ts.Node[] {
  const nodes: ts.Node[] = [];
  const visit = (node: ts.Node): void => {
    nodes.push(node);
    ts.forEachChild(node, visit);
  };
  visit(root);
  return nodes;
}
