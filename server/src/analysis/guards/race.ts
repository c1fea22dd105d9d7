import ts from 'typescript';
import { numberFrom } from '../graph/value-reader';
import { calleesOf } from '../graph/resolve';
import type { TimeoutGuard } from '../inventory';
import { callsWithin } from '../../syntax/file-index';
import {
  callTaking,
  chainedCalls,
  isAwaited,
  spanOf,
  unwrap,
  withWrappers,
  type CallNode,
} from '../../syntax/nodes';
import { declarationOf, referencesTo } from '../../syntax/scopes';
import { argumentOf } from '../values/evaluate';
import { enter, invocationOf, pointOf } from '../values/frames';
import { parametersOf } from '../values/parameters';
import { GLOBALS, isGlobal, ofKind, type Invocation, type ProgramPoint, type Values } from '../values/value';

const MAX_HOPS = 3;

/** The race against a timer that a promise is put in, here or in a helper that it is passed to. */
export function raceAround({ node, frame }: ProgramPoint, hops = MAX_HOPS): TimeoutGuard | undefined {
  const promise = chainedCalls(node).at(-1) ?? node;
  if (hops === 0 || isAwaited(promise)) return undefined;
  const { parent } = withWrappers(promise);
  const within = (declaration: ts.Declaration, from: ProgramPoint['frame']): TimeoutGuard | undefined =>
    referencesTo(declaration)
      .map((each) => raceAround(pointOf(each, from), hops - 1))
      .find(Boolean);
  if (ts.isVariableDeclaration(parent)) return within(parent, frame);

  const taking = callTaking(ts.isArrayLiteralExpression(parent) ? parent : promise);
  if (!taking) return undefined;
  const call = invocationOf(pointOf(taking.call, frame));
  const callees = calleesOf(call);
  if (ts.isArrayLiteralExpression(parent)) {
    if (!callees.some((callee) => isGlobal(callee, 'Promise.race'))) return undefined;
    const rivals = parent.elements.filter((each) => each !== withWrappers(promise));
    const delay = rivals.map((rival) => delayOf({ node: rival, frame: call.frame }, MAX_HOPS)).find(Boolean);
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
  const [helper] = ofKind(callees, 'function');
  const parameter = helper && parametersOf(helper.node)[taking.index];
  const inside = helper && parameter && enter(helper, call);
  return inside && within(parameter, inside);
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

function delayOf({ node, frame }: ProgramPoint, hops: number): Values | undefined {
  if (hops === 0) return undefined;
  const name = ts.isExpression(node) ? unwrap(node) : node;
  const declaration = ts.isIdentifier(name) ? declarationOf(name) : undefined;
  if (declaration) return delayOf(pointOf(declaration, frame), hops - 1);
  const delayIn = (each: CallNode): Values | undefined => {
    const call = invocationOf(pointOf(each, frame));
    const [helper] = ofKind(calleesOf(call), 'function');
    const inside = helper && enter(helper, call);
    return timerDelay(call) ?? (inside && delayOf({ node: helper.node, frame: inside }, hops - 1));
  };
  return callsWithin(node).map(delayIn).find(Boolean);
}
