import ts from 'typescript';
import type { Span } from '../../analysis/inventory';
import type { Project } from '../../analysis/project';
import { returnsOf } from '../../syntax/file-index';
import { hasModifier, isFunction, keyOf, nameOf, ownerOf, type FunctionNode } from '../../syntax/nodes';
import { declarationOf } from '../../syntax/scopes';
import { functionAt, valuesOf } from '../callers';
import type { Draft } from '../edits/draft';
import { bare } from '../edits/options';
import { withhold } from '../fix';

/** What a provider's factory returns. A factory that is declared elsewhere counts only as the method `method`. */
export function providedOptions(
  draft: Draft,
  project: Project,
  provider: ts.Expression,
  method: string,
  literal: Span | undefined,
): ts.Expression[] {
  const members = ts.isObjectLiteralExpression(provider) ? provider.properties : [];
  const inline = members
    .map((each): ts.Node => (ts.isPropertyAssignment(each) ? bare(each.initializer) : each))
    .filter(isFunction)
    .find((each) => nameOf(each) === 'useFactory');
  const maker = literal && ownerOf(draft.nodeAt(literal));
  const factory = inline ?? (maker && isFunction(maker) && keyOf(maker.name) === method ? maker : undefined);
  if (!factory) withhold('its options are made by a function that other code may share');
  const results = resultsOf(factory);
  if (!results.every((each) => isSettled(project, each)))
    withhold('its factory may return a promise, which cannot be copied');
  return results;
}

function resultsOf(owner: FunctionNode): ts.Expression[] {
  if (owner.body && !ts.isBlock(owner.body)) return [owner.body];
  return returnsOf(owner).flatMap(({ expression }) => expression ?? []);
}

/** The analysis takes a promise for what it resolves to, so only the syntax can tell them apart. */
function isSettled(project: Project, expression: ts.Expression): boolean {
  const node = bare(expression);
  if (ts.isObjectLiteralExpression(node) || ts.isAwaitExpression(node)) return true;
  const isLiteral = (each: ts.Expression): boolean => ts.isObjectLiteralExpression(bare(each));
  if (ts.isCallExpression(node)) {
    const callee = functionAt(project, node.expression);
    return !!callee && !hasModifier(callee, ts.SyntaxKind.AsyncKeyword) && resultsOf(callee).every(isLiteral);
  }
  const declaration = ts.isIdentifier(node) ? declarationOf(node) : undefined;
  if (declaration && ts.isVariableDeclaration(declaration))
    return !!declaration.initializer && isSettled(project, declaration.initializer);
  return valuesOf(project, node).every(
    (value) =>
      value.kind === 'object' &&
      ts.isSourceFile(ownerOf(value.node)) &&
      !ts.findAncestor(value.node, ts.isCallExpression),
  );
}
