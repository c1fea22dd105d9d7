import ts from 'typescript';
import type { CallEnd } from '../../catalog/errors';
import { loopAround } from '../../syntax/control-flow';
import { calleesOf } from '../graph/resolve';
import type { RetryGuard } from '../inventory';
import { calleeName, callOf, callTaking, isFunction, nameOf, spanOf } from '../../syntax/nodes';
import { referencesTo } from '../../syntax/scopes';
import { enter, invocationOf, pointOf } from '../values/frames';
import { parametersOf } from '../values/parameters';
import { ofKind, type Invocation, type ProgramPoint } from '../values/value';
import type { Fate } from './retry-fate';
import { Aftermath, type Arrival } from './retry-flow';
import { retryLoopAround } from './retry-loop';

interface RetryHelper {
  guard: RetryGuard;
  work: ProgramPoint;
  /** What the helper does once its callback has ended. */
  fateOf: (end: CallEnd, arrival: Arrival) => Fate;
}

/** A call such as `withRetry(() => …)`, of the project's own function that tries its callback again on failure. */
export function retryHelperAt(call: Invocation): RetryHelper | undefined {
  const index = call.args.findIndex(isFunction);
  const work = call.args[index];
  const [helper] = work ? ofKind(calleesOf(call), 'function') : [];
  const parameter = helper && parametersOf(helper.node)[index];
  const frame = helper && enter(helper, call);
  if (!work || !helper || !parameter || !frame) return undefined;

  const mentions = referencesTo(parameter);
  const runs = mentions
    .flatMap((mention) => callOf(mention) ?? [])
    .map((run) => invocationOf(pointOf(run, frame)));
  const run = runs.find(retryLoopAround) ?? runs[0];
  const loop = run && retryLoopAround(run);
  const recursion = mentions
    .flatMap((mention) => callTaking(mention)?.call ?? [])
    .find(
      (again) =>
        ts.findAncestor(again, ts.isCatchClause) &&
        calleeName(again) === nameOf(helper.node)?.split('.').at(-1),
    );
  const repeater = loop ? loopAround(run.node) : recursion;
  if (!run || !repeater) return undefined;
  const at = spanOf(call.node.expression);
  const library = calleeName(call.node) ?? 'A helper';
  return {
    guard: { kind: 'retry', at, library, attempts: loop?.attempts },
    work: pointOf(work, call.frame),
    fateOf: (end, arrival) => new Aftermath(end, run.frame, repeater).ofCall(run.node, arrival),
  };
}
