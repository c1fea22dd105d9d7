import ts from 'typescript';
import { calleeName, isCall, keyOf, unwrap } from '../../syntax/nodes';
import { resolve } from '../graph/resolve';
import { evaluate } from '../values/evaluate';
import type { Frame } from '../values/frames';
import { ofKind, stringsIn } from '../values/value';

/** A route's path as it is written. A part that is computed at run time reads as its name: `{prefix}/orders`. */
export function routeText(expression: ts.Expression, frame: Frame): string {
  const node = unwrap(expression);
  const values = resolve(evaluate(node, frame));
  const [text] = stringsIn(values);
  if (text !== undefined) return text;
  if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.PlusToken)
    return routeText(node.left, frame) + routeText(node.right, frame);
  if (ts.isTemplateExpression(node)) {
    const rest = node.templateSpans.map((span) => routeText(span.expression, frame) + span.literal.text);
    return node.head.text + rest.join('');
  }
  if (ts.isRegularExpressionLiteral(node)) return node.text.replaceAll(/^\/\^?|\$?\/\w*$|\\(?=\/)/g, '');
  const [list] = ofKind(values, 'array');
  const [listed] = list?.items[0] ? stringsIn(evaluate(list.items[0], list.frame)) : [];
  const name = isCall(node)
    ? calleeName(node)
    : keyOf(ts.isPropertyAccessExpression(node) ? node.name : node);
  return listed ?? `{${name ?? 'path'}}`;
}
