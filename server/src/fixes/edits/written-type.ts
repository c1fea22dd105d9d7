import ts from 'typescript';
import { FIX_LIMITS } from '../../limits';
import { keyOf } from '../../syntax/nodes';
import { declarationOf, typeDeclarationOf } from '../../syntax/scopes';

/** What gives an expression its type, where its own file shows that: an annotation, or else a value. */
export function writtenTypeOf(node: ts.Node | undefined, hops = FIX_LIMITS.typeHops): ts.Node | undefined {
  if (!node || hops === 0) return undefined;
  const next = (inner: ts.Node | undefined): ts.Node | undefined => writtenTypeOf(inner, hops - 1);
  if (ts.isIdentifier(node)) return next(declarationOf(node));
  if (ts.isPropertyAccessExpression(node)) return next(memberOf(next(node.expression), node.name.text));
  if (ts.isBindingElement(node)) {
    if (node.dotDotDotToken) return next(node.parent.parent);
    return next(memberOf(next(node.parent.parent), keyOf(node.propertyName ?? node.name)));
  }
  if (ts.isAssertionExpression(node)) return node.type;
  if (ts.isParenthesizedExpression(node) || ts.isNonNullExpression(node)) return next(node.expression);
  if (ts.isShorthandPropertyAssignment(node)) return next(node.name);
  if (ts.isPropertyAssignment(node)) return next(node.initializer);
  if (ts.isPropertySignature(node)) return node.type;
  if (ts.isVariableDeclaration(node) || ts.isParameter(node) || ts.isPropertyDeclaration(node))
    return node.type ?? next(node.initializer);
  return node.kind === ts.SyntaxKind.ThisKeyword ? ts.findAncestor(node, ts.isClassLike) : node;
}

/** The declaration of a property in a type, class or object that is written out. */
export function memberOf(
  type: ts.Node | undefined,
  key: string | undefined,
  hops = FIX_LIMITS.typeHops,
): ts.Node | undefined {
  if (!type || hops === 0) return undefined;
  const named = (members: readonly ts.NamedDeclaration[]): ts.Node | undefined =>
    members.find(({ name }) => keyOf(name) === key);
  if (ts.isTypeLiteralNode(type) || ts.isInterfaceDeclaration(type)) return named(type.members);
  if (ts.isObjectLiteralExpression(type)) return named(type.properties);
  if (ts.isClassLike(type))
    return named([...type.members, ...(type.members.find(ts.isConstructorDeclaration)?.parameters ?? [])]);
  if (ts.isTypeAliasDeclaration(type)) return memberOf(type.type, key, hops - 1);
  if (ts.isTypeReferenceNode(type) && ts.isIdentifier(type.typeName))
    return memberOf(typeDeclarationOf(type.typeName), key, hops - 1);
  const present = ts.isUnionTypeNode(type)
    ? type.types.filter((each) => !/^(undefined|null)$/.test(each.getText()))
    : [];
  return present.length === 1 ? memberOf(present[0], key, hops - 1) : undefined;
}
