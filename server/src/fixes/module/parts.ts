import ts from 'typescript';
import { nodesWithin } from '../../syntax/nodes';

/** A top-level statement of a policy module. Modules are put together, and changed, a part at a time. */
export interface Part {
  name: string;
  /** The lines above it, with their last line break. */
  comment: string;
  code: string;
  node: ts.Statement;
}

export function parse(code: string): ts.SourceFile {
  return ts.createSourceFile('module.ts', code, ts.ScriptTarget.Latest, true);
}

export function partsOf(source: ts.SourceFile): Part[] {
  return source.statements.map((node) => ({
    name: nameOf(node),
    comment: source.text.slice(node.pos, node.getStart()).trimStart(),
    code: node.getText(),
    node,
  }));
}

export function nameOf(node: ts.Statement): string {
  if (ts.isVariableStatement(node)) return node.declarationList.declarations[0]?.name.getText() ?? '';
  if (ts.isExpressionStatement(node)) return /^exports\.\w+/.exec(node.getText())?.[0] ?? '';
  if (!ts.isImportDeclaration(node)) return (node as ts.DeclarationStatement).name?.getText() ?? '';
  const { name, namedBindings } = node.importClause ?? {};
  return (namedBindings && ts.isNamespaceImport(namedBindings) ? namedBindings.name : name)?.text ?? '';
}

/** The same for code that only a formatter has changed. Comments within it count, so that none is lost. */
export function fingerprintOf(statement: ts.Node): string {
  const { text } = statement.getSourceFile();
  const comments = new Map<number, string>();
  const edges = nodesWithin(statement).flatMap((node) => [node.pos, node.end]);
  for (const edge of edges.filter((each) => each > statement.getStart() && each < statement.end)) {
    const ranges = [ts.getTrailingCommentRanges(text, edge), ts.getLeadingCommentRanges(text, edge)];
    for (const { pos, end } of ranges.flatMap((each) => each ?? [])) comments.set(pos, text.slice(pos, end));
  }
  const words = [...comments].sort(([first], [second]) => first - second).map(([, each]) => each);
  return shapeOf(statement) + words.join('').replace(/\W/g, '');
}

function shapeOf(node: ts.Node): string {
  if (ts.isParenthesizedExpression(node)) return shapeOf(node.expression);
  if (ts.isParenthesizedTypeNode(node)) return shapeOf(node.type);
  const [only, second] = ts.isBlock(node) ? node.statements : [];
  if (only && !second) return shapeOf(only);
  const isKey = ts.isStringLiteral(node) && (node.parent as ts.NamedDeclaration).name === node;
  if (ts.isIdentifier(node) || isKey) return node.text;
  if (ts.isStringLiteralLike(node) || ts.isTemplateLiteralToken(node)) return JSON.stringify(node.text);
  if (ts.isLiteralExpression(node)) return node.text;
  const children: string[] = [];
  node.forEachChild((child) => void children.push(shapeOf(child)));
  if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node))
    children.push(ts.tokenToString(node.operator) ?? '');
  return `${ts.tokenToString(node.kind) ?? ts.SyntaxKind[node.kind]}(${children.join()})`;
}

/** The options of the policy that a part declares, if it declares one. */
export function policyOptionsIn({ node }: Part, factory: string): ts.Expression | undefined {
  const value = ts.isVariableStatement(node) && node.declarationList.declarations[0]?.initializer;
  return value && ts.isCallExpression(value) && value.expression.getText() === factory
    ? value.arguments[0]
    : undefined;
}
