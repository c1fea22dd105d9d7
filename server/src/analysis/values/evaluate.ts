import ts from 'typescript';
import { writtenTypeOf } from '../../syntax/jsdoc-types';
import { isFunction } from '../../syntax/nodes';
import { narrowed } from './alternatives';
import { classValueOf, superIn, thisIn } from './classes';
import { truthOf } from './conditions';
import { withDeclaredType } from './declared-types';
import { invocationOf, pointOf, type Frame } from './frames';
import { resultOfCall } from './invoke';
import { member, memberAt, spreadItem } from './members';
import { evaluateBinary, evaluateUnary, joinText } from './operators';
import { constant, NOTHING, UNKNOWN, union, WHEN_CUT, type Invocation, type Values } from './value';
import { valueOfName } from './variables';

/** What an expression may be in a frame. It follows values forward only and never looks for callers. */
export function evaluate(node: ts.Expression, from: Frame): Values {
  const { frame } = pointOf(node, from);
  const { project, values, isSpecific } = frame;
  const alternatives = (): Values => withOrigin(narrowed(compute(node, frame), project), node);
  return project.memo.run(values, node, WHEN_CUT, alternatives, isSpecific);
}

export function argumentOf({ args, frame }: Invocation, index: number): Values {
  return itemAt(args, index, frame);
}

/** One of a list of arguments or array elements, which may hold spreads. */
export function itemAt(items: readonly ts.Expression[], index: number, frame: Frame): Values {
  const spreadAt = items.findIndex(ts.isSpreadElement);
  const spread = items[spreadAt];
  if (spread && spreadAt <= index && ts.isSpreadElement(spread)) {
    return spreadAt === items.length - 1 ? spreadItem(frame, spread, String(index - spreadAt)) : UNKNOWN;
  }
  const item = items[index];
  return item ? evaluate(item, frame) : NOTHING;
}

function withOrigin(values: Values, node: ts.Node): Values {
  if (!values.some((value) => value.kind === 'unknown' && !value.origin)) return values;
  return values.map((value) =>
    value.kind === 'unknown' && !value.origin ? { ...value, origin: node } : value,
  );
}

function compute(node: ts.Expression, frame: Frame): Values {
  if (ts.isIdentifier(node)) return valueOfName(node, frame);
  if (ts.isPropertyAccessExpression(node)) return member(evaluate(node.expression, frame), node.name.text);
  if (ts.isCallExpression(node) || ts.isNewExpression(node))
    return resultOfCall(invocationOf({ node, frame }));
  if (ts.isStringLiteralLike(node)) return constant(node.text);
  if (ts.isNumericLiteral(node)) return constant(Number(node.text));
  if (ts.isObjectLiteralExpression(node)) return [{ kind: 'object', node, frame }];
  if (ts.isArrayLiteralExpression(node)) return [{ kind: 'array', items: node.elements, frame }];
  if (isFunction(node)) return [{ kind: 'function', node, closure: frame }];
  if (ts.isClassExpression(node)) return [classValueOf(node, frame)];
  if (ts.isBinaryExpression(node)) return evaluateBinary(node, frame);
  if (ts.isPrefixUnaryExpression(node)) return evaluateUnary(node, frame);
  if (ts.isElementAccessExpression(node)) {
    return memberAt(evaluate(node.expression, frame), evaluate(node.argumentExpression, frame));
  }
  if (ts.isAssertionExpression(node) || ts.isParenthesizedExpression(node))
    return withDeclaredType(evaluate(node.expression, frame), writtenTypeOf(node), frame);
  if (
    ts.isAwaitExpression(node) ||
    ts.isNonNullExpression(node) ||
    ts.isSatisfiesExpression(node) ||
    ts.isExpressionWithTypeArguments(node)
  ) {
    return evaluate(node.expression, frame);
  }
  if (ts.isConditionalExpression(node)) {
    const truth = truthOf(node.condition, frame);
    return union(
      truth === false ? [] : evaluate(node.whenTrue, frame),
      truth === true ? [] : evaluate(node.whenFalse, frame),
    );
  }
  if (ts.isTaggedTemplateExpression(node) && /^(gql|graphql)$/.test(node.tag.getText()))
    return joinText([UNKNOWN]);
  if (ts.isTemplateExpression(node)) {
    const spans = node.templateSpans.flatMap((span) => [
      evaluate(span.expression, frame),
      constant(span.literal.text),
    ]);
    return joinText([constant(node.head.text), ...spans]);
  }
  return evaluateKeyword(node, frame);
}

function evaluateKeyword(node: ts.Expression, frame: Frame): Values {
  switch (node.kind) {
    case ts.SyntaxKind.TrueKeyword:
      return constant(true);
    case ts.SyntaxKind.FalseKeyword:
      return constant(false);
    case ts.SyntaxKind.NullKeyword:
    case ts.SyntaxKind.VoidExpression:
    case ts.SyntaxKind.OmittedExpression:
      return NOTHING;
    case ts.SyntaxKind.ThisKeyword:
      return thisIn(frame);
    case ts.SyntaxKind.SuperKeyword:
      return superIn(frame);
    default:
      return UNKNOWN;
  }
}
