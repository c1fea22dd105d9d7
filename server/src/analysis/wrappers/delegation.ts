import { dependenciesOf } from '../calls/dependency';
import { libraryCallsAt } from '../calls/library-call';
import { getOrCreate } from '../collections';
import { Reader } from '../graph/reader';
import { calleesOf } from '../graph/resolve';
import { policyOf } from '../guards/policies';
import type { Project } from '../project';
import { callsWithin } from '../syntax/file-index';
import type { FunctionNode } from '../syntax/nodes';
import { ownTimeout } from '../timeouts/own-timeout';
import { argumentOf } from '../values/evaluate';
import { invocationOf, openPlace } from '../values/frames';
import { ofKind, type FunctionValue, type Invocation } from '../values/value';
import { decidersOf, dependencyQuestion, MAX_WRAPPER_DEPTH, timeoutQuestion, type Decider } from './deciders';

/** The callers that are reported in place of a library call. Empty lists leave it to the call itself. */
export interface Delegation {
  timeout: Decider[];
  dependency: Decider[];
  /** Where all callers agree on the timeout, one of them. */
  representative?: Decider;
}

export function delegationOf(call: Invocation): Delegation {
  return call.frame.project.remember(delegationOf, call, () => {
    const timing = decidersOf(call, timeoutQuestion).filter(({ isUnused }) => !isUnused);
    const isUnbounded = timing.map(({ inner }) =>
      ['absent', 'ineffective'].includes(ownTimeout(libraryCallsAt(inner), new Reader('joined')).state),
    );
    const agree = new Set(isUnbounded).size <= 1;

    const naming = decidersOf(call, dependencyQuestion).filter(({ isUnused }) => !isUnused);
    const found = naming.flatMap(({ inner }) => dependenciesOf(libraryCallsAt(inner), new Reader('joined')));
    const servesSeveral =
      new Set(found.map(({ name }) => name)).size > 1 && found.some(({ namedBy }) => namedBy !== 'code');
    return {
      timeout: agree ? [] : timing,
      dependency: servesSeveral ? naming : [],
      representative: agree && isUnbounded[0] ? timing[0] : undefined,
    };
  });
}

/** The functions of the project that a call runs, directly or through a breaker that was made with one. */
export function functionsRunBy(call: Invocation): FunctionValue[] {
  const callees = calleesOf(call);
  const fired = ofKind(callees, 'external').flatMap((callee) => {
    const policy = policyOf(callee);
    const fires = policy?.form.fires;
    return policy && fires !== undefined && policy.rest === (fires && `.${fires}`)
      ? argumentOf(policy.made, 0)
      : [];
  });
  return ofKind([...callees, ...fired], 'function');
}

/** The library calls beneath a call that leave something to their callers. */
export function delegatingCallsBeneath(call: Invocation, depth = MAX_WRAPPER_DEPTH): Invocation[] {
  if (depth === 0) return [];
  return functionsRunBy(call).flatMap(({ node }) => delegatingCallsIn(call.frame.project, node, depth));
}

/** A function's summary, worked out once for each depth, which also ends recursion. */
function delegatingCallsIn(project: Project, node: FunctionNode, depth: number): Invocation[] {
  const byDepth = project.remember(delegatingCallsIn, node, () => new Map<number, Invocation[]>());
  return getOrCreate(byDepth, depth, () => {
    const found = callsWithin(node).flatMap((each) => {
      const call = invocationOf(openPlace(project, each));
      if (libraryCallsAt(call).length === 0) return delegatingCallsBeneath(call, depth - 1);
      const { timeout, dependency } = delegationOf(call);
      return timeout.length + dependency.length > 0 ? [call] : [];
    });
    return [...new Set(found)];
  });
}
