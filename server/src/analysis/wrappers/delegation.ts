import { dependenciesOf } from '../clients/dependency';
import { libraryCallsAt } from '../clients/library-call';
import { ValueReader } from '../graph/value-reader';
import type { CallNode, FunctionNode } from '../../syntax/nodes';
import type { Project } from '../project';
import { query } from '../query';
import { ownTimeout } from '../timeouts/own-timeout';
import { readAfterClear } from '../timeouts/timer-lifetime';
import type { TimeoutStatus } from '../timeouts/timeout-status';
import type { Invocation } from '../values/value';
import {
  decidingCallersOf,
  dependencyQuestion,
  timeoutQuestion,
  type DecidingCaller,
} from './deciding-callers';
import { functionsRunBy, libraryCallsIn } from './summaries';

type BySite = ReadonlyMap<CallNode, DecidingCaller>;

/** The callers that are reported in place of a library call. Empty maps leave it to the call itself. */
export interface Delegation {
  timeout: BySite;
  dependency: BySite;
  /** Where all callers agree on the timeout, one of them. */
  representative?: DecidingCaller;
  callers: { count: number; unbounded: number };
}

export const delegationOf = query((call: Invocation): Delegation => {
  const timing = decidingCallersOf(call, timeoutQuestion).filter(({ isUnused }) => !isUnused);
  const statuses = timing.map(({ inner }) => ({ inner, status: statusOf(inner) }));
  const isUnbounded = statuses.map(({ status }) => ['absent', 'ineffective'].includes(status.state));
  // A timer that only the callers switch on is not seen in the wrapper, and nor is a body that outlasts it.
  const hidesUntimedBody =
    statuses.some(
      ({ inner, status }) => status.state === 'present' && readAfterClear(inner, status.timers ?? []),
    ) && statusOf(call).state === 'unknown';
  const agree = new Set(isUnbounded).size <= 1 && !hidesUntimedBody;

  const naming = decidingCallersOf(call, dependencyQuestion).filter(({ isUnused }) => !isUnused);
  const found = naming.flatMap(({ inner }) => dependenciesOfRun(inner));
  const servesSeveral =
    new Set(found.map(({ name }) => name)).size > 1 && found.some(({ namedBy }) => namedBy !== 'code');
  return {
    timeout: bySite(agree ? [] : timing),
    dependency: bySite(servesSeveral ? naming : []),
    callers: {
      count: Math.max(timing.length, naming.length),
      unbounded: isUnbounded.filter(Boolean).length,
    },
    representative: agree && isUnbounded[0] ? timing[0] : undefined,
  };
});

const statusOf = query((run: Invocation): TimeoutStatus =>
  ownTimeout(libraryCallsAt(run), new ValueReader('all-callers')),
);

const dependenciesOfRun = query((run: Invocation) =>
  dependenciesOf(libraryCallsAt(run), new ValueReader('all-callers')),
);

/** The first for each call. */
function bySite(deciding: DecidingCaller[]): BySite {
  return new Map(deciding.toReversed().map((caller) => [caller.site.node, caller]));
}

/** The library calls, reachable from a call, that leave something to their callers. */
export function delegatingCallsReachableFrom(call: Invocation): Invocation[] {
  return functionsRunBy(call).flatMap(({ node }) => delegatingCallsIn(call.frame.project, node));
}

const delegatingCallsIn = query((project: Project, node: FunctionNode): Invocation[] =>
  libraryCallsIn(project, node).filter((library) => {
    // A search that is cut short shows at the library call, and not at every call that leads to it.
    const { timeout, dependency } = project.memo.contain(() => delegationOf(library)).result;
    return timeout.size + dependency.size > 0;
  }),
);
