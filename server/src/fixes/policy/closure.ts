import ts from 'typescript';
import { conditionsOf } from '../../analysis/syntax/control-flow';
import { calleeName, contains, isAssignment, isCall, isFunction, ownerOf } from '../../analysis/syntax/nodes';
import { declarationOf, isReference } from '../../analysis/syntax/scopes';
import { writesTo } from '../../analysis/syntax/writes';
import type { Draft } from '../edits/draft';
import { bare } from '../edits/options';
import { insertStatementBefore, statementAround } from '../edits/statements';
import { withhold } from '../fix';

/**
 * Makes an expression fit to move into a callback. What it awaits, and what the compiler has narrowed,
 * goes into constants before its statement. `moved` is code that leaves the callback in another way.
 * Returns the code that now stands for each node of `reread`, which the caller reads a second time.
 */
export function prepareForClosure(
  draft: Draft,
  target: ts.Expression,
  moved: ts.Node[],
  reread: ts.Expression[],
): string[] {
  const nodes = evaluatedIn(target).filter((node) => !moved.some((each) => contains(each, node)));
  if (nodes.some(ts.isYieldExpression)) withhold('its arguments yield');
  if (nodes.some(isWrite)) withhold('its arguments assign to a variable');

  const mustLeave = [
    ...nodes.filter(ts.isAwaitExpression),
    ...reread.filter((each) => evaluatedIn(each).some(hasEffect)),
  ];
  const lastEnd = Math.max(-1, ...mustLeave.map(({ end }) => end));
  const effects = outermost([
    ...nodes.filter((node) => hasEffect(node) && node.end <= lastEnd),
    ...mustLeave,
  ]);
  if (effects.some((node) => conditionsOf(node, target).length > 0 || isInOptionalChain(node, target))) {
    withhold('its arguments await under a condition');
  }
  const isTyped = draft.styleOf(target.getSourceFile().fileName).isTypeScript;
  const narrowed = isTyped
    ? narrowedIn(nodes, target).filter((node) => !effects.some((each) => contains(each, node)))
    : [];

  const names = new Map<ts.Node, string>();
  const leaving = [...effects, ...narrowed].sort((first, second) => first.pos - second.pos);
  const statement = leaving.length > 0 ? hostStatement(target, effects.length > 0) : undefined;
  for (const node of statement ? leaving : []) {
    const twin = narrowed.includes(node) && [...names].find(([other]) => other.getText() === node.getText());
    const name = twin ? twin[1] : draft.freshName(target.getSourceFile().fileName, nameFor(node));
    if (!twin && statement) insertStatementBefore(draft, statement, `const ${name} = ${node.getText()}`);
    names.set(node, name);
    const isInParentheses = ts.isParenthesizedExpression(node.parent);
    draft.replace(
      isInParentheses ? node.parent : node,
      ts.isShorthandPropertyAssignment(node.parent) ? `${node.getText()}: ${name}` : name,
    );
  }
  return reread.map((node) => names.get(node) ?? node.getText());
}

/** The nodes that run when an expression does, outermost first. */
export function evaluatedIn(node: ts.Node): ts.Node[] {
  const children: ts.Node[] = [];
  const isLater = isFunction(node) || ts.isClassLike(node) || ts.isTypeNode(node);
  if (!isLater) ts.forEachChild(node, (child) => void children.push(child));
  return [node, ...children.flatMap(evaluatedIn)];
}

function outermost(nodes: ts.Node[]): ts.Node[] {
  return [...new Set(nodes)].filter(
    (node) => !nodes.some((other) => other !== node && contains(other, node)),
  );
}

function hasEffect(node: ts.Node): boolean {
  return isCall(node) || ts.isAwaitExpression(node) || ts.isTaggedTemplateExpression(node);
}

function isWrite(node: ts.Node): boolean {
  const counts = ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node);
  return isAssignment(node) || (counts && /^(\+\+|--)|(\+\+|--)$/.test(node.getText()));
}

function isInOptionalChain(node: ts.Node, within: ts.Node): boolean {
  const chain = ts.findAncestor(node.parent, (each) =>
    each === within.parent ? 'quit' : ts.isOptionalChain(each),
  );
  return chain !== undefined && !contains((chain as ts.OptionalChain).expression, node);
}

/** The statement before which code can run just as it would have at the call. */
function hostStatement(target: ts.Expression, hasEffects: boolean): ts.Statement {
  const statement = statementAround(target);
  const what = hasEffects ? 'what its arguments await' : 'the narrowed types of its arguments';
  const runsFirst =
    statement &&
    !ts.isIterationStatement(statement, true) &&
    conditionsOf(target, statement).length === 0 &&
    !evaluatedIn(statement).some(
      (node) =>
        node.end <= target.pos && (hasEffect(node) || isWrite(node) || ts.isVariableDeclaration(node)),
    );
  return runsFirst
    ? statement
    : withhold(`a callback cannot keep ${what}; put the call in a statement of its own`);
}

/** The references whose type a callback may widen: reassigned variables, and properties that were tested or set. */
function narrowedIn(nodes: ts.Node[], target: ts.Expression): ts.Node[] {
  const tested = testedBefore(target);
  const isNarrowed = (node: ts.Node): boolean => {
    if (ts.isIdentifier(node)) return isReference(node) && losesNarrowing(node, tested);
    const isAccess = ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);
    return isAccess && !isCallee(node) && tested.has(pathOf(node)) && !ts.isNonNullExpression(node.parent);
  };
  return outermost(nodes.filter(isNarrowed));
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

/** A name after the property that takes the value, or after where it comes from. */
function nameFor(node: ts.Node): string {
  const inner = ts.isAwaitExpression(node) ? bare(node.expression) : node;
  const last =
    /([A-Za-z_$][\w$]*)\W*$/.exec((isCall(inner) ? inner.expression : inner).getText())?.[1] ?? 'value';
  const stem = last.replace(/^(get|load|read|fetch|create|build|make|resolve|to)(?=[A-Z])/, '');
  const word = /^[A-Z_\d]+$/.test(stem)
    ? stem.toLowerCase().replace(/_(.)/g, (_, letter: string) => letter.toUpperCase())
    : stem.charAt(0).toLowerCase() + stem.slice(1);
  const isKeyword = ts.identifierToKeywordKind(ts.factory.createIdentifier(word)) !== undefined;
  const needsPrefix = isKeyword || ts.isIdentifier(node) || (isCall(inner) && word === last);
  return needsPrefix ? `current${word.charAt(0).toUpperCase()}${word.slice(1)}` : word;
}
