import ts from 'typescript';
import { callsWithin } from '../../syntax/file-index';
import { conditionsOf } from '../../syntax/control-flow';
import { callChainsTo } from '../chains/call-chains';
import { isOneOff } from '../entry-points/traffic';
import { allHold } from '../values/conditions';
import type { Invocation } from '../values/value';
import { LIMITS } from '../../limits';
import { withLimit } from '../cuts';
import type { FanOut } from '../inventory';
import type { Project } from '../project';
import { contains, isCall, spanOf, unwrap, type CallNode } from '../../syntax/nodes';
import { evaluate } from '../values/evaluate';
import { invocationOf, openPoint } from '../values/frames';
import {
  bodiesOf,
  callsReachableFrom,
  chainOf,
  dependenciesAmong,
  guardsAbove,
  outboundAmong,
  type Outbound,
} from './reachable-calls';
import { hasBoundedSize, isNamedLikeShortList } from './list-size';
import { spreadBy } from './spread-work';

const LOOKS_LIMITED = /limit|throttle|semaphore|queue|mutex|acquire|\bsema\b/i;

export function fanOutsAmong(project: Project, nodes: readonly CallNode[]): FanOut[] {
  return nodes.flatMap((node) => {
    const spread = spreadBy(node);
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
    const isUnsure = (): boolean =>
      mayBeCapped ||
      isDistant ||
      !!size.limit ||
      isNamedLikeShortList(spread.list) ||
      !calls.some(isMadeForEachItem) ||
      runsOnlyOnce(invocationOf(openPoint(project, node)));
    return {
      at: spanOf(node.expression),
      expression: spanOf(node),
      callback: spanOf(spread.work),
      bounded: size.result || (isUnsure() ? undefined : false),
      dependencies: dependenciesAmong(calls),
    };
  });
}

/**
 * A call that the work makes only for some kinds of item, or only after a failure, says little about how many run
 * at once.
 */
function isMadeForEachItem(outbound: Outbound): boolean {
  return chainOf(outbound).every(({ call: { node, frame }, within }) => {
    const isSpecialCase = ts.findAncestor(node, (each) =>
      each === within ? 'quit' : ts.isCatchClause(each) || ts.isCaseClause(each),
    );
    const tests = conditionsOf(node).filter(
      ({ test }) => test && contains(within, test) && !isEitherWay(test, node),
    );
    return !isSpecialCase && allHold(tests, frame) === true;
  });
}

/** Whether the other branch of a test makes the same call, with other arguments. */
function isEitherWay({ parent }: ts.Expression, call: CallNode): boolean {
  const callee = call.expression.getText();
  return callsWithin(parent).some((other) => other !== call && other.expression.getText() === callee);
}

/** The lists of commands and start-up come from whoever runs them, and no request waits behind them. */
function runsOnlyOnce(join: Invocation): boolean {
  const entries = callChainsTo(join).flatMap(({ entry }) => entry ?? []);
  return entries.length > 0 && entries.every(isOneOff);
}
