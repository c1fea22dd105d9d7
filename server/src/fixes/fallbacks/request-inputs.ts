import ts from 'typescript';
import { calleeName, contains, hasModifier, isCall, keyOf, nodesWithin, ownerOf } from '../../syntax/nodes';
import { declarationOf, isReference, referencesTo } from '../../syntax/scopes';
import { writesTo } from '../../syntax/writes';
import { bare, valueOf } from '../edits/options';
import { withhold } from '../fix';
import type { Site } from '../site';
import { alternativesOf } from './declared-types';
import { targetOf } from './effects';
import { excerpt } from './known-calls';

/** Options that change neither who is asking nor what for. */
const NOT_INPUTS = /^(signal|timeout|method|cache|redirect|keepalive|next|maxRedirects|responseType)$/;
const TEXT_TABLES = /^(headers|auth)$/;
const MAKES_TEXT = /^(encodeURI(Component)?|String|toString|join|trim|toLowerCase|toUpperCase)$/;

/** The code for each value that goes into a request. As JSON, they differ whenever two requests do. */
export function inputsOf({ node, form }: Site): string[] {
  const inputs = (node.arguments ?? []).flatMap((argument, index) =>
    index === form.url
      ? addressIn(argument)
      : index === form.options
        ? optionsIn(argument)
        : refuse(argument),
  );
  return [...new Set(inputs)];
}

function refuse(node: ts.Node): never {
  return withhold(`"${excerpt(node)}" cannot be listed in a key, so one user could get another's answer`);
}

/** A `Request` also carries headers, and has the same JSON as any other. */
function addressIn(address: ts.Expression): string {
  const value = constantValueOf(address) ?? bare(address);
  const isUrl = ts.isNewExpression(value) && calleeName(value) === 'URL';
  return isPrimitive(address) || isUrl ? repeated(address) : refuse(address);
}

function optionsIn(options: ts.Expression): string[] {
  return entriesIn(options, (name, value) => {
    if (NOT_INPUTS.test(name)) return [];
    if (name === 'url' || name === 'baseURL') return [addressIn(value)];
    if (name === 'params') return entriesIn(value, (_, each) => valueIn(each, isBigInt(each)));
    // These are sent as text, which the JSON of an object need not show.
    if (TEXT_TABLES.test(name)) return entriesIn(value, (_, each) => valueIn(each, !isPrimitive(each)));
    return refuse(value.parent);
  });
}

function valueIn(value: ts.Expression, isAsText: boolean): string[] {
  if (ts.isStringLiteralLike(value) || ts.isNumericLiteral(value)) return [];
  return [isAsText ? `String(${repeated(value)})` : repeated(value)];
}

/** The inputs of an object that is written out. One that is in a constant goes into the key whole. */
function entriesIn(given: ts.Expression, read: (name: string, value: ts.Expression) => string[]): string[] {
  const object = bare(given);
  if (ts.isObjectLiteralExpression(object)) {
    return object.properties.flatMap((property) => {
      if (ts.isSpreadAssignment(property)) return entriesIn(property.expression, read);
      const isPlain = ts.isPropertyAssignment(property) || ts.isShorthandPropertyAssignment(property);
      return read((isPlain && keyOf(property.name)) || refuse(property), valueOf(property));
    });
  }
  const value = constantValueOf(object);
  if (!value || !ts.isObjectLiteralExpression(value) || mayChange(object)) refuse(given);
  const isPlainJson = entriesIn(value, read).every((input) => !input.startsWith('String('));
  return isPlainJson ? [object.getText()] : refuse(given);
}

/** Whether an object in a constant is anywhere but in the arguments of requests. */
function mayChange(name: ts.Expression): boolean {
  const declaration = ts.isIdentifier(name) ? declarationOf(name) : undefined;
  if (!declaration || ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.Export) return true;
  const calleeAround = (node: ts.Node): string | undefined => {
    const { parent } = node;
    if (isCall(parent)) return parent.expression.getText();
    const isPlaced = ts.isObjectLiteralElementLike(parent) || ts.isObjectLiteralExpression(parent);
    return isPlaced ? calleeAround(parent) : undefined;
  };
  return referencesTo(declaration).some(
    (use) => use !== name && (calleeAround(use) === undefined || calleeAround(use) !== calleeAround(name)),
  );
}

