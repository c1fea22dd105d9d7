import ts from 'typescript';
import { INJECTION } from '../catalog/injection';
import { calleeName, keyOf, unwrap } from './nodes';

export interface Token {
  node: ts.Expression;
  /** Its text or its last name, by which a provider and its users find each other. No name in the code is like it. */
  key: string;
}

const KEY_START = '@Inject(';

export function isTokenKey(text: string): boolean {
  return text.startsWith(KEY_START);
}

/** The token in a decorator such as `@Inject(TOKEN)`. */
export function tokenAskedBy({ expression }: ts.Decorator): Token | undefined {
  const asks = ts.isCallExpression(expression) && INJECTION.decorator.test(calleeName(expression) ?? '');
  return asks ? tokenIn(expression.arguments[0]) : undefined;
}

export function tokenProvidedBy(property: ts.Node): Token | undefined {
  const provides = ts.isPropertyAssignment(property) && keyOf(property.name) === INJECTION.token;
  return provides ? tokenIn(property.initializer) : undefined;
}

function tokenIn(expression: ts.Expression | undefined): Token | undefined {
  const node = expression && unwrap(expression);
  const name = node && keyOf(ts.isPropertyAccessExpression(node) ? node.name : node);
  return node && name !== undefined ? { node, key: `${KEY_START}${name})` } : undefined;
}
