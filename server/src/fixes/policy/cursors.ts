import ts from 'typescript';
import { loopAround } from '../../syntax/control-flow';
import { evaluatedIn } from '../../syntax/evaluation';
import { contains } from '../../syntax/nodes';
import { declarationOf, isReference } from '../../syntax/scopes';
import { writesTo } from '../../syntax/writes';
import type { Workspace } from '../../workspace/workspace';
import { alternativesOf } from '../fallbacks/declared-types';
import { narrowingsAt } from './earlier-tests';
import { hasEvolvingType, variableOf } from './narrowing';

const NEVER_UNION = /^(string|number|boolean|bigint|any)$|\[\]$/;

/** A variable that a loop sets for its next round, once it has awaited the call. */
export function isCursor(node: ts.Node, target: ts.Expression): boolean {
  return movesOf(node, target).length > 0;
}

function movesOf(node: ts.Node, target: ts.Expression): ts.Node[] {
  const declaration = ts.isIdentifier(node) && isReference(node) ? declarationOf(node) : undefined;
  const loop = loopAround(target);
  const awaiting = ts.findAncestor(target, ts.isAwaitExpression);
  if (!declaration || !loop || !awaiting || !contains(loop, awaiting)) return [];
  return writesTo(declaration).assignments.filter((each) => each.pos >= target.end && contains(loop, each));
}

/** Whether the compiler may know more of a cursor than that it is present, which `!` cannot say. */
export function isNarrowedInType(node: ts.Node, target: ts.Expression, workspace: Workspace): boolean {
  if (hasEvolvingType(node))
    return workspace.compilerSettingsFor(target.getSourceFile().fileName).checksNulls;
  const type = variableOf(node)?.type;
  const members = (type ? alternativesOf(type) : [])
    .map((each) => each.getText())
    .filter((text) => !/^(null|undefined)$/.test(text));
  if (members.length > 1 || members[0] === 'unknown') return true;
  // A type that is declared elsewhere is taken for a union only where the code tests it as one.
  return (
    !NEVER_UNION.test(members[0] ?? '') &&
    narrowingsAt(target).some(
      ({ path, kind, isAssigned, ifTaggedBy }) =>
        path === node.getText() && kind === 'type' && !isAssigned && !ifTaggedBy,
    )
  );
}

/** Whether a cursor's next value takes its type from the call's result. A copy's type would then depend on itself. */
export function isTypedByResult(node: ts.Node, target: ts.Expression): boolean {
  const sources = new Set(
    movesOf(node, target).flatMap((move) => (ts.isBinaryExpression(move) ? move.right : [])),
  );
  for (const source of sources) {
    if (isCast(source)) continue;
    if (contains(source, target)) return true;
    for (const name of evaluatedIn(source).filter(ts.isIdentifier).filter(isReference))
      typeSourcesOf(name).forEach((each) => sources.add(each));
  }
  return false;
}

function typeSourcesOf(name: ts.Identifier): ts.Expression[] {
  const variable = variableOf(name);
  const declaration = declarationOf(name);
  if (!variable || !declaration) return [];
  const assigned = writesTo(declaration).assignments.flatMap((each) =>
    ts.isBinaryExpression(each) ? each.right : [],
  );
  if (variable.type)
    return alternativesOf(variable.type).length > 1 ? [...assigned, variable.initializer ?? []].flat() : [];
  const loop = variable.parent.parent;
  return [...assigned, variable.initializer ?? (ts.isForOfStatement(loop) ? loop.expression : [])].flat();
}

function isCast(node: ts.Expression): boolean {
  if (ts.isParenthesizedExpression(node)) return isCast(node.expression);
  return ts.isAssertionExpression(node) && !ts.isConstTypeReference(node.type);
}
