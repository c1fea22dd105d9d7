import ts from 'typescript';
import { append } from '../collections';
import { identifiersNamed, returnsOf } from './file-index';
import { accessOn, assignmentTo, calleeName, callTaking, hasModifier, isFunction, keyOf } from './nodes';
import { perNode } from './per-node';
import { scopeOf } from './scopes';

/** A declaration, an export specifier or namespace export, or an expression. */
type Exported = ts.Node;

export interface ModuleExports {
  named: Map<string, Exported[]>;
  /** What `module.exports =` and `export =` assign. */
  whole: ts.Expression[];
  /** The specifiers of `export *`. */
  stars: string[];
}

export const exportsOf = perNode((source: ts.SourceFile): ModuleExports => {
  const found: ModuleExports = { named: new Map(), whole: [], stars: [] };
  source.statements.forEach((statement) => readExportStatement(statement, found));
  const { values, types } = scopeOf(source);
  for (const [name, declaration] of [...values, ...types]) {
    const flags = ts.getCombinedModifierFlags(declaration);
    if (flags & ts.ModifierFlags.Export && !(flags & ts.ModifierFlags.Default)) {
      if (!found.named.get(name)?.includes(declaration)) append(found.named, name, declaration);
    }
  }
  identifiersNamed(source, 'exports').forEach((identifier) => readCommonJsExport(identifier, found));
  return found;
});

function readExportStatement(statement: ts.Statement, found: ModuleExports): void {
  if (ts.isExportAssignment(statement)) {
    if (statement.isExportEquals) found.whole.push(statement.expression);
    else append(found.named, 'default', statement.expression);
  } else if (ts.isExportDeclaration(statement)) {
    const { exportClause, moduleSpecifier } = statement;
    const specifier = keyOf(moduleSpecifier);
    if (!exportClause && specifier) found.stars.push(specifier);
    if (!exportClause) return;
    const members = ts.isNamedExports(exportClause) ? exportClause.elements : [exportClause];
    members.forEach((member) => append(found.named, member.name.text, member));
  } else if (hasModifier(statement, ts.SyntaxKind.DefaultKeyword)) append(found.named, 'default', statement);
}

/** Whether an expression is `exports` or `module.exports`. */
export function isExportsObject(node: ts.Node): boolean {
  if (!ts.isPropertyAccessExpression(node)) return ts.isIdentifier(node) && node.text === 'exports';
  return (
    node.name.text === 'exports' && ts.isIdentifier(node.expression) && node.expression.text === 'module'
  );
}

function readCommonJsExport(identifier: ts.Node, found: ModuleExports): void {
  const { parent } = identifier;
  const target = ts.isPropertyAccessExpression(parent) && parent.name === identifier ? parent : identifier;
  if (!isExportsObject(target)) return;

  const replacement = assignmentTo(target);
  if (replacement && target !== identifier) found.whole.push(replacement.right);

  const member = accessOn(target);
  const value = member && assignmentTo(member)?.right;
  if (member && value && !isPlaceholder(value)) append(found.named, member.name.text, value);

  const call = callTaking(target)?.call;
  const [first, second, third] = call?.arguments ?? [];
  if (call && calleeName(call) === '__exportStar' && first && ts.isCallExpression(first)) {
    const specifier = keyOf(first.arguments[0]);
    if (specifier) found.stars.push(specifier);
  } else if (call && calleeName(call) === 'defineProperty' && third && ts.isObjectLiteralExpression(third)) {
    const name = keyOf(second);
    const result = getterResult(third);
    if (name && result) append(found.named, name, result);
  }
}

/** Compilers announce exports with `exports.a = exports.b = void 0`. */
function isPlaceholder(value: ts.Expression): boolean {
  return ts.isVoidExpression(value) || (ts.isBinaryExpression(value) && isPlaceholder(value.right));
}

function getterResult(descriptor: ts.ObjectLiteralExpression): ts.Expression | undefined {
  const property = descriptor.properties.find((each) => keyOf(each.name) === 'get');
  const getter = property && ts.isPropertyAssignment(property) ? property.initializer : property;
  if (!getter || !isFunction(getter) || !getter.body) return undefined;
  return ts.isBlock(getter.body) ? returnsOf(getter)[0]?.expression : getter.body;
}
