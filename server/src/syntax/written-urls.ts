import ts from 'typescript';
import { callsWithin } from './file-index';
import { calleeName, isCall, isFunction, keyOf, nameOf, ownerOf, unwrap, type CallNode } from './nodes';
import { declarationOf } from './scopes';

/** It ends a ring of variables or of callers. */
const DEEPEST = 8;
const MOST_READINGS = 50;
const UNREAD = ['*'];

/** The URLs that a call is given by the functions that hold `steps`, and by a handler written in `registration`. */
export function urlsWrittenFor(
  call: CallNode,
  steps: CallNode[],
  registration: CallNode | undefined,
): string[] {
  const holders = [...steps.map(ownerOf), ...(registration ? [registration] : [])];
  const callers = new Set(holders.flatMap(callsWithin));
  return textsOf(call.arguments?.[0], [...callers], DEEPEST);
}

export function callAround(node: ts.Node, at: { start: number; end: number }): CallNode | undefined {
  if (node.pos > at.start || node.end < at.end) return undefined;
  return ts.forEachChild(node, (child) => callAround(child, at)) ?? (isCall(node) ? node : undefined);
}

/** With `*` for what is not written out. A parameter is what any of `callers` gives it. */
function textsOf(given: ts.Expression | undefined, callers: CallNode[], depth: number): string[] {
  if (!given || depth === 0) return UNREAD;
  const node = unwrap(given);
  const read = (part: ts.Expression | undefined): string[] => textsOf(part, callers, depth - 1);
  if (ts.isStringLiteralLike(node)) return [node.text];
  if (ts.isTemplateExpression(node))
    return joined([
      [node.head.text],
      ...node.templateSpans.flatMap((span) => [read(span.expression), [span.literal.text]]),
    ]);
  if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.PlusToken)
    return joined([read(node.left), read(node.right)]);
  if (ts.isNewExpression(node) && calleeName(node) === 'URL') return read(node.arguments?.[0]);
  if (ts.isObjectLiteralExpression(node)) {
    const url = node.properties.find(({ name }) => keyOf(name) === 'url');
    if (url && ts.isShorthandPropertyAssignment(url)) return read(url.name);
    return read(url && ts.isPropertyAssignment(url) ? url.initializer : undefined);
  }
  const declaration = ts.isIdentifier(node) ? declarationOf(node) : undefined;
  if (declaration && ts.isVariableDeclaration(declaration) && declaration.parent.flags & ts.NodeFlags.Const)
    return read(declaration.initializer);
  if (!declaration || !ts.isParameter(declaration) || !isFunction(declaration.parent)) return UNREAD;
  const name = nameOf(declaration.parent)?.split('.').at(-1);
  const index = declaration.parent.parameters.indexOf(declaration);
  const own = callers.filter(
    (call) => name !== undefined && calleeName(call) === name && ownerOf(call) !== declaration.parent,
  );
  return own.length > 0 ? own.flatMap((call) => read(call.arguments?.[index])) : UNREAD;
}

function joined(parts: string[][]): string[] {
  return parts.reduce((texts, part) =>
    texts.length * part.length > MOST_READINGS
      ? texts.map((text) => `${text}*`)
      : texts.flatMap((text) => part.map((next) => text + next)),
  );
}
