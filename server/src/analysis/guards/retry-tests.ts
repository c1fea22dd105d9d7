import ts from 'typescript';
import {
  ANY_ERROR,
  ERROR_TESTS,
  PARTICULAR_ERROR,
  STATUS_NAMES,
  SUCCESS,
  type CallEnd,
} from '../../catalog/errors';
import { calleeName, keyOf, ownerOf, receiverOf, unwrap } from '../../syntax/nodes';
import { declarationOf } from '../../syntax/scopes';
import { writesTo } from '../../syntax/writes';
import { argumentOf, evaluate } from '../values/evaluate';
import type { Frame } from '../values/frames';
import { elementsOf } from '../values/members';
import { truthOf } from '../values/conditions';
import { madeBy, unionOver, type Values } from '../values/value';

/** `counts` turns on the attempts or the time that are left. `undefined` cannot be read. */
export type Verdict = boolean | 'counts' | undefined;

/** A call that has ended in one way, and the run of the code that now looks at it. */
export interface Situation {
  end: CallEnd;
  frame: Frame;
  /** What a function of the project answers. */
  ask: (call: ts.CallExpression) => Verdict;
}

type Field = 'status' | 'code' | 'name' | 'message';

const COUNTER =
  /attempt|tries|retr(y|ies)(?![-_]?after)|count|^[in]$|left|remaining|deadline|elapsed|now$|max/i;
const COUNTS_ALONE = /(attempts?|tries|retries|left|remaining|retried|isRetry|isLast\w*|^aborted)$/i;
const IS_CAP = /retries|attempts|max/i;

/** What a test gives after a call has ended in a certain way. */
export function verdictOn(test: ts.Expression, situation: Situation): Verdict {
  const node = meaningOf(test);
  if (node.kind === ts.SyntaxKind.TrueKeyword) return true;
  if (node.kind === ts.SyntaxKind.FalseKeyword) return false;
  if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.ExclamationToken)
    return not(verdictOn(node.operand, situation));
  if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) return 'counts';
  if (ts.isBinaryExpression(node)) return verdictOnBinary(node, situation);
  if (ts.isCallExpression(node)) return verdictOnCall(node, situation);
  if (!ts.isConditionalExpression(node)) return verdictOnName(node, situation);
  const chosen = verdictOn(node.condition, situation);
  return typeof chosen === 'boolean'
    ? verdictOn(chosen ? node.whenTrue : node.whenFalse, situation)
    : undefined;
}

export function not(verdict: Verdict): Verdict {
  return typeof verdict === 'boolean' ? !verdict : verdict;
}

export function all(verdicts: Verdict[]): Verdict {
  if (verdicts.includes(false)) return false;
  if (verdicts.includes(undefined)) return undefined;
  return verdicts.includes('counts') ? 'counts' : true;
}

export function any(verdicts: Verdict[]): Verdict {
  return not(all(verdicts.map(not)));
}

/** A local constant stands for what it was set to. */
function meaningOf(expression: ts.Expression): ts.Expression {
  const node = unwrap(expression);
  const declaration = ts.isIdentifier(node) ? declarationOf(node) : undefined;
  if (!declaration || !ts.isVariableDeclaration(declaration) || !declaration.initializer) return node;
  const isSettled =
    declaration.end <= node.pos &&
    !ts.isSourceFile(ownerOf(declaration)) &&
    !ts.isAwaitExpression(declaration.initializer) &&
    writesTo(declaration).assignments.length === 0;
  return isSettled ? meaningOf(declaration.initializer) : node;
}

function lastNameOf(expression: ts.Expression): string {
  const node = unwrap(expression);
  if (ts.isPropertyAccessExpression(node)) return node.name.text;
  return ts.isIdentifier(node) ? node.text : '';
}

function fieldOf(expression: ts.Expression): Field | undefined {
  const name = lastNameOf(expression);
  if (/^(http)?status(_?code)?$/i.test(name)) return 'status';
  if (name === 'code' || name === 'name' || name === 'message') return name;
  const node = meaningOf(expression);
  if (node !== unwrap(expression)) return fieldOf(node);
  if (ts.isBinaryExpression(node))
    return /^(\?\?|\|\|)$/.test(node.operatorToken.getText()) ? fieldOf(node.left) : undefined;
  if (ts.isConditionalExpression(node)) return fieldOf(node.whenTrue);
  if (!ts.isCallExpression(node) || !/^(toLowerCase|String|Number)$/.test(calleeName(node) ?? ''))
    return undefined;
  const inner = receiverOf(node) ?? node.arguments[0];
  return inner && fieldOf(inner);
}

function verdictOnName(node: ts.Expression, { end, frame }: Situation): Verdict {
  const name = lastNameOf(node);
  if (name === 'ok') return end === SUCCESS;
  if (/^(e|err|error)$/.test(name) && ts.isIdentifier(node)) return end !== SUCCESS;
  if (name === 'config') return true;
  if (/^(res|resp|response)$/.test(name) || fieldOf(node) === 'status') return end.status !== undefined;
  if (ERROR_TESTS.has(name)) return ERROR_TESTS.get(name)?.(end);
  if (COUNTS_ALONE.test(name)) return isZero(node, frame) ? undefined : 'counts';
  const declaration = ts.isIdentifier(node) ? declarationOf(node) : undefined;
  const isGiven = declaration && ts.findAncestor(declaration, ts.isParameter) && frame.call;
  return isGiven && writesTo(declaration).assignments.length === 0 ? truthOf(node, frame) : undefined;
}

