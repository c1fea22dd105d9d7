import ts from 'typescript';
import { conditionsOf, loopAround } from '../../syntax/control-flow';
import { evaluatedIn, outermost } from '../../syntax/evaluation';
import { callOf, contains, isAccess, isAssignment, isCall, isFunction, ownerOf } from '../../syntax/nodes';
import { declarationOf, isReference } from '../../syntax/scopes';
import { writesTo } from '../../syntax/writes';
import type { Draft } from '../edits/draft';
import { insertStatementBefore, statementAround } from '../edits/statements';
import { withhold } from '../fix';
import type { Site } from '../site';
import { constantName, declareConstants } from './constants';
import { isCursor, isNarrowedInType, isTypedByResult } from './cursors';
import { pathOf } from './earlier-tests';
import { isNeverUnion, mayBeKnownPresent, narrowedIn } from './narrowing';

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
  site?: Site,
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
  const staying = nodes.filter((node) => !effects.some((each) => contains(each, node)));
  const { isTypeScript } = draft.styleOf(target.getSourceFile().fileName);
  const narrowed = isTypeScript ? narrowedIn(staying, target, draft.workspace, site) : [];
  // A copy of a paging cursor would make the result's type depend on itself, and one of a method would lose `this`.
  const asserted = narrowed.filter((node) =>
    isCursor(node, target) ? !needsCopy(draft, node, target) : isAccess(node) && callOf(node),
  );
  const paths = [
    ...narrowed.filter((node) => !asserted.includes(node)),
    ...staying.filter((node) => changesMeanwhile(node, target)),
  ].map(pathOf);
  // Every mention is replaced, so that a test of one still narrows the others.
  const copied = outermost(staying.filter((node) => isValue(node) && paths.includes(pathOf(node))));
  for (const node of asserted) {
    const isReplaced = copied.some((each) => contains(each, node));
    if (!isReplaced && mayBeKnownPresent(node, target)) assertPresent(draft, node);
  }

  const leaving = [...effects, ...copied].sort((first, second) => first.pos - second.pos);
  const originalOf = (node: ts.Node): ts.Node =>
    copied.find((each) => copied.includes(node) && pathOf(each) === pathOf(node)) ?? node;
  const values = [...new Set(leaving.map(originalOf))];
  const names =
    values.length > 0 ? declareConstants(draft, hostStatement(target, effects.length > 0), values) : [];
  const codeOf = (node: ts.Node): string => names[values.indexOf(originalOf(node))] ?? node.getText();
  for (const node of leaving) substitute(draft, node, codeOf(node));
  return reread.map(codeOf);
}

/** The code for a key that is read from `address`. Read from a cursor, it needs a type that ends the inference. */
export function keyOutside(
  draft: Draft,
  target: ts.Expression,
  address: ts.Expression,
  code: string,
): string {
  const hasCursor = evaluatedIn(address).some((node) => isCursor(node, target) && !isNeverUnion(node));
  if (!hasCursor || !draft.styleOf(target.getSourceFile().fileName).isTypeScript) return code;
  const statement = hostStatement(target, false);
  const name = constantName(draft, statement, ['host', 'policyKey']);
  insertStatementBefore(draft, statement, `const ${name}: string = ${code}`);
  return name;
}

/** Only a copy keeps a cursor's narrowed type. */
function needsCopy(draft: Draft, cursor: ts.Node, target: ts.Expression): boolean {
  if (!isNarrowedInType(cursor, target, draft.workspace)) return false;
  if (isTypedByResult(cursor, target))
    withhold(
      `a callback cannot keep the narrowed type of ${cursor.getText()}; copy it to a constant with a written type first`,
    );
  return true;
}

function isValue(node: ts.Node): boolean {
  return ts.isIdentifier(node) ? isReference(node) : isAccess(node) && !callOf(node);
}

/** A policy may run its callback later, or again. By then a variable may have moved on, unless the code waits. */
function changesMeanwhile(node: ts.Node, target: ts.Expression): boolean {
  const declaration = ts.isIdentifier(node) && isReference(node) ? declarationOf(node) : undefined;
  const waiter = ts.findAncestor(target, (each) =>
    isFunction(each) ? 'quit' : ts.isAwaitExpression(each) || ts.isReturnStatement(each),
  );
  if (!declaration || waiter) return false;
  const loop = loopAround(target);
  // Each round of a `for` has a `let` of its own.
  const header = declaration.parent.flags & ts.NodeFlags.Let ? declaration.parent.parent : undefined;
  const step = header && ts.isForStatement(header) ? header.incrementor : undefined;
  return writesTo(declaration).assignments.some(
    (each) =>
      ownerOf(each) === ownerOf(target) &&
      !(step && contains(step, each)) &&
      (each.pos >= target.end || (loop && contains(loop, each) && !contains(loop, declaration))),
  );
}

function assertPresent(draft: Draft, node: ts.Node): void {
  if (ts.isShorthandPropertyAssignment(node.parent)) return substitute(draft, node, `${node.getText()}!`);
  // An insertion would land after an argument that has been added at the same place.
  const { fileName, text } = node.getSourceFile();
  draft.edit(fileName, node.end - 1, node.end, `${text.charAt(node.end - 1)}!`);
}

function substitute(draft: Draft, node: ts.Node, code: string): void {
  const { parent } = node;
  if (ts.isPropertyAssignment(parent) && parent.name.getText() === code) return draft.replace(parent, code);
  draft.replace(
    ts.isParenthesizedExpression(parent) ? parent : node,
    ts.isShorthandPropertyAssignment(parent) ? `${node.getText()}: ${code}` : code,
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
