import ts from 'typescript';
import { contains, nodesWithin, ownerOf, unwrap } from '../../syntax/nodes';
import { declarationOf, isReference } from '../../syntax/scopes';
import { effectIn, statementsAfter } from './effects';

const { SyntaxKind } = ts;

export function isComparison(node: ts.Node): node is ts.BinaryExpression {
  return ts.isBinaryExpression(node) && /^([=!]==?|[<>]=?|in|instanceof)$/.test(node.operatorToken.getText());
}

export function isNegation(node: ts.Node): node is ts.PrefixUnaryExpression {
  return ts.isPrefixUnaryExpression(node) && node.operator === SyntaxKind.ExclamationToken;
}

/** The code that runs or not by the truth of an expression. Absent where the expression is not a test. */
export function governedBy(test: ts.Node): ts.Node[] | undefined {
  const { parent } = test;
  if (ts.isParenthesizedExpression(parent) || isNegation(parent) || isComparison(parent))
    return governedBy(parent);
  if (ts.isConditionalExpression(parent) && parent.condition === test)
    return [parent.whenTrue, parent.whenFalse];
  if (ts.isIfStatement(parent)) {
    const branches = [parent.thenStatement, parent.elseStatement ?? []].flat();
    return branches.flatMap(nodesWithin).some(leaves) ? [...branches, ...statementsAfter(parent)] : branches;
  }
  if (!ts.isBinaryExpression(parent)) return undefined;
  const operator = parent.operatorToken.getText();
  const outer = /^(&&|\|\|)$/.test(operator) ? governedBy(parent) : undefined;
  if (parent.left !== test) return outer;
  return outer || operator === '&&' ? [parent.right, ...(outer ?? [])] : undefined;
}

function leaves(node: ts.Node): boolean {
  return ts.isReturnStatement(node) || ts.isBreakOrContinueStatement(node);
}

/** The values that some code returns from the function that it is in. */
export function returnedIn(code: readonly ts.Node[]): ts.Expression[] {
  return code.flatMap((root) =>
    nodesWithin(root)
      .filter(ts.isReturnStatement)
      .flatMap((each) => (ownerOf(each) === ownerOf(root) && each.expression) || []),
  );
}

/** A loop that can end early is a search. */
export function exitFrom(loop: ts.IterationStatement): ts.Node | undefined {
  return nodesWithin(loop).find(
    (node) => (ts.isReturnStatement(node) || ts.isBreakStatement(node)) && ownerOf(node) === ownerOf(loop),
  );
}

/** Other data that just one of a test's outcomes gives. `holders` are the variables that have the answer. */
export function shownOnlyBy(
  outcomes: ts.Expression[],
  holders: ReadonlySet<ts.Node>,
): ts.Identifier | undefined {
  const names = outcomes.map((outcome) =>
    nodesWithin(outcome)
      .filter(ts.isIdentifier)
      .filter((name) => {
        const declaration = isReference(name) && !/^[A-Z\d_]+$/.test(name.text) && declarationOf(name);
        return declaration && !holders.has(declaration) && !contains(outcome, declaration);
      }),
  );
  return names
    .flat()
    .find(({ text }) => names.filter((each) => each.some((name) => name.text === text)).length === 1);
}

function isEmptyValue(expression: ts.Expression): boolean {
  return /^(undefined|null|\[\]|''|"")$/.test(unwrap(expression).getText());
}

/** The `if (!response.ok)` around a read of `ok`, where all that it does is throw or return nothing. */
export function failureCheckAt(ok: ts.Node): ts.IfStatement | undefined {
  const check = ok.parent.parent;
  if (!isNegation(ok.parent) || !ts.isIfStatement(check) || check.elseStatement) return undefined;
  const { thenStatement: branch } = check;
  const statements = ts.isBlock(branch) ? branch.statements : [branch];
  const last = statements.at(-1);
  const givesUp =
    last &&
    (ts.isThrowStatement(last) ||
      (ts.isReturnStatement(last) && (!last.expression || isEmptyValue(last.expression))));
  return givesUp && !effectIn(statements.slice(0, -1)) ? check : undefined;
}
