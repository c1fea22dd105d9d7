import ts from 'typescript';
import { evaluatedIn, outermost } from '../../analysis/syntax/evaluation';
import { calleeName, contains, isCall, isFunction, ownerOf } from '../../analysis/syntax/nodes';
import { declarationOf, isReference } from '../../analysis/syntax/scopes';
import { writesTo } from '../../analysis/syntax/writes';
import { isNothing } from '../edits/options';

/** The references whose type a callback may widen: reassigned variables, and properties that were tested or set. */
export function narrowedIn(nodes: ts.Node[], target: ts.Expression): ts.Node[] {
  const tested = testedBefore(target);
  const isNarrowed = (node: ts.Node): boolean => {
    if (ts.isIdentifier(node)) return isReference(node) && losesNarrowing(node, tested);
    const isAccess = ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);
    return isAccess && !isCallee(node) && tested.has(pathOf(node)) && !ts.isNonNullExpression(node.parent);
  };
  return outermost(nodes.filter(isNarrowed));
}

/** A variable that a loop sets for its next round, once it has awaited the call. */
export function isCursor(node: ts.Node, target: ts.Expression): boolean {
  const declaration = ts.isIdentifier(node) ? declarationOf(node) : undefined;
  const loop = ts.findAncestor(target, (each) =>
    isFunction(each) ? 'quit' : ts.isIterationStatement(each, false),
  );
  const awaiting = ts.findAncestor(target, ts.isAwaitExpression);
  if (!declaration || !loop || !awaiting || !contains(loop, awaiting)) return false;
  return writesTo(declaration).assignments.some((each) => each.pos >= target.end && contains(loop, each));
}

/** Whether a variable that may be null or undefined could have been narrowed to neither. */
export function mayBeKnownPresent(node: ts.Node, target: ts.Expression): boolean {
  const declaration = ts.isIdentifier(node) ? declarationOf(node) : undefined;
  if (!declaration || !(ts.isVariableDeclaration(declaration) || ts.isParameter(declaration))) return true;
  const { type, initializer } = declaration;
  if (type && !/\b(null|undefined)\b|\?:/.test(declaration.getText())) return false;
  return (initializer !== undefined && !isNothing(initializer)) || testedBefore(target).has(node.getText());
}

function isCallee(node: ts.Node): boolean {
  return isCall(node.parent) && node.parent.expression === node;
}

function losesNarrowing(name: ts.Identifier, tested: Set<string>): boolean {
  const declaration = declarationOf(name);
  if (
    !declaration ||
    !(
      ts.isVariableDeclaration(declaration) ||
      ts.isParameter(declaration) ||
      ts.isBindingElement(declaration)
    )
  ) {
    return declaration !== undefined && ts.isImportSpecifier(declaration) && tested.has(name.text);
  }
  const root = ts.isBindingElement(declaration)
    ? ts.walkUpBindingElementsAndPatterns(declaration)
    : declaration;
  if (ts.getCombinedNodeFlags(root) & ts.NodeFlags.Const) return false;
  if (ts.isParameter(root) && writesTo(declaration).assignments.length === 0) return false;
  // Only a type that is surely no union cannot be narrowed.
  const shown = (root.type ?? root.initializer)?.getText() ?? '';
  const isPlain =
    root === declaration &&
    /^(string|number|any|['"`\d].*)$/s.test(shown) &&
    !root.type?.getText().includes('|');
  return (
    !(isPlain && !(ts.isParameter(root) && root.questionToken)) &&
    (tested.has(name.text) || root.type !== undefined)
  );
}

function pathOf(node: ts.Node): string {
  return node.getText().replace(/\?\.(?=\[)|[?!\s]/g, '');
}

/** Every reference that is tested or assigned earlier in the function, with the objects on its path. */
function testedBefore(target: ts.Node): Set<string> {
  const owner = ownerOf(target);
  const earlier = evaluatedIn((isFunction(owner) && owner.body) || owner).filter(
    ({ pos }) => pos < target.pos,
  );
  const tests = earlier.flatMap((node): ts.Node[] => {
    if (ts.isIfStatement(node) || ts.isWhileStatement(node) || ts.isSwitchStatement(node))
      return [node.expression];
    if (ts.isConditionalExpression(node)) return [node.condition];
    if (isCall(node) && /assert|invariant|^ok$|ensure/i.test(calleeName(node) ?? ''))
      return [...(node.arguments ?? [])];
    return ts.isBinaryExpression(node) && /^(&&|\|\||(\?\?|\|\|)?=)$/.test(node.operatorToken.getText())
      ? [node.left]
      : [];
  });
  const references = tests.filter(({ end }) => end <= target.pos).flatMap(evaluatedIn);
  return new Set(
    references
      .filter(
        (node) =>
          ts.isIdentifier(node) || ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node),
      )
      .map(pathOf),
  );
}
