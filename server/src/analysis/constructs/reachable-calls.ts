import ts from 'typescript';
import { dependencyAt } from '../calls/describe-call';
import { libraryCallsAt, type LibraryCall } from '../clients/library-call';
import { uniqueBy } from '../../collections';
import { retryHelperAt } from '../guards/retry-helper';
import { imposedBy, surroundingsOf } from '../guards/surroundings';
import type { Guard, Span } from '../inventory';
import { isEverydayCall } from '../../syntax/call-shapes';
import { callsWithin } from '../../syntax/file-index';
import { callTaking, contains, isFunction, ownerOf, spanOf } from '../../syntax/nodes';
import { evaluate } from '../values/evaluate';
import { enter, invocationOf, openFrame, pointOf } from '../values/frames';
import { ofKind, type Invocation, type ProgramPoint, type Values } from '../values/value';
import { functionsRunBy, libraryCallsIn } from '../wrappers/summaries';

/** A call that is reachable from some piece of code. */
export interface Reached {
  call: Invocation;
  /** The function, or other code, that holds it. */
  within: ts.Node;
  /** The call that led into that function. */
  via?: Reached;
  depth: number;
}

export interface Outbound extends Reached {
  found: LibraryCall;
}

const MAX_DEPTH = 4;
const MAX_CALLS = 500;

/** The functions among some values, each as a point to search from. */
export function bodiesOf(values: Values): ProgramPoint[] {
  return ofKind(values, 'function').map(({ node, closure, self }) => ({
    node,
    frame: openFrame(node, closure, self),
  }));
}

/** The calls in some code and in the functions that it runs, nearest first. */
export function callsReachableFrom(
  points: ProgramPoint[],
  entering: 'all' | 'outbound' = 'outbound',
): Reached[] {
  const inside = ({ node, frame }: ProgramPoint, via?: Reached): Reached[] =>
    callsWithin(node).map((each) => ({
      call: invocationOf(each === node ? { node: each, frame } : pointOf(each, frame)),
      within: node,
      via,
      depth: via ? via.depth + 1 : 0,
    }));
  const reached = points.flatMap((point) => inside(point));
  for (const via of reached) {
    if (reached.length > MAX_CALLS || via.depth === MAX_DEPTH) break;
    for (const point of pointsEnteredBy(via.call)) {
      const { project } = point.frame;
      const mayCallOut =
        isFunction(point.node) && libraryCallsIn(project, point.node, MAX_DEPTH - via.depth).length > 0;
      if (entering === 'all' || mayCallOut) reached.push(...inside(point, via));
    }
  }
  return reached;
}

function pointsEnteredBy(call: Invocation): ProgramPoint[] {
  const named = call.args.filter((each) => ts.isIdentifier(each) || ts.isPropertyAccessExpression(each));
  const handed = named.flatMap((each) => bodiesOf(evaluate(each, call.frame)));
  const called = (isEverydayCall(call.node) ? [] : functionsRunBy(call)).flatMap((callee) => {
    const frame = enter(callee, call);
    return frame ? [{ node: callee.node, frame }] : [];
  });
  return [...called, ...handed];
}

export function outboundAmong(reached: Reached[]): Outbound[] {
  return reached.flatMap((each) => {
    const [found] = isEverydayCall(each.call.node) ? [] : libraryCallsAt(each.call);
    return found ? [{ ...each, found }] : [];
  });
}

/** From the call up to the code that the search began in. */
export function chainOf(reached: Reached): Reached[] {
  return reached.via ? [reached, ...chainOf(reached.via)] : [reached];
}

/** What stands between the code that the search began in and one of its calls. */
export function guardsAbove(reached: Reached): Guard[] {
  return chainOf(reached).flatMap(({ call, within }) => {
    const takers: Invocation[] = [];
    for (
      let owner = ownerOf(call.node);
      owner !== within && contains(within, owner);
      owner = ownerOf(owner)
    ) {
      const taker = callTaking(owner)?.call;
      if (taker && contains(within, taker)) takers.push(invocationOf(pointOf(taker, call.frame)));
    }
    const around = [call, ...takers].flatMap((each) => [
      ...imposedBy(each).guards,
      ...surroundingsOf(each).guards,
      ...[retryHelperAt(each)?.guard ?? []].flat(),
    ]);
    const span = spanOf(within);
    // A loop that is written around the code itself is not part of it.
    return around.filter(
      ({ library, at }: Guard & { library?: string }) => library !== 'loop' || at.start >= span.start,
    );
  });
}

export function dependenciesAmong(calls: Outbound[]): { name: string; at: Span }[] {
  const all = calls.map(({ call, found }) => ({
    name: dependencyAt(call, [found]).name,
    at: spanOf(call.node.expression),
  }));
  return uniqueBy(all, ({ name }) => name);
}
