import { dependenciesOf } from '../calls/dependency';
import { libraryCallsAt } from '../calls/library-call';
import { Reader } from '../graph/reader';
import type { CallNode } from '../syntax/nodes';
import { ownTimeout } from '../timeouts/own-timeout';
import { readAfterClear } from '../timeouts/timer-lifetime';
import type { Verdict } from '../timeouts/verdict';
import type { Invocation } from '../values/value';
import { decidersOf, dependencyQuestion, MAX_WRAPPER_DEPTH, timeoutQuestion, type Decider } from './deciders';
import { functionsRunBy, libraryCallsIn } from './summaries';

type BySite = ReadonlyMap<CallNode, Decider>;

/** The callers that are reported in place of a library call. Empty maps leave it to the call itself. */
export interface Delegation {
  timeout: BySite;
  dependency: BySite;
  /** Where all callers agree on the timeout, one of them. */
  representative?: Decider;
  callers: { count: number; unbounded: number };
}

export function delegationOf(call: Invocation): Delegation {
  return call.frame.project.remember(delegationOf, call, () => {
    const timing = decidersOf(call, timeoutQuestion).filter(({ isUnused }) => !isUnused);
    const verdictOf = (run: Invocation): Verdict => ownTimeout(libraryCallsAt(run), new Reader('joined'));
    const verdicts = timing.map(({ inner }) => ({ inner, verdict: verdictOf(inner) }));
    const isUnbounded = verdicts.map(({ verdict }) => ['absent', 'ineffective'].includes(verdict.state));
    // A timer that only the callers switch on is not seen in the wrapper, and nor is a body that outlasts it.
    const hidesUntimedBody =
      verdicts.some(
        ({ inner, verdict }) => verdict.state === 'present' && readAfterClear(inner, verdict.timers ?? []),
      ) && verdictOf(call).state === 'unknown';
    const agree = new Set(isUnbounded).size <= 1 && !hidesUntimedBody;

    const naming = decidersOf(call, dependencyQuestion).filter(({ isUnused }) => !isUnused);
    const found = naming.flatMap(({ inner }) => dependenciesOf(libraryCallsAt(inner), new Reader('joined')));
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
}

/** The first for each call. */
function bySite(deciders: Decider[]): BySite {
  return new Map(deciders.toReversed().map((decider) => [decider.site.node, decider]));
}

/** The library calls beneath a call that leave something to their callers. */
export function delegatingCallsBeneath(call: Invocation): Invocation[] {
  const { project } = call.frame;
  return functionsRunBy(call).flatMap(({ node }) =>
    project.remember(delegatingCallsBeneath, node, () =>
      libraryCallsIn(project, node, MAX_WRAPPER_DEPTH).filter((library) => {
        const { timeout, dependency } = delegationOf(library);
        return timeout.size + dependency.size > 0;
      }),
    ),
  );
}
