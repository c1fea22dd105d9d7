import ts from 'typescript';
import { conditionsOf, exitsBefore, type Condition } from '../../syntax/control-flow';
import { returnsOf } from '../../syntax/file-index';
import {
  accessOn,
  calleeName,
  contains,
  isAwaited,
  isCall,
  isFunction,
  ownerOf,
  unwrap,
  withWrappers,
  type FunctionNode,
} from '../../syntax/nodes';
import { declarationOf } from '../../syntax/scopes';
import type { Option } from '../edits/options';
import { insertStatementAfter } from '../edits/statements';
import { withhold } from '../fix';
import type { Answer, Reach } from './answer';
import { failureCheckAt, isNegation } from './branches';
import { callersOf } from '../callers';
import { allows, typeGivenTo } from './declared-types';
import { effectIn, statementsAfter } from './effects';
import { followReturn } from './follow-answer';
import { excerpt, isPureGlobal } from './known-calls';
import { refuseMoney, statusReadsIn } from './only-shown';
import type { Read } from './read';
import { refuseSizeTests } from './size-tests';

type Nothing = 'undefined' | 'null';

/** Gives nothing: to code that copes with that as it is, or else to the callers of a function that may return nothing. */
export function leaveOut(read: Read): Option {
  const { site, answer } = read;
  refuseMoney(site, answer);
  refuseSizeTests(answer);
  const copes = !stumblingBlockIn(answer, 'undefined') && !answer.reaches.some(promisesValue);
  return { name: 'fallback', value: `() => ${copes ? 'undefined' : returnEarly(read)}` };
}

function promisesValue({ node, end }: Reach): boolean {
  const type = typeGivenTo(node);
  return type ? !allows(type, 'undefined') : end === 'exported';
}

function returnEarly({ draft, project, result, answer }: Read): Nothing {
  const owner = ownerOf(result);
  const callers = isFunction(owner) ? callersOf(project, owner) : undefined;
  if (!isFunction(owner) || !callers || callers.isHandler)
    withhold(
      'its handler would return without an answer; move the call to a function that may return undefined',
    );
  const isUntyped = !draft.styleOf(result.getSourceFile().fileName).isTypeScript;
  const nothing =
    nothingOf(owner) ??
    (isUntyped && callers.calls.length > 0
      ? 'undefined'
      : withhold('its function must return a value; add "| undefined" to its return type first'));

  const holder = withWrappers(result).parent;
  const statement = holder.parent.parent;
  const isHeld =
    ts.isVariableDeclaration(holder) &&
    ts.isIdentifier(holder.name) &&
    !holder.type &&
    holder.initializer === result.parent &&
    isAwaited(result) &&
    ts.isVariableStatement(statement) &&
    statement.declarationList.declarations.length === 1;
  if (!isHeld) withhold('its result is used at once; keep it in a constant first');

  const checks = statusReadsIn(answer).flatMap(({ node }) => failureCheckAt(node) ?? []);
  const skipped = effectIn(statementsAfter(statement), (node) => checks.some((each) => contains(each, node)));
  if (skipped) withhold(`returning early would skip "${excerpt(skipped)}"`);
  const block = stumblingBlockIn(followReturn(project, owner), nothing);
  if (block) withhold(`a caller does not cope without it, in "${excerpt(withWrappers(block.node).parent)}"`);
  insertStatementAfter(draft, statement, `if (${holder.name.getText()} === ${nothing}) return ${nothing}`);
  return nothing;
}

/** What a function is declared to give for no answer or, with no declared type, already gives. */
function nothingOf(owner: FunctionNode): Nothing | undefined {
  const returned = returnsOf(owner).map(({ expression }) => expression?.getText());
  return (['undefined', 'null'] as const).find((nothing) =>
    owner.type ? allows(owner.type, nothing) : returned.includes(nothing),
  );
}

/** The first use that would throw, or show or send the missing value as if it were one. */
function stumblingBlockIn({ reaches }: Answer, nothing: Nothing): Reach | undefined {
  const mayBeMissing = ({ node, path, within }: Reach): boolean =>
    within.length === 0 && (path.length === 0 || endsOptionalChain(node)) && !hasStandIn(node);
  return reaches.find((reach) => mayBeMissing(reach) && !copesAt(reach, nothing) && !isGuarded(reach.node));
}

function endsOptionalChain(node: ts.Node): boolean {
  return ts.isOptionalChain(node) && !ts.isOptionalChain(node.parent);
}

/** Whether a value comes from `missing ?? other`, at once or by way of a constant. */
function hasStandIn(node: ts.Node): boolean {
  const declaration = ts.isIdentifier(node) ? declarationOf(node) : undefined;
  const source = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : node;
  const value = source && ts.isExpression(source) ? unwrap(source) : undefined;
  return !!value && ts.isBinaryExpression(value) && /^(\?\?|\|\|)$/.test(value.operatorToken.getText());
}

function copesAt({ node, end }: Reach, nothing: Nothing): boolean {
  const { parent } = node;
  if (end === 'returned') return false;
  if (end === 'sent')
    return (
      ts.isJsxExpression(parent) || (nothing === 'null' && isCall(parent) && calleeName(parent) === 'json')
    );
  if (end === 'tested') return !ts.isBinaryExpression(parent) || !missesOtherNothing(parent, nothing);
  if (end) return true;
  if (ts.isObjectBindingPattern(node) || ts.isArrayBindingPattern(node)) return false;
  if (ts.isPropertyAccessExpression(parent) || ts.isElementAccessExpression(parent))
    return !!parent.questionDotToken || /^(then|catch|finally)$/.test(accessOn(node)?.name.text ?? '');
  if (ts.isBinaryExpression(parent)) return /^(\?\?|\|\||&&|=)$/.test(parent.operatorToken.getText());
  if (isCall(parent)) return !isPureGlobal(parent) && calleeName(parent) !== 'concat';
  return !(ts.isSpreadElement(parent) || ts.isForOfStatement(parent) || ts.isTemplateSpan(parent));
}

/** Such as `value === null`, which `undefined` gets past. */
function missesOtherNothing(test: ts.BinaryExpression, nothing: Nothing): boolean {
  const other = nothing === 'null' ? 'undefined' : 'null';
  return /^[=!]==$/.test(test.operatorToken.getText()) && test.right.getText() === other;
}

function isGuarded(node: ts.Node): boolean {
  const name = node.getText();
  const showsPresent = ({ test, holds }: Condition): boolean => {
    const inner = test && unwrap(test);
    if (!inner) return false;
    if (isNegation(inner)) return showsPresent({ test: inner.operand, holds: !holds });
    if (!ts.isBinaryExpression(inner))
      return holds && (inner.getText() === name || inner.getText().startsWith(`${name}?.`));
    const operator = inner.operatorToken.getText();
    if (operator === (holds ? '&&' : '||'))
      return [inner.left, inner.right].some((side) => showsPresent({ test: side, holds }));
    const isWithNothing = inner.left.getText() === name && /^(undefined|null)$/.test(inner.right.getText());
    return isWithNothing && operator.startsWith(holds ? '!=' : '==');
  };
  return ts.isIdentifier(node) && [...conditionsOf(node), ...exitsBefore(node)].some(showsPresent);
}
