import ts from 'typescript';
import { TOLD_APART } from '../../limits';
import { dependencyAt } from '../calls/dependency-at';
import { libraryCallsAt, type LibraryCall } from '../clients/library-call';
import { getOrCreate, uniqueBy } from '../../collections';
import { retryHelperAt } from '../guards/retry-helper';
import { imposedBy, surroundingsOf } from '../guards/surroundings';
import type { Guard, Span } from '../inventory';
import { isEverydayCall } from '../../syntax/call-shapes';
import { callsWithin } from '../../syntax/file-index';
import { callTaking, contains, isCall, isFunction, ownerOf, receiverOf, spanOf } from '../../syntax/nodes';
import { declarationOf } from '../../syntax/scopes';
import { query } from '../query';
import { evaluate } from '../values/evaluate';
import { enter, frameOf, invocationOf, moduleFrame, openFrame, openPoint, pointOf } from '../values/frames';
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
  const guardKinds = new Map<Reached | undefined, string[]>();
  const entered = new Map<ts.Node, Set<string>>();
  let runs = 0;
  for (const via of reached) {
    const callees = pointsEnteredBy(via.call).filter(
      ({ node, frame }) =>
        entering === 'all' || (isFunction(node) && libraryCallsIn(frame.project, node).length > 0),
    );
    if (callees.length === 0) continue;
    const kinds = new Set([...(guardKinds.get(via.via) ?? []), ...guardsAround(via).map(({ kind }) => kind)]);
    guardKinds.set(via, [...kinds]);
    const signature = [...kinds].sort().join();
    for (const { node, frame } of callees) {
      const signatures = getOrCreate(entered, node, () => new Set());
      const isToldApart = runs < TOLD_APART.runs * points.length;
      if (signatures.has(signature) && (!isToldApart || chainOf(via).some(({ within }) => within === node)))
        continue;
      signatures.add(signature);
      runs++;
      const run = isToldApart
        ? frame
        : frameOf(frame.owner, moduleFrame(frame.project, node.getSourceFile()));
      for (const each of inside({ node, frame: run }, via)) reached.push(each);
    }
  }
  return reached;
}

function pointsEnteredBy(call: Invocation): ProgramPoint[] {
  const named = call.args.filter((each) => ts.isIdentifier(each) || ts.isPropertyAccessExpression(each));
  const handed = named
    .filter((each) => mayBeFunction(openPoint(call.frame.project, each)))
    .flatMap((each) => bodiesOf(evaluate(each, call.frame)));
  const called = (mayLeadOn(call) ? functionsRunBy(call) : []).flatMap((callee) => {
    const frame = enter(callee, call);
    return frame ? [{ node: callee.node, frame }] : [];
  });
  return [...called, ...handed];
}

/** A method that is no function or client for any caller is not looked up again, through its data, for each run. */
function mayLeadOn({ node, frame }: Invocation): boolean {
  if (isEverydayCall(node)) return false;
  if (!frame.isSpecific || !receiverOf(node) || /^this\b/.test(node.expression.getText())) return true;
  const forAnyCaller = invocationOf(openPoint(frame.project, node));
  return functionsRunBy(forAnyCaller).length > 0 || libraryCallsAt(forAnyCaller).length > 0;
}

/**
 * Judged once for all runs, as most arguments are data that would be dear to work out for each. A function that
 * arrives in a parameter was entered where it was first handed over.
 */
function mayBeFunction({ node, frame }: ProgramPoint<ts.Expression>): boolean {
  const declaration = ts.isIdentifier(node) ? declarationOf(node) : undefined;
  const first = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : undefined;
  if (
    first &&
    ((ts.isAwaitExpression(first) && isCall(first.expression) && receiverOf(first.expression)) ||
      ts.isArrayLiteralExpression(first) ||
      ts.isObjectLiteralExpression(first))
  )
    return false;
  return evaluate(node, frame).some(({ kind }) => kind === 'function');
}

export function outboundAmong(reached: Reached[]): Outbound[] {
  return reached.flatMap((each) => {
    const [found] = mayLeadOn(each.call) ? libraryCallsAt(each.call) : [];
    return found ? [{ ...each, found }] : [];
  });
}

/** From the call up to the code that the search began in. */
export function chainOf(reached: Reached): Reached[] {
  const chain = [reached];
  for (let { via } = reached; via; { via } = via) chain.push(via);
  return chain;
}

/** What stands between the code that the search began in and one of its calls. */
export function guardsAbove(reached: Reached): Guard[] {
  return chainOf(reached).flatMap(guardsAround);
}

function guardsAround({ call, within }: Reached): Guard[] {
  const takers: Invocation[] = [];
  for (let owner = ownerOf(call.node); owner !== within && contains(within, owner); owner = ownerOf(owner)) {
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
}

const dependencyNameOf = query(
  (call: Invocation, found: LibraryCall): string => dependencyAt(call, [found]).name,
);

export function dependenciesAmong(calls: Outbound[]): { name: string; at: Span }[] {
  const all = calls.map(({ call, found }) => ({
    name: dependencyNameOf(call, found),
    at: spanOf(call.node.expression),
  }));
  return uniqueBy(all, ({ name }) => name);
}
