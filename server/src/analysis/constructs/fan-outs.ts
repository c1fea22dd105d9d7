import { LIMITS } from '../../limits';
import { withLimit } from '../cuts';
import type { FanOut } from '../inventory';
import type { Project } from '../project';
import { calleeName, isCall, keyOf, receiverOf, spanOf, unwrap, type CallNode } from '../../syntax/nodes';
import { evaluate } from '../values/evaluate';
import { openPoint } from '../values/frames';
import {
  bodiesOf,
  callsReachableFrom,
  dependenciesAmong,
  guardsAbove,
  outboundAmong,
} from './reachable-calls';
import { hasBoundedSize } from './list-size';
import { spreadIn } from './spread-work';

const LOOKS_LIMITED = /limit|throttle|semaphore|queue|mutex|acquire|\bsema\b/i;

export function fanOutsAmong(project: Project, nodes: readonly CallNode[]): FanOut[] {
  return nodes.flatMap((node) => {
    const isJoin =
      /^(all|allSettled|any)$/.test(calleeName(node) ?? '') && keyOf(receiverOf(node)) === 'Promise';
    const spread = isJoin && node.arguments?.[0] && spreadIn(node.arguments[0], node);
    if (!spread) return [];
    const work = openPoint(project, spread.work);
    const callbacks = isCall(unwrap(work.node)) ? [] : bodiesOf(evaluate(work.node, work.frame));
    const reached = callsReachableFrom(callbacks.length > 0 ? callbacks : [work]);
    const calls = outboundAmong(reached);
    if (calls.length === 0) return [];
    const isCapped = calls.every((call) =>
      guardsAbove(call).some(({ kind }) => kind === 'limiter' || kind === 'bulkhead'),
    );
    const mayBeCapped = reached.some(
      ({ call, depth }) => depth < 2 && LOOKS_LIMITED.test(call.node.expression.getText().slice(0, 60)),
    );
    const size = withLimit(project, () => isCapped || hasBoundedSize(openPoint(project, spread.list)));
    const isDistant = !size.result && calls.every(({ depth }) => depth > LIMITS.fanOutDepth.value);
    if (isDistant) project.memo.cut('fanOutDepth');
    return {
      at: spanOf(node.expression),
      expression: spanOf(node),
      callback: spanOf(spread.work),
      bounded: size.result || (mayBeCapped || isDistant || size.limit ? undefined : false),
      dependencies: dependenciesAmong(calls),
    };
  });
}
