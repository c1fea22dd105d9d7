import ts from 'typescript';
import { groupBy } from '../collections';
import { identifiersNamed } from './file-index';
import { isFunction } from './nodes';
import { perNode } from './per-node';

interface Scope {
  values: Map<string, ts.Declaration>;
  types: Map<string, ts.Declaration>;
}

/** The declaration that a name refers to. Globals have none. */
export function declarationOf(identifier: ts.Identifier): ts.Declaration | undefined {
  return findDeclaration(identifier, 'values');
}

export function typeDeclarationOf(identifier: ts.Identifier): ts.Declaration | undefined {
  return findDeclaration(identifier, 'types');
}

function findDeclaration(identifier: ts.Identifier, space: keyof Scope): ts.Declaration | undefined {
  for (let node: ts.Node | undefined = identifier.parent; node; node = node.parent) {
    const declaration = opensScope(node) ? scopeOf(node)[space].get(identifier.text) : undefined;
    if (declaration) return declaration;
  }
  return undefined;
}

/** One name may be declared in thousands of functions of a file, so its uses are sorted out once for all. */
const byDeclaration = perNode((namesakes: readonly ts.MemberName[]) =>
  groupBy(namesakes.filter(ts.isIdentifier).filter(isReference), declarationOf),
);

/** The uses of a declared name in its own file, in source order. */
export const referencesTo = perNode((declaration: ts.Declaration): ts.Identifier[] => {
  const name = ts.getNameOfDeclaration(declaration);
  if (!name || !ts.isIdentifier(name)) return [];
  return byDeclaration(identifiersNamed(declaration.getSourceFile(), name.text)).get(declaration) ?? [];
});

/** Whether an identifier reads or writes a variable, as against naming a declaration, property or type. */
export function isReference(identifier: ts.Identifier): boolean {
  const parent: ts.Node & { name?: ts.Node; propertyName?: ts.Node } = identifier.parent;
  if (ts.isShorthandPropertyAssignment(parent)) return true;
  if (ts.isExportSpecifier(parent)) {
    return !parent.parent.parent.moduleSpecifier && (parent.propertyName ?? parent.name) === identifier;
  }
  if (parent.name === identifier || parent.propertyName === identifier) return false;
  return ts.isExpressionWithTypeArguments(parent) || !(ts.isTypeNode(parent) || ts.isQualifiedName(parent));
}

export function opensScope(node: ts.Node): boolean {
  switch (node.kind) {
    case ts.SyntaxKind.SourceFile:
    case ts.SyntaxKind.Block:
    case ts.SyntaxKind.ModuleBlock:
    case ts.SyntaxKind.CaseBlock:
    case ts.SyntaxKind.CatchClause:
    case ts.SyntaxKind.ForStatement:
    case ts.SyntaxKind.ForInStatement:
    case ts.SyntaxKind.ForOfStatement:
    case ts.SyntaxKind.ClassExpression:
    case ts.SyntaxKind.ClassDeclaration:
      return true;
    default:
      return isFunction(node);
  }
}

export const scopeOf = perNode((node: ts.Node): Scope => {
  const scope: Scope = { values: new Map(), types: new Map() };
  if (isFunction(node) || ts.isClassLike(node)) {
    if (node.name && (ts.isFunctionExpression(node) || ts.isClassExpression(node))) {
      scope.values.set(node.name.text, node);
    }
    node.typeParameters?.forEach((parameter) => scope.types.set(parameter.name.text, parameter));
    if (isFunction(node)) node.parameters.forEach((parameter) => declareVariable(scope, parameter));
  } else if (ts.isCatchClause(node)) {
    if (node.variableDeclaration) declareVariable(scope, node.variableDeclaration);
  } else if (ts.isForStatement(node) || ts.isForInStatement(node) || ts.isForOfStatement(node)) {
    if (node.initializer) declareStatement(scope, node.initializer);
  } else if (ts.isCaseBlock(node)) {
    node.clauses.forEach((clause) => clause.statements.forEach((each) => declareStatement(scope, each)));
  } else {
    ts.forEachChild(node, (statement) => declareStatement(scope, statement));
    if (ts.isSourceFile(node) || isFunction(node.parent)) hoistVariables(scope, node);
  }
  return scope;
});

function declareVariable(
  scope: Scope,
  declaration: ts.VariableDeclaration | ts.ParameterDeclaration | ts.BindingElement,
): void {
  const { name } = declaration;
  if (ts.isIdentifier(name)) scope.values.set(name.text, declaration);
  else name.elements.forEach((element) => ts.isBindingElement(element) && declareVariable(scope, element));
}

function declareStatement(scope: Scope, node: ts.Node): void {
  const declareBoth = (declaration: ts.Declaration & { name?: ts.Identifier | ts.StringLiteral }): void => {
    if (!declaration.name) return;
    scope.values.set(declaration.name.text, declaration);
    scope.types.set(declaration.name.text, declaration);
  };
  if (ts.isVariableStatement(node)) declareStatement(scope, node.declarationList);
  else if (ts.isVariableDeclarationList(node))
    node.declarations.forEach((each) => declareVariable(scope, each));
  // Of several overloads, the last has the body.
  else if (ts.isFunctionDeclaration(node) && node.name) scope.values.set(node.name.text, node);
  else if (ts.isClassDeclaration(node) || ts.isEnumDeclaration(node) || ts.isImportEqualsDeclaration(node)) {
    declareBoth(node);
  } else if (ts.isModuleDeclaration(node) && !scope.values.has(node.name.text)) declareBoth(node);
  else if (ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node))
    scope.types.set(node.name.text, node);
  else if (ts.isImportDeclaration(node) && node.importClause) {
    const { namedBindings } = node.importClause;
    declareBoth(node.importClause);
    if (namedBindings && ts.isNamespaceImport(namedBindings)) declareBoth(namedBindings);
    else namedBindings?.elements.forEach(declareBoth);
  }
}

/** `var` belongs to the whole function, whatever block it is written in. */
function hoistVariables(scope: Scope, node: ts.Node): void {
  ts.forEachChild(node, (child) => {
    if (ts.isVariableDeclarationList(child)) {
      if (!(child.flags & ts.NodeFlags.BlockScoped)) declareStatement(scope, child);
    } else if (!ts.isExpression(child) && !isFunction(child) && !ts.isClassLike(child)) {
      hoistVariables(scope, child);
    }
  });
}
