import ts from 'typescript';
import { IDEMPOTENCY_KEY, MAKES_RANDOM_ID } from '../../catalog/duplicates';
import { calleeName, contains, nodesWithin, unwrap } from '../../syntax/nodes';
import { declarationOf } from '../../syntax/scopes';
import { writesTo } from '../../syntax/writes';

/** Whether each idempotency key that some code names is a random one, made within the code that is repeated. */
export function hasOnlyFreshKeys(code: ts.Node, repeated: ts.Node[]): boolean {
  const isFresh = (expression: ts.Expression | undefined): boolean => {
    const node = expression && unwrap(expression);
    if (!node) return false;
    if (ts.isCallExpression(node)) {
      const isRandom = MAKES_RANDOM_ID.test(calleeName(node) ?? '');
      return isRandom && repeated.some((each) => contains(each, node));
    }
    const declaration = ts.isIdentifier(node) ? declarationOf(node) : undefined;
    return (
      declaration !== undefined &&
      ts.isVariableDeclaration(declaration) &&
      declaration.end <= node.pos &&
      writesTo(declaration).assignments.length === 0 &&
      isFresh(declaration.initializer)
    );
  };
  const names = nodesWithin(code)
    .filter((node) => ts.isIdentifier(node) || ts.isStringLiteralLike(node) || ts.isTemplateExpression(node))
    .filter((node) => IDEMPOTENCY_KEY.test(node.getText()));
  return (
    names.length > 0 &&
    names.every((name) => {
      const { parent } = name;
      const isNamed = ts.isPropertyAssignment(parent) || ts.isVariableDeclaration(parent);
      return isFresh(isNamed ? parent.initializer : name);
    })
  );
}
