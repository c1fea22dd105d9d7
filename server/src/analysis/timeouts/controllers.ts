import ts from 'typescript';
import { MAKES_CONTROLLERS } from '../../catalog/helpers';
import { numberFrom } from '../graph/value-reader';
import { resolve, usesOf } from '../graph/resolve';
import { timerDelay } from '../guards/race';
import { conditionsOf } from '../../syntax/control-flow';
import { accessesNamed, callsWithin } from '../../syntax/file-index';
import {
  accessOn,
  calleeName,
  callOf,
  callTaking,
  contains,
  ownerOf,
  spanOf,
  withWrappers,
} from '../../syntax/nodes';
import { referencesTo } from '../../syntax/scopes';
import { reachableFrom } from '../search';
import { allHold } from '../values/conditions';
import { evaluate } from '../values/evaluate';
import { invocationOf, pointOf } from '../values/frames';
import { GLOBALS, madeBy, type Invocation, type ProgramPoint, type Value } from '../values/value';
import { ABSENT, unknown, type TimeoutStatus } from './timeout-status';

export function isController(value: Value | undefined): boolean {
  if (value?.kind !== 'external') return false;
  return (
    (value.module === GLOBALS || MAKES_CONTROLLERS.test(value.module)) &&
    /^(AbortController)?\(\)$/.test(value.path)
  );
}

/** Whether a timer aborts the controller that this `new` made. */
export function judgeController(controller: Invocation): TimeoutStatus {
  const takers = abortsOf(controller).flatMap((abort) => takersOf(abort));
  const timers = takers.filter((taker) => timerDelay(taker));
  const runs = timers.map(({ node, frame }) =>
    // A timer in a nested function is armed whenever that function runs, which is taken for granted.
    frame.owner === controller.frame.owner ? allHold(conditionsOf(node, controller.node), frame) : true,
  );
  const timer = timers[runs.indexOf(true)];
  if (timer) {
    const ms = numberFrom(timerDelay(timer) ?? []);
    return {
      state: 'present',
      ms,
      setAt: spanOf(timer.node),
      covers: 'total',
      perAttempt: false,
      started: timer,
      timers,
    };
  }
  if (runs.includes(undefined))
    return { state: 'unknown', reason: 'its timer is set on some branches only', isMixed: true };
  const isForwarded = takers.some(({ node }) =>
    /^(addEventListener|setInterval)$/.test(calleeName(node) ?? ''),
  );
  return isForwarded || escapes(controller) ? unknown('its controller is aborted by other code') : ABSENT;
}

function abortsOf({ node, frame }: Invocation): ProgramPoint<ts.PropertyAccessExpression>[] {
  return accessesNamed(node.getSourceFile(), 'abort')
    .map((access) => pointOf(access, frame))
    .filter((abort) =>
      resolve(evaluate(abort.node.expression, abort.frame)).some((value) => madeBy(value)?.node === node),
    );
}

/** The calls that are given a function which runs this code, such as `setTimeout` for its callback. */
export function takersOf(start: ProgramPoint): Invocation[] {
  const directTaker = ({ node, frame }: ProgramPoint): Invocation | undefined => {
    const bind = accessOn(node);
    const taking = callTaking((bind && callOf(bind)) ?? node);
    return taking && invocationOf({ node: taking.call, frame });
  };
  const callsThat = (kind: 'called' | 'handed', point: ProgramPoint): Invocation[] =>
    point.frame.call || directTaker(point)
      ? []
      : usesOf(point.frame).flatMap((use) => (use.kind === kind ? [use.call] : []));
  const points = reachableFrom(
    [start],
    (point) => callsThat('called', point).map(({ node, frame }) => ({ node: node.expression, frame })),
    ({ node }) => node,
  );
  return [...points].flatMap((point) => directTaker(point) ?? callsThat('handed', point));
}

/** Whether the controller itself, not just its signal, is handed to other code. */
function escapes({ node }: Invocation): boolean {
  const { parent } = withWrappers(node);
  if (!ts.isVariableDeclaration(parent)) return !ts.isPropertyAccessExpression(parent);
  return referencesTo(parent).some(
    (reference) => !accessOn(reference) && !ts.isVariableDeclaration(reference.parent),
  );
}

/** The `clearTimeout` calls that stop a timer. */
export function clearsOf(timer: Invocation): ts.CallExpression[] {
  const source = timer.node.getSourceFile();
  const holder = ts.findAncestor(
    timer.node.parent,
    (each) =>
      ts.isVariableDeclaration(each) || ts.isBinaryExpression(each) || (ts.isStatement(each) && 'quit'),
  );
  if (!holder) return [];
  const name = (
    ts.isVariableDeclaration(holder) ? holder.name : (holder as ts.BinaryExpression).left
  ).getText(source);
  return callsWithin(ownerOf(timer.node)).filter(
    (call): call is ts.CallExpression =>
      calleeName(call) === 'clearTimeout' && call.arguments?.[0]?.getText(source) === name,
  );
}

/** The `try` whose `finally` holds a node. */
export function finallyAround(node: ts.Node): ts.TryStatement | undefined {
  const statement = ts.findAncestor(
    node,
    (each) => ts.isTryStatement(each) && each.finallyBlock !== undefined && contains(each.finallyBlock, node),
  );
  return statement as ts.TryStatement | undefined;
}
