import ts from 'typescript';
import { conditionsOf } from '../../analysis/syntax/control-flow';
import { evaluatedIn, outermost } from '../../analysis/syntax/evaluation';
import { contains, isAssignment, isCall } from '../../analysis/syntax/nodes';
import type { Draft } from '../edits/draft';
import { bare } from '../edits/options';
import { insertStatementBefore, statementAround } from '../edits/statements';
import { withhold } from '../fix';
import { isCursor, mayBeKnownPresent, narrowedIn } from './narrowing';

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
  const widened = isTyped
    ? narrowedIn(nodes, target).filter((node) => !effects.some((each) => contains(each, node)))
    : [];
  // A copy of a paging cursor would make the result's type depend on itself.
  const cursors = widened.filter((node) => isCursor(node, target));
  const narrowed = widened.filter((node) => !cursors.includes(node));
  for (const node of cursors.filter((each) => mayBeKnownPresent(each, target)))
    substitute(draft, node, `${node.getText()}!`);

  const names = new Map<ts.Node, string>();
  const leaving = [...effects, ...narrowed].sort((first, second) => first.pos - second.pos);
  const statement = leaving.length > 0 ? hostStatement(target, effects.length > 0) : undefined;
  for (const node of statement ? leaving : []) {
    const twin = narrowed.includes(node) && [...names].find(([other]) => other.getText() === node.getText());
    const name = twin ? twin[1] : draft.freshName(target.getSourceFile().fileName, nameFor(node));
    if (!twin && statement) insertStatementBefore(draft, statement, `const ${name} = ${node.getText()}`);
    names.set(node, name);
    substitute(draft, node, name);
  }
  return reread.map((node) => names.get(node) ?? node.getText());
}

/** The code for a key that is read from `address`. Read from a cursor, it needs a type that ends the inference. */
export function keyOutside(
  draft: Draft,
  target: ts.Expression,
  address: ts.Expression,
  code: string,
): string {
  const file = target.getSourceFile().fileName;
  const hasCursor = narrowedIn(evaluatedIn(address), target).some((node) => isCursor(node, target));
  if (!hasCursor || !draft.styleOf(file).isTypeScript) return code;
  const name = draft.freshName(file, 'host');
  insertStatementBefore(draft, hostStatement(target, false), `const ${name}: string = ${code}`);
  return name;
}

function substitute(draft: Draft, node: ts.Node, code: string): void {
  draft.replace(
    ts.isParenthesizedExpression(node.parent) ? node.parent : node,
    ts.isShorthandPropertyAssignment(node.parent) ? `${node.getText()}: ${code}` : code,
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
