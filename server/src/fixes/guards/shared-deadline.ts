import ts from 'typescript';
import type { OutboundCall } from '../../analysis/inventory';
import type { Project } from '../../analysis/project';
import { sameSpan } from '../../analysis/same-span';
import { callsOf } from '../../syntax/file-index';
import {
  accessOn,
  calleeName,
  callTaking,
  chainedCalls,
  isAwaited,
  isFunction,
  nodesWithin,
  ownerOf,
  withWrappers,
  type CallNode,
} from '../../syntax/nodes';
import { referencesTo } from '../../syntax/scopes';
import { laterMentionsOf } from '../../analysis/timeouts/request-handles';
import { parametersOf } from '../../analysis/values/parameters';
import { callersOf, functionAt } from '../callers';

const STARTS_LATER = /^set(Timeout|Interval|Immediate)$/;
const SETS_DEADLINE = /^(p?race|withTime|timeLimit)|timeout|deadline/i;

/** Whether the analysis has found a deadline over a call that is not one for each item. */
export function hasDeadlineAboveFanOut({ paths, enclosingDeadline: deadline }: OutboundCall): boolean {
  const splits = paths.map(({ entry, guards }) => {
    const index = guards.findLastIndex(({ kind }) => kind === 'fan-out') + 1;
    return { entry, above: guards.slice(0, index), below: guards.slice(index) };
  });
  return (
    splits.some(({ entry, above }) => entry?.deadline || above.some(({ kind }) => kind === 'timeout')) ||
    (!!deadline && !splits.some(({ below }) => below.some(({ at }) => sameSpan(at, deadline.at))))
  );
}

/** Whether anything that waits for the whole list, here or in any caller, is raced or has a timer beside it. */
export function isWaitLimited(project: Project, join: CallNode): boolean {
  const waits = new Set<ts.Node>([join]);
  for (const wait of waits) {
    const promise = chainedCalls(wait).at(-1) ?? wait;
    const owner = ownerOf(wait);
    const taking = isAwaited(promise) ? undefined : callTaking(listAround(promise) ?? promise);
    if (taking && (isRace(taking.call) || setsDeadline(taking.call))) return true;
    if (isFunction(owner) && callsOf(owner).some(startsTimer)) return true;

    const helper = taking && functionAt(project, taking.call.expression);
    const parameter = helper && parametersOf(helper)[taking.index];
    const callers = isFunction(owner) ? callersOf(project, owner) : undefined;
    if (callers?.takers.some(setsDeadline)) return true;
    [
      ...(isAwaited(promise) ? [] : laterMentionsOf(listAround(promise) ?? promise)),
      ...(taking ? [taking.call] : []),
      ...(parameter ? referencesTo(parameter) : []),
      ...(callers?.calls ?? []),
      ...(callers?.takers.filter((taker) => !STARTS_LATER.test(calleeName(taker) ?? '')) ?? []),
    ].forEach((each) => waits.add(each));
  }
  return false;
}

/** Whether a variable from outside the callback is a signal, a promise or a time that ends every item at once. */
export function holdsDeadline(use: ts.Identifier, declaration: ts.Declaration): boolean {
  const list = listAround(use);
  const taking = list && callTaking(list);
  if (taking && isRace(taking.call)) return true;
  const isValue =
    ts.isVariableDeclaration(declaration) || ts.isParameter(declaration) || ts.isBindingElement(declaration);
  // One that is made for each item, as by a helper, is not shared.
  if (!isValue || nodesWithin(declaration).some(ts.isFunctionLike)) return false;
  return (
    /\bAbort(Signal|Controller)\b|\.now\(\)\s*\+/.test(declaration.getText()) ||
    /^(signal|deadline)$/.test((accessOn(use)?.name ?? use).text)
  );
}

function listAround(node: ts.Node): ts.Node | undefined {
  const { parent } = withWrappers(node);
  const list = ts.isSpreadElement(parent) ? parent.parent : parent;
  return ts.isArrayLiteralExpression(list) ? list : undefined;
}

function isRace({ expression }: CallNode): boolean {
  return /\.(race|any)$/.test(expression.getText());
}

function setsDeadline(call: CallNode): boolean {
  const name = calleeName(call) ?? '';
  return SETS_DEADLINE.test(name) && !STARTS_LATER.test(name);
}

/** One that is awaited is a pause. */
function startsTimer(call: CallNode): boolean {
  return calleeName(call) === 'setTimeout' && !isAwaited(call);
}