function constantValueOf(expression: ts.Expression): ts.Expression | undefined {
  const name = bare(expression);
  const declaration = ts.isIdentifier(name) ? declarationOf(name) : undefined;
  const isConstant =
    declaration && ts.isVariableDeclaration(declaration) && declaration.parent.flags & ts.NodeFlags.Const;
  const value = isConstant ? declaration.initializer : undefined;
  return value && !contains(value, name) ? bare(value) : undefined;
}

function declaredTypesOf(name: ts.Expression): string[] {
  const declaration = ts.isIdentifier(name) ? declarationOf(name) : undefined;
  const isTyped = declaration && (ts.isParameter(declaration) || ts.isVariableDeclaration(declaration));
  return isTyped && declaration.type ? alternativesOf(declaration.type).map((each) => each.getText()) : [];
}

function isBigInt(value: ts.Expression): boolean {
  return declaredTypesOf(bare(value)).includes('bigint');
}

function isPrimitive(expression: ts.Expression, depth = 0): boolean {
  const node = bare(expression);
  const within = (inner: ts.Expression): boolean => depth < 8 && isPrimitive(inner, depth + 1);
  if (ts.isStringLiteralLike(node) || ts.isNumericLiteral(node) || ts.isTemplateExpression(node)) return true;
  if (ts.isConditionalExpression(node)) return within(node.whenTrue) && within(node.whenFalse);
  if (ts.isBinaryExpression(node)) {
    const sides = [node.left, node.right];
    return node.operatorToken.getText() === '+' ? sides.some(within) : sides.every(within);
  }
  if (ts.isCallExpression(node)) return MAKES_TEXT.test(calleeName(node) ?? '');
  if (/^process\.env\.\w+$/.test(node.getText())) return true;
  const types = declaredTypesOf(node);
  if (types.length > 0)
    return types.every((type) => /^(string|number|boolean|undefined|null|['"].*)$/.test(type));
  const value = constantValueOf(node);
  return value !== undefined && within(value);
}

/** The code of an expression that gives the same value for the key as it does for the request. */
function repeated(expression: ts.Expression): string {
  const unsteady = nodesWithin(expression).find((node) => {
    if (isCall(node))
      return !MAKES_TEXT.test(calleeName(node) ?? '') && !/^URL(SearchParams)?$/.test(calleeName(node) ?? '');
    if (node.kind === ts.SyntaxKind.ThisKeyword) return !isReadonlyField(node.parent);
    if (ts.isIdentifier(node)) return isReference(node) && isSharedVariable(node);
    return ts.isAwaitExpression(node) || ts.isTaggedTemplateExpression(node) || targetOf(node) !== undefined;
  });
  if (unsteady && isCall(unsteady))
    withhold(
      `"${excerpt(unsteady)}" may not give the key what it gives the request; put it in a constant first`,
    );
  if (unsteady) refuse(unsteady.kind === ts.SyntaxKind.ThisKeyword ? unsteady.parent : unsteady);
  return expression.getText();
}

/** Another request may assign to it between the making of the key and the sending. */
function isSharedVariable(name: ts.Identifier): boolean {
  const declaration = declarationOf(name);
  if (!declaration || ownerOf(declaration) === ownerOf(name)) return false;
  const { assignments, mutations } = writesTo(declaration);
  return assignments.length > 0 || mutations.some(({ kind }) => kind !== 'handed');
}

function isReadonlyField(access: ts.Node): boolean {
  if (!ts.isPropertyAccessExpression(access) || ts.isPropertyAccessExpression(access.parent)) return false;
  return (ts.findAncestor(access, ts.isClassLike)?.members ?? [])
    .flatMap((member): readonly ts.NamedDeclaration[] =>
      ts.isConstructorDeclaration(member) ? member.parameters : [member],
    )
    .some(
      (field) => keyOf(field.name) === access.name.text && hasModifier(field, ts.SyntaxKind.ReadonlyKeyword),
    );
}
