import ts from 'typescript';
import { getOrCreate } from '../../collections';
import { truthOfValue } from './conditions';
import { evaluate } from './evaluate';
import type { Frame } from './frames';
import { constant, numberIn, UNKNOWN, union, type Value, type Values } from './value';

const ARITHMETIC = new Map<ts.SyntaxKind, (left: number, right: number) => number>([
  [ts.SyntaxKind.PlusToken, (left, right) => left + right],
  [ts.SyntaxKind.MinusToken, (left, right) => left - right],
  [ts.SyntaxKind.AsteriskToken, (left, right) => left * right],
  [ts.SyntaxKind.SlashToken, (left, right) => left / right],
  [ts.SyntaxKind.AsteriskAsteriskToken, (left, right) => left ** right],
]);

export function evaluateBinary(node: ts.BinaryExpression, frame: Frame): Values {
  const left = (): Values => evaluate(node.left, frame);
  const right = (): Values => evaluate(node.right, frame);
  const operator = node.operatorToken.kind;
  switch (operator) {
    case ts.SyntaxKind.EqualsToken:
    case ts.SyntaxKind.CommaToken:
      return right();
    case ts.SyntaxKind.QuestionQuestionToken:
    case ts.SyntaxKind.QuestionQuestionEqualsToken:
      return withDefault(left(), right);
    case ts.SyntaxKind.BarBarToken:
    case ts.SyntaxKind.BarBarEqualsToken:
      return withDefault(
        left().map((value) => (truthOfValue(value) === false ? { kind: 'nothing' } : value)),
        right,
      );
    case ts.SyntaxKind.AmpersandAmpersandToken: {
      const truths = left().map(truthOfValue);
      return union(
        truths.every((truth) => truth === true) ? [] : constant(false),
        truths.every((truth) => truth === false) ? [] : right(),
      );
    }
    case ts.SyntaxKind.PlusEqualsToken:
      return joinText([left(), right()]);
  }
  const calculate = ARITHMETIC.get(operator);
  if (!calculate) return UNKNOWN;
  const [first, second] = [numberIn(left()), numberIn(right())];
  if (first !== undefined && second !== undefined) {
    const isExact = left().length === 1 && right().length === 1;
    return union(constant(calculate(first, second)), isExact ? [] : UNKNOWN);
  }
  return operator === ts.SyntaxKind.PlusToken ? joinText([left(), right()]) : UNKNOWN;
}

export function evaluateUnary(node: ts.PrefixUnaryExpression, frame: Frame): Values {
  if (node.operator === ts.SyntaxKind.PlusToken) return evaluate(node.operand, frame);
  const isNegative = node.operator === ts.SyntaxKind.MinusToken && ts.isNumericLiteral(node.operand);
  return isNegative ? constant(-Number(node.operand.text)) : UNKNOWN;
}

/** The values, with the default wherever they may be missing. */
export function withDefault(values: Values, fallback: () => Values): Values {
  const mayBeMissing = values.length === 0 || values.some((value) => !isCertain(value));
  return mayBeMissing
    ? union(values.filter((value) => value.kind !== 'nothing').map(besideDefault), fallback())
    : values;
}

function besideDefault(value: Value): Value {
  if (value.kind !== 'parameter' || value.hasDefault) return value;
  return getOrCreate(value.next, besideDefault, () => ({ ...value, hasDefault: true }));
}

function isCertain(value: Value): boolean {
  return value.kind === 'constant' || truthOfValue(value) === true;
}

/** A longer text stays in its parts, as one that is joined to itself doubles each time. */
const LONGEST_CONSTANT = 10_000;

export function joinText(parts: Values[]): Values {
  const pieces = parts.map(([only, other]) =>
    only?.kind === 'constant' && !other ? String(only.value) : undefined,
  );
  const text = pieces.includes(undefined) ? undefined : pieces.join('');
  return text === undefined || text.length > LONGEST_CONSTANT ? [{ kind: 'text', parts }] : constant(text);
}
