import ts from 'typescript';
import { calleesOf } from '../graph/resolve';
import type { RetryGuard } from '../inventory';
import { calleeName, callOf, callTaking, isFunction, nameOf, spanOf } from '../../syntax/nodes';
import { referencesTo } from '../../syntax/scopes';
import { enter, pointOf } from '../values/frames';
import { parametersOf } from '../values/parameters';
import { ofKind, type Invocation, type ProgramPoint } from '../values/value';
import { retryLoopAround } from './retry-loop';

/** A call such as `withRetry(() => …)`, of the project's own function that tries its callback again on failure. */
export function retryHelperAt(call: Invocation): { guard: RetryGuard; work: ProgramPoint } | undefined {
  const index = call.args.findIndex(isFunction);
  const work = call.args[index];
  const [helper] = work ? ofKind(calleesOf(call), 'function') : [];
  const parameter = helper && parametersOf(helper.node)[index];
  const frame = helper && enter(helper, call);
  if (!work || !helper || !parameter || !frame) return undefined;

  const mentions = referencesTo(parameter);
  const loop = mentions
    .flatMap((mention) => callOf(mention) ?? [])
    .map((run) => retryLoopAround(pointOf(run, frame)))
    .find(Boolean);
  const recurses = mentions.some((mention) => {
    const again = callTaking(mention)?.call;
    return (
      again &&
      ts.findAncestor(again, ts.isCatchClause) &&
      calleeName(again) === nameOf(helper.node)?.split('.').at(-1)
    );
  });
  if (!loop && !recurses) return undefined;
  const at = spanOf(call.node.expression);
  const library = calleeName(call.node) ?? 'A helper';
  return { guard: { kind: 'retry', at, library, attempts: loop?.attempts }, work: pointOf(work, call.frame) };
}
