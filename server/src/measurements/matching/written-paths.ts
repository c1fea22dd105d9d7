import ts from 'typescript';
import type { OutboundCall, Span } from '../../analysis/inventory';
import {
  calleeName,
  isCall,
  isFunction,
  keyOf,
  nameOf,
  nodesWithin,
  ownerOf,
  unwrap,
  type CallNode,
} from '../../syntax/nodes';
import { declarationOf } from '../../syntax/scopes';
import type { Workspace } from '../../workspace/workspace';
import { callPattern, isTelling, type Pattern } from './path-shapes';

/** It ends a ring of variables or of callers. */
const DEEPEST = 8;
const MOST_READINGS = 50;
const UNREAD = ['*'];
const AFTER_BASE = /^(?:[a-z*]+:\/\/[^/?#]*|\*+(?=[a-z/])|(?=\/))([^?#]*)/i;

/**
 * The paths that callers pass down to a call, as in `ask('/quote')`, which its inventory leaves open. Each entry
 * point gives only one of its ways to the call, so there may be more. Empty unless every one can be read.
 */
export function pathsPassedTo(workspace: Workspace, { request, paths, at }: OutboundCall): Pattern[] {
  if (request.path !== undefined && !request.path.endsWith('*')) return [];
  const url = callAround(workspace, at)?.arguments?.[0];
  const texts = new Set<string>();
  for (const { entry, steps } of paths) {
    // A handler with no name is not among the steps, but lies in its route's registration.
    const registration = entry && callAround(workspace, entry.at);
    const holders = steps.flatMap((step) => callAround(workspace, step.at) ?? []).map(ownerOf);
    const onTheWay = [...holders, ...(registration ? [registration] : [])].flatMap((node) =>
      nodesWithin(node),
    );
    for (const text of textsOf(url, [...new Set(onTheWay.filter(isCall))], DEEPEST)) texts.add(text);
    if (![...texts].map(patternOf).every(isTelling)) return [];
  }
  return [...texts].map(patternOf);
}

function patternOf(url: string): Pattern {
  return callPattern(AFTER_BASE.exec(url)?.[1] ?? '');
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

function callAround(workspace: Workspace, { file, start, end }: Span): CallNode | undefined {
  const find = (node: ts.Node): CallNode | undefined => {
    if (node.pos > start || node.end < end) return undefined;
    return ts.forEachChild(node, find) ?? (isCall(node) ? node : undefined);
  };
  const source = workspace.syntax(file);
  return source && find(source);
}
