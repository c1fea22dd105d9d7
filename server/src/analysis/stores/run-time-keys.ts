import ts from 'typescript';
import { isAccess, keyOf, unwrap } from '../../syntax/nodes';
import { declarationOf } from '../../syntax/scopes';
import type { ValueReader } from '../graph/value-reader';
import { reachableFrom } from '../search';
import { evaluate } from '../values/evaluate';
import type { Frame } from '../values/frames';
import type { Value, Values } from '../values/value';

/**
 * Whether an option may come from an object that is filled under computed keys, as from a loop over the environment.
 * The evaluator takes such an object to hold only what is written out.
 */
export function mayBeFilledAtRunTime(options: Values, path: readonly string[], reader: ValueReader): boolean {
  const partsOf = (value: Value): Values => {
    if (value.kind === 'mutated') return value.base;
    if (value.kind === 'merged') return reader.read(value.layers.flat());
    if (value.kind !== 'object' || !ts.isObjectLiteralExpression(value.node)) return [];
    return value.node.properties
      .flatMap((property) => {
        if (ts.isSpreadAssignment(property)) return property.expression;
        if (!path.slice(0, -1).includes(keyOf(property.name) ?? '')) return [];
        if (ts.isShorthandPropertyAssignment(property)) return property.name;
        return ts.isPropertyAssignment(property) ? property.initializer : [];
      })
      .flatMap((expression) => reader.read(withSources(expression, value.frame)));
  };
  for (const value of reachableFrom(options, partsOf))
    if (value.kind === 'mutated' && value.mutations.some((each) => each.kind === 'property' && !each.keys[0]))
      return true;
  return false;
}

/** Its values, and those of the objects that it is taken from. */
export function withSources(expression: ts.Expression, frame: Frame): Values {
  return [...reachableFrom([unwrap(expression)], (node) => sourcesOf(node).map(unwrap))].flatMap((node) =>
    evaluate(node, frame),
  );
}

function sourcesOf(node: ts.Expression): ts.Expression[] {
  if (isAccess(node)) return [node.expression];
  if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse];
  if (ts.isBinaryExpression(node)) return [node.left, node.right];
  const declared = ts.isIdentifier(node) ? declarationOf(node) : undefined;
  const variable =
    declared && ts.isBindingElement(declared) ? ts.walkUpBindingElementsAndPatterns(declared) : declared;
  return variable && ts.isVariableDeclaration(variable) && variable.initializer ? [variable.initializer] : [];
}
