import ts from 'typescript';
import type { Condition } from '../../syntax/control-flow';
import { callTaking, unwrap } from '../../syntax/nodes';
import { evaluate } from './evaluate';
import type { Frame } from './frames';
import { slots } from './members';
import { isGlobal, unmutated, type Value, type Values } from './value';

/** `undefined` where it may go either way. */
export type Truth = boolean | undefined;

export function allHold(conditions: readonly Condition[], frame: Frame): Truth {
  return every(conditions.map(({ test, holds }) => (test ? is(truthOf(test, frame), holds) : undefined)));
}

export function truthOf(expression: ts.Expression, frame: Frame): Truth {
  const node = unwrap(expression);
  if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.ExclamationToken) {
    return is(truthOf(node.operand, frame), false);
  }
  if (!ts.isBinaryExpression(node)) return agreed(evaluate(node, frame), truthOfValue);
  const { left, right } = node;
  switch (node.operatorToken.kind) {
    case ts.SyntaxKind.AmpersandAmpersandToken:
      return every([truthOf(left, frame), truthOf(right, frame)]);
    case ts.SyntaxKind.BarBarToken:
      return is(every([is(truthOf(left, frame), false), is(truthOf(right, frame), false)]), false);
    case ts.SyntaxKind.EqualsEqualsToken:
    case ts.SyntaxKind.EqualsEqualsEqualsToken:
      return areEqual(left, right, frame);
    case ts.SyntaxKind.ExclamationEqualsToken:
    case ts.SyntaxKind.ExclamationEqualsEqualsToken:
      return is(areEqual(left, right, frame), false);
    case ts.SyntaxKind.GreaterThanToken:
      return isGreater(left, right, frame);
    case ts.SyntaxKind.LessThanEqualsToken:
      return is(isGreater(left, right, frame), false);
    case ts.SyntaxKind.InKeyword:
      return compare(evaluate(left, frame), evaluate(right, frame), isKeyOf);
    default:
      return agreed(evaluate(node, frame), truthOfValue);
  }
}

export function truthOfValue(value: Value): Truth {
  switch (value.kind) {
    case 'nothing':
      return false;
    case 'constant':
      return Boolean(value.value);
    case 'mutated':
      return agreed(unmutated(value.base), truthOfValue);
    case 'instance':
      return value.made ? true : undefined;
    case 'external':
      return SIGNAL_MAKERS.some((path) => isGlobal(value, path)) ? true : undefined;
    case 'unknown':
    case 'parameter':
    case 'shape':
    case 'collection':
      return undefined;
    default:
      return true;
  }
}

const SIGNAL_MAKERS = [
  'AbortSignal.timeout()',
  'AbortSignal.any()',
  'AbortController()',
  'AbortController().signal',
];

function is(truth: Truth, expected: boolean): Truth {
  return truth === undefined ? undefined : truth === expected;
}

function every(truths: Truth[]): Truth {
  if (truths.includes(false)) return false;
  return truths.includes(undefined) ? undefined : true;
}

function agreed(values: Values, judge: (value: Value) => Truth): Truth {
  const truths = new Set(values.map(judge));
  return truths.size === 1 ? [...truths][0] : undefined;
}

function compare(left: Values, right: Values, judge: (left: Value, right: Value) => Truth): Truth {
  return agreed(left, (first) => agreed(right, (second) => judge(first, second)));
}

function areEqual(left: ts.Expression, right: ts.Expression, frame: Frame): Truth {
  if (ts.isTypeOfExpression(left) && ts.isStringLiteralLike(right)) {
    return agreed(evaluate(left.expression, frame), (value) => {
      const type = typeOf(value);
      return type === undefined ? undefined : type === right.text;
    });
  }
  return compare(evaluate(left, frame), evaluate(right, frame), (first, second) => {
    if (first.kind === 'constant' && second.kind === 'constant') return first.value === second.value;
    const [one, other] = first.kind === 'nothing' ? [first, second] : [second, first];
    if (one.kind !== 'nothing' || typeOf(other) === undefined) return undefined;
    return other.kind === 'nothing';
  });
}

function isKeyOf(key: Value, object: Value): Truth {
  if (key.kind !== 'constant' || object.kind !== 'object' || String(key.value) in {}) return undefined;
  // A literal that is kept in a variable or a field may have been given the key since.
  if (!callTaking(object.node)) return undefined;
  const found = slots([object], String(key.value));
  if (found.every(({ isMissing }) => isMissing)) return false;
  return found.every(({ node }) => node) ? true : undefined;
}

function typeOf(value: Value): string | undefined {
  if (value.kind === 'nothing') return 'undefined';
  if (value.kind === 'constant') return typeof value.value;
  if (value.kind === 'text') return 'string';
  if (value.kind === 'function' || value.kind === 'class') return 'function';
  return truthOfValue(value) ? 'object' : undefined;
}

function isGreater(left: ts.Expression, right: ts.Expression, frame: Frame): Truth {
  return compare(evaluate(left, frame), evaluate(right, frame), (first, second) => {
    if (first.kind === 'nothing') return false;
    return first.kind === 'constant' && second.kind === 'constant' ? first.value > second.value : undefined;
  });
}
