import ts from 'typescript';
import { isFunction, ownerOf, withWrappers } from '../../syntax/nodes';
import { typeDeclarationOf } from '../../syntax/scopes';

/** The type that the code gives to a name, or to a value by casting or returning it. */
export function typeGivenTo(node: ts.Node): ts.TypeNode | undefined {
  const { parent } = node;
  if (ts.isAssertionExpression(parent) || ts.isSatisfiesExpression(parent)) return parent.type;
  if (ts.isVariableDeclaration(parent) || ts.isParameter(parent))
    return parent.name === node ? parent.type : undefined;
  const isReturned =
    withWrappers(node) === node && (ts.isReturnStatement(parent) || ts.isArrowFunction(parent));
  const owner = ownerOf(node);
  return isReturned && isFunction(owner) ? owner.type : undefined;
}

/** The members of a union, without `Promise` and through the file's own aliases. */
export function alternativesOf(type: ts.TypeNode, depth = 0): ts.TypeNode[] {
  const within = (inner: ts.TypeNode): ts.TypeNode[] => alternativesOf(inner, depth + 1);
  if (ts.isUnionTypeNode(type)) return type.types.flatMap(within);
  if (ts.isParenthesizedTypeNode(type)) return within(type.type);
  if (!ts.isTypeReferenceNode(type) || !ts.isIdentifier(type.typeName) || depth > 8) return [type];
  const [promised] = type.typeName.text === 'Promise' ? (type.typeArguments ?? []) : [];
  const alias = typeDeclarationOf(type.typeName);
  if (promised) return within(promised);
  return alias && ts.isTypeAliasDeclaration(alias) ? within(alias.type) : [type];
}

export function isListType(type: ts.TypeNode): boolean {
  const present = alternativesOf(type).filter((each) => !/^(undefined|null)$/.test(each.getText()));
  const isList = (each: ts.TypeNode): boolean =>
    ts.isArrayTypeNode(each) ||
    (ts.isTypeOperatorNode(each) && ts.isArrayTypeNode(each.type)) ||
    (ts.isTypeReferenceNode(each) && /^(Readonly)?Array$/.test(each.typeName.getText()));
  return present.length > 0 && present.every(isList);
}

export function allows(type: ts.TypeNode, nothing: string): boolean {
  return alternativesOf(type).some((each) => each.getText() === nothing);
}

/** The type of a property, where the file writes out the type of its object. */
export function propertyType(type: ts.TypeNode, key: string): ts.TypeNode | undefined {
  const [only, rival] = alternativesOf(type);
  const named =
    only && ts.isTypeReferenceNode(only) && ts.isIdentifier(only.typeName) ? only.typeName : undefined;
  const object = named ? typeDeclarationOf(named) : only;
  if (rival || !object || !(ts.isTypeLiteralNode(object) || ts.isInterfaceDeclaration(object)))
    return undefined;
  return object.members.filter(ts.isPropertySignature).find(({ name }) => name.getText() === key)?.type;
}
