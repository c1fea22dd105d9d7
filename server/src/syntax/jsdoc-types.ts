import ts from 'typescript';
import { isAssignment, isFunction, nodesWithin } from './nodes';
import { perNode } from './per-node';

interface JsDocTypes {
  /** By the declaration, assignment or parenthesis that each describes. A function's is that of its result. */
  types: Map<ts.Node, ts.TypeNode>;
  /** What `@typedef` and `@import` declare. */
  names: Map<string, ts.Declaration>;
}

const NONE: JsDocTypes = { types: new Map(), names: new Map() };
const JAVASCRIPT = /\.[cm]?jsx?$/;
const WRITTEN_TYPE = /@(?:param|type|typedef|returns?|prop|property|import)\s*\{([^\n]*)\}/g;
/** Most comments name only these, and are not worth a second parse. */
const BUILT_IN =
  /\b(Object|String|Number|Boolean|Array|Function|Promise|Error|Date|RegExp|Buffer|Record|Map|Set)\b/g;

/** The type that is written for a node, in TypeScript or in JSDoc. */
export function writtenTypeOf(node: ts.Node & { type?: ts.TypeNode }): ts.TypeNode | undefined {
  return node.type ?? jsDocTypesIn(node.getSourceFile()).types.get(node);
}

/** Trees are parsed without comments, so the types are taken from a second parse and hung on the first. */
export const jsDocTypesIn = perNode((source: ts.SourceFile): JsDocTypes => {
  if (!JAVASCRIPT.test(source.fileName) || !namesAnyType(source.text)) return NONE;
  const commented = nodesWithin(
    ts.createSourceFile(source.fileName, source.text, ts.ScriptTarget.Latest, true),
  );
  const written = commented.map(typeIn);
  const tags = commented
    .flatMap((node) => (node as { jsDoc?: ts.JSDoc[] }).jsDoc ?? [])
    .flatMap(({ tags = [] }) => [...tags]);
  const types = new Map<ts.Node, ts.TypeNode>();
  nodesWithin(source).forEach((node, index) => {
    const type = written[index];
    if (type) types.set(node, hung(asTypeScript(type), node));
  });
  return { types, names: new Map(tags.flatMap((tag) => namesDeclaredBy(tag, source))) };
});

function namesAnyType(text: string): boolean {
  return (
    text.includes('@import ') ||
    [...text.matchAll(WRITTEN_TYPE)].some(([, type = '']) =>
      /import\(|\b[A-Z]/.test(type.replaceAll(BUILT_IN, '')),
    )
  );
}

function typeIn(node: ts.Node): ts.TypeNode | undefined {
  if (isFunction(node)) return ts.getJSDocReturnType(node);
  const holdsValue =
    ts.isParameter(node) ||
    ts.isVariableDeclaration(node) ||
    ts.isPropertyDeclaration(node) ||
    ts.isParenthesizedExpression(node) ||
    isAssignment(node);
  return holdsValue ? ts.getJSDocType(node) : undefined;
}

function namesDeclaredBy(tag: ts.JSDocTag, source: ts.SourceFile): [string, ts.Declaration][] {
  if (ts.isJSDocImportTag(tag)) {
    return nodesWithin(hung(tag, source)).flatMap((node): [string, ts.Declaration][] =>
      (ts.isImportClause(node) || ts.isNamespaceImport(node) || ts.isImportSpecifier(node)) && node.name
        ? [[node.name.text, node]]
        : [],
    );
  }
  if (!ts.isJSDocTypedefTag(tag) || !tag.name || !tag.typeExpression) return [];
  const type = asTypeScript(tag.typeExpression);
  const alias = ts.setTextRange(ts.factory.createTypeAliasDeclaration([], tag.name, undefined, type), tag);
  hung(type, alias);
  return [[tag.name.text, hung(alias, source)]];
}

function asTypeScript(type: ts.TypeNode): ts.TypeNode {
  if (
    ts.isJSDocTypeExpression(type) ||
    ts.isJSDocNullableType(type) ||
    ts.isJSDocNonNullableType(type) ||
    ts.isJSDocOptionalType(type)
  )
    return asTypeScript(type.type);
  if (!ts.isJSDocTypeLiteral(type)) return type;
  const members = (type.jsDocPropertyTags ?? []).map((tag) => {
    const own = tag.typeExpression && asTypeScript(tag.typeExpression);
    const name = ts.isIdentifier(tag.name) ? tag.name : tag.name.right;
    const signature = ts.setTextRange(ts.factory.createPropertySignature([], name, undefined, own), tag);
    if (own) hung(own, signature);
    return signature;
  });
  const literal = ts.setTextRange(ts.factory.createTypeLiteralNode(members), type);
  members.forEach((each) => hung(each, literal));
  return literal;
}

function hung<Node extends ts.Node>(node: Node, parent: ts.Node): Node {
  return Object.assign(node, { parent });
}