/** A cap of zero switches the retry off. */
function isZero(cap: ts.Expression, frame: Frame): boolean {
  return (
    IS_CAP.test(lastNameOf(cap)) &&
    evaluate(cap, frame).every(
      (value) => value.kind === 'nothing' || (value.kind === 'constant' && !value.value),
    )
  );
}

function verdictOnBinary(node: ts.BinaryExpression, situation: Situation): Verdict {
  const { left, right } = node;
  const sides = (): Verdict[] => [verdictOn(left, situation), verdictOn(right, situation)];
  const operator = node.operatorToken.getText();
  if (operator === '&&') return all(sides());
  if (operator === '||') return any(sides());
  if (operator === 'instanceof') return isOfClass(lastNameOf(right), situation.end);
  if (operator === 'in') return hasMember(keyOf(left), situation.end);
  if (/^!==?$/.test(operator)) return not(areEqual(left, right, situation));
  if (/^===?$/.test(operator)) return areEqual(left, right, situation);
  if (!/^[<>]=?$/.test(operator)) return undefined;
  if (fieldOf(left) !== 'status') return countsIn([left, right], situation.frame);
  const [limit] = constantsOf(right, situation.frame) ?? [];
  const { status } = situation.end;
  if (typeof limit !== 'number') return undefined;
  if (status === undefined) return false;
  return status === limit ? operator.endsWith('=') : status < limit === operator.startsWith('<');
}

function hasMember(name: string | undefined, { status, codes }: CallEnd): Verdict {
  if (/^(status|statusCode|response)$/.test(name ?? '')) return status !== undefined;
  return name === 'code' && codes.length > 0 ? true : undefined;
}

function countsIn(sides: ts.Expression[], frame: Frame): Verdict {
  const words = sides.flatMap((side) => side.getText().split(/[^\w$]+/));
  return words.some((word) => COUNTER.test(word)) && !sides.some((side) => isZero(side, frame))
    ? 'counts'
    : undefined;
}

function isOfClass(name: string, end: CallEnd): Verdict {
  if (end === SUCCESS) return undefined;
  if (ANY_ERROR.test(name) || end.names.test(name)) return true;
  // The project's own errors are made of answers. A timeout or a dropped connection arrives as the client's.
  const mayBeOwn = /(Error|Exception)$/.test(name) && !PARTICULAR_ERROR.test(name);
  return mayBeOwn && (end.status !== undefined || /retr|transient/i.test(name)) ? undefined : false;
}

export function areEqual(left: ts.Expression, right: ts.Expression, situation: Situation): Verdict {
  if (ts.isTypeOfExpression(left))
    return keyOf(right) === 'undefined' ? undefined : verdictOnName(unwrap(left.expression), situation);
  if (/^(undefined|null|false)$/.test(right.getText())) return not(verdictOnName(unwrap(left), situation));
  const [subject, other] = fieldOf(left) ? [left, right] : [right, left];
  const field = fieldOf(subject);
  if (!field) return countsIn([left, right], situation.frame);
  return isAmong(field, constantsOf(other, situation.frame), situation.end);
}

type Constant = string | number | boolean;

function isAmong(field: Field, constants: Constant[] | undefined, end: CallEnd): Verdict {
  const is = (constant: Constant): Verdict => {
    if (typeof constant === 'number')
      return constant >= 100 && constant < 600 ? constant === end.status : undefined;
    if (field === 'status' || end === SUCCESS) return undefined;
    const text = String(constant);
    if (field === 'message') return text.length > 0 && wordsOf(end).includes(text.toLowerCase());
    return field === 'code' ? end.codes.includes(text) : end.names.test(text);
  };
  return constants && any(constants.map(is));
}

function wordsOf({ message, codes }: CallEnd): string {
  return [message, ...codes].join(' ').toLowerCase();
}

function constantsOf(node: ts.Expression, frame: Frame): Constant[] | undefined {
  const named = STATUS_NAMES.get(lastNameOf(node).replaceAll('_', '').toLowerCase());
  return named ? [named] : constantsIn(evaluate(node, frame));
}

function constantsIn(values: Values): Constant[] | undefined {
  const constants = values.flatMap((value) => (value.kind === 'constant' ? [value.value] : []));
  return constants.length > 0 && constants.length === values.length ? constants : undefined;
}

function verdictOnCall(node: ts.CallExpression, situation: Situation): Verdict {
  const { end, frame } = situation;
  const name = calleeName(node) ?? '';
  const receiver = receiverOf(node);
  const [argument] = node.arguments;
  if (name === 'Boolean' && argument) return verdictOn(argument, situation);
  if (!receiver || !argument || !/^(includes|has)$/.test(name))
    return situation.ask(node) ?? ERROR_TESTS.get(name)?.(end);
  if (fieldOf(receiver) === 'message') return isAmong('message', constantsOf(argument, frame), end);
  const field = fieldOf(argument);
  if (!field) return undefined;
  const lists = unionOver(evaluate(receiver, frame), (list) => {
    const set = madeBy(list);
    return set ? argumentOf(set, 0) : [list];
  });
  return isAmong(field, constantsIn(elementsOf(lists)), end);
}
