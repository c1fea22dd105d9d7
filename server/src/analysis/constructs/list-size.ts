import ts from 'typescript';
import { resolve, usesOf } from '../graph/resolve';
import { exitsBefore } from '../../syntax/control-flow';
import { calleeName, isCall, isFunction, keyOf, receiverOf, unwrap } from '../../syntax/nodes';
import { declarationOf } from '../../syntax/scopes';
import { writesTo } from '../../syntax/writes';
import { recursion } from '../search';
import { evaluate } from '../values/evaluate';
import { frameOf, pointOf } from '../values/frames';
import { positionOf } from '../values/parameters';
import type { ProgramPoint, Value } from '../values/value';

const KEEPS_SIZE = /^(map|filter|sort|toSorted|reverse|toReversed|entries|keys|values)$/;
const CUT_TO_SIZE = /batch|chunk|slice|\bpage\b|partition/i;
const ASKS_FOR_PAGE = /\b(take|limit|perPage|per_page|pageSize|MaxKeys|maxResults)\s*[:(,}]|\bsize: /;
const TOO_LONG = /^\.(length|size) >=? (?![01]\b)/;

/** Whether the code itself limits how long a list is. */
export function hasBoundedSize({ node, frame }: ProgramPoint<ts.Expression>): boolean {
  const judge = (list: ts.Expression, recurse: (list: ts.Expression) => boolean): boolean =>
    limitsSize(pointOf(list, frame), (each) => each !== undefined && recurse(each));
  return recursion(frame.project, () => false, judge)(node);
}

function limitsSize(
  { node, frame }: ProgramPoint<ts.Expression>,
  isBounded: (list: ts.Expression | undefined) => boolean,
): boolean {
  const list = unwrap(node);
  if (isRefusedWhenLong(list)) return true;
  if (ts.isArrayLiteralExpression(list))
    return list.elements.every((each) => !ts.isSpreadElement(each) || isBounded(each.expression));
  if (isCall(list)) {
    const name = calleeName(list) ?? '';
    const receiver = receiverOf(list);
    const [first, second] = list.arguments ?? [];
    if (/^(slice|splice)$/.test(name))
      return second !== undefined || /^-/.test(first?.getText() ?? '') || isBounded(receiver);
    // A pool of workers is an array of a chosen length.
    if (
      name === 'Array' ||
      name === 'fill' ||
      (first && name === 'from' && ts.isObjectLiteralExpression(first))
    )
      return true;
    if (/^(Object|Array)$/.test(keyOf(receiver) ?? '') || name === 'Set') return isBounded(first);
    if (KEEPS_SIZE.test(name)) return isBounded(receiver);
    if (/^(take|range|times)$/.test(name) || ASKS_FOR_PAGE.test(list.getText())) return true;
    if (name === 'split' && /^process\.env\b/.test(receiver?.getText() ?? '')) return true;
  }
  if (ts.isBinaryExpression(list) && /^(\?\?|\|\|)$/.test(list.operatorToken.getText()))
    return isBounded(list.left) && isBounded(list.right);
  if (ts.isPropertyAccessExpression(list) && isPage(list.expression)) return true;
  const declaration = ts.isIdentifier(list) ? declarationOf(list) : undefined;
  if (CUT_TO_SIZE.test(ts.isIdentifier(list) || ts.isElementAccessExpression(list) ? list.getText() : ''))
    return true;
  if (declaration && ts.isVariableDeclaration(declaration)) {
    const loop = declaration.parent.parent;
    if (ts.isForOfStatement(loop)) return CUT_TO_SIZE.test(loop.expression.getText());
    const { assignments, mutations } = writesTo(declaration);
    const grows = mutations.some((each) => each.kind !== 'handed' && ts.findAncestor(each.node, isRepeated));
    if (declaration.initializer && assignments.length === 0)
      return !grows && isBounded(declaration.initializer);
  }
  if (declaration && ts.isParameter(declaration) && isFunction(declaration.parent)) {
    const uses = usesOf(frameOf(declaration.parent, frame)).filter((use) => use.kind !== 'exported');
    const isGivenBounded = ({ kind, call }: (typeof uses)[number]): boolean =>
      kind === 'called' && isBounded(call.args[positionOf(declaration)]);
    if (uses.length > 0 && !declaration.dotDotDotToken && uses.every(isGivenBounded)) return true;
  }
  const values = resolve(evaluate(list, frame));
  return (
    values.some(isWrittenOut) && values.every((value) => isWrittenOut(value) || value.kind === 'nothing')
  );
}

/** The answer to a request for one page, or a part of that answer. */
function isPage(holder: ts.Expression): boolean {
  const node = unwrap(holder);
  if (ts.isPropertyAccessExpression(node)) return isPage(node.expression);
  const declaration = ts.isIdentifier(node) ? declarationOf(node) : undefined;
  const source = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : node;
  return source !== undefined && isCall(unwrap(source)) && ASKS_FOR_PAGE.test(source.getText());
}

/** The things that an operator sets up, of which there are a handful. */
const SET_UP_BY_HAND =
  /(config|configuration|provider|region|locale|language|environment|role|scope|plugin|extension|adapter|driver|platform|replica|shard|strategie|backend|genre)s$/i;

export function isNamedLikeShortList(list: ts.Expression): boolean {
  const node = unwrap(list);
  if (!isCall(node)) return SET_UP_BY_HAND.test(node.getText());
  const receiver = receiverOf(node);
  const inner = /^(Object|Array)$/.test(keyOf(receiver) ?? '') ? node.arguments?.[0] : receiver;
  return (
    inner !== undefined &&
    (calleeName(node) === 'from' || KEEPS_SIZE.test(calleeName(node) ?? '')) &&
    isNamedLikeShortList(inner)
  );
}

/** As after `if (ids.length > 10) throw …`. */
function isRefusedWhenLong(list: ts.Expression): boolean {
  return exitsBefore(list).some(({ test }) =>
    test
      ?.getText()
      .split(list.getText())
      .slice(1)
      .some((after) => TOO_LONG.test(after)),
  );
}

function isRepeated(node: ts.Node): boolean {
  return (
    ts.isIterationStatement(node, false) || (isCall(node) && /^(forEach|map)$/.test(calleeName(node) ?? ''))
  );
}

/** An empty literal is there to be filled. */
function isWrittenOut(value: Value): boolean {
  if (value.kind === 'array') return value.items.length > 0 && !value.items.some(ts.isSpreadElement);
  return value.kind === 'object' && (ts.isEnumDeclaration(value.node) || value.node.properties.length > 0);
}
