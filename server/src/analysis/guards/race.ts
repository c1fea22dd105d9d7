import ts from 'typescript';
import { numberFrom } from '../graph/value-reader';
import { calleesOf } from '../graph/resolve';
import type { TimeoutGuard } from '../inventory';
import { callsWithin } from '../../syntax/file-index';
import {
  calleeName,
  callTaking,
  chainedCalls,
  contains,
  isAwaited,
  isFunction,
  ownerOf,
  spanOf,
  unwrap,
  withWrappers,
} from '../../syntax/nodes';
import { declarationOf, referencesTo } from '../../syntax/scopes';
import { reachableFrom } from '../search';
import { argumentOf } from '../values/evaluate';
import { enter, invocationOf, pointOf } from '../values/frames';
import { parametersOf } from '../values/parameters';
import { GLOBALS, isGlobal, ofKind, type Invocation, type ProgramPoint, type Values } from '../values/value';

/** The race against a timer that a promise is put in, here or in a helper that it is passed to. */
export function raceAround(start: ProgramPoint): TimeoutGuard | undefined {
  for (const point of reachableFrom([start], holdersOf, ({ node }) => node)) {
    const race = raceOf(point) ?? handMadeRaceOf(point);
    if (race) return race;
  }
  return undefined;
}

/** A promise with all that is chained to it, unless that is waited for on the spot. */
function pendingPromise(node: ts.Node): ts.Node | undefined {
  const promise = chainedCalls(node).at(-1) ?? node;
  return isAwaited(promise) ? undefined : withWrappers(promise);
}

/** The mentions of the variable or parameter that a promise goes into. */
function holdersOf({ node, frame }: ProgramPoint): ProgramPoint[] {
  const promise = pendingPromise(node);
  if (!promise) return [];
  if (ts.isVariableDeclaration(promise.parent))
    return referencesTo(promise.parent).map((each) => pointOf(each, frame));
  const taking = callTaking(promise);
  if (!taking) return [];
  const call = invocationOf(pointOf(taking.call, frame));
  const [helper] = ofKind(calleesOf(call), 'function');
  const parameter = helper && parametersOf(helper.node)[taking.index];
  const inside = helper && parameter && enter(helper, call);
  return inside ? referencesTo(parameter).map((each) => pointOf(each, inside)) : [];
}

function raceOf({ node, frame }: ProgramPoint): TimeoutGuard | undefined {
  const promise = pendingPromise(node);
  const list = promise?.parent;
  if (!list || !ts.isArrayLiteralExpression(list)) return undefined;
  const taking = callTaking(list);
  const call = taking && invocationOf(pointOf(taking.call, frame));
  if (!call || !calleesOf(call).some((callee) => isGlobal(callee, 'Promise.race'))) return undefined;
  const rivals = list.elements.filter((each) => each !== promise);
  const delay = delayOf(rivals.map((rival) => ({ node: rival, frame: call.frame })));
  return (
    delay && {
      kind: 'timeout',
      at: spanOf(call.node),
      library: 'Promise.race',
      ms: numberFrom(delay),
      ends: 'wait',
    }
  );
}

const ENDS_WORK = /abort|destroy|cancel|close|terminate|kill/i;

/** `new Promise((resolve, reject) => { setTimeout(reject, ms); work.then(resolve) })`, which only frees its caller. */
function handMadeRaceOf({ node, frame }: ProgramPoint): TimeoutGuard | undefined {
  const executor = ownerOf(node);
  const made = isFunction(executor) ? callTaking(executor)?.call : undefined;
  if (!isFunction(executor) || !made || calleeName(made) !== 'Promise') return undefined;
  const [resolves = [], rejects = []] = executor.parameters.map((each) => referencesTo(each));
  const work = chainedCalls(node).at(-1) ?? node;
  const isWaitedFor = resolves.some(
    (each) => contains(work, each) || (isAwaited(work) && each.pos >= work.pos),
  );
  const calls = callsWithin(executor);
  if (!isWaitedFor || calls.some((call) => ENDS_WORK.test(calleeName(call) ?? ''))) return undefined;
  for (const timer of calls) {
    if (ownerOf(timer) !== executor || ![...resolves, ...rejects].some((each) => contains(timer, each)))
      continue;
    const delay = timerDelay(invocationOf(pointOf(timer, frame)));
    if (delay)
      return {
        kind: 'timeout',
        at: spanOf(timer),
        library: 'hand-made',
        ms: numberFrom(delay),
        ends: 'wait',
      };
  }
  return undefined;
}

/** The delay of a `setTimeout` call, global or promised. */
export function timerDelay(call: Invocation): Values | undefined {
  for (const { module, path } of ofKind(calleesOf(call), 'external')) {
    if (!/^(window\.)?setTimeout$/.test(path)) continue;
    if (module === 'timers/promises') return argumentOf(call, 0);
    if (module === GLOBALS || module === 'timers') return argumentOf(call, 1);
  }
  return undefined;
}

function delayOf(rivals: ProgramPoint[]): Values | undefined {
  const callsIn = ({ node, frame }: ProgramPoint): Invocation[] =>
    callsWithin(node).map((each) => invocationOf(pointOf(each, frame)));
  const sourcesOf = (point: ProgramPoint): ProgramPoint[] => {
    const { node, frame } = point;
    const given = ts.isVariableDeclaration(node) ? (node.initializer ?? node) : node;
    const name = ts.isExpression(given) ? unwrap(given) : given;
    const declaration = ts.isIdentifier(name) ? declarationOf(name) : undefined;
    if (declaration) return [pointOf(declaration, frame)];
    return callsIn(point).flatMap((call) => {
      const [helper] = ofKind(calleesOf(call), 'function');
      const inside = helper && enter(helper, call);
      return inside ? [{ node: helper.node, frame: inside }] : [];
    });
  };
  for (const point of reachableFrom(rivals, sourcesOf, ({ node }) => node)) {
    const delay = callsIn(point).map(timerDelay).find(Boolean);
    if (delay) return delay;
  }
  return undefined;
}
