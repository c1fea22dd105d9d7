import { libraryCallsAt } from '../clients/library-call';
import { calleesOf } from '../graph/resolve';
import { query } from '../query';
import { firedBy } from '../values/policy-values';
import type { Project } from '../project';
import { isEverydayCall } from '../../syntax/call-shapes';
import { callsWithin } from '../../syntax/file-index';
import type { FunctionNode } from '../../syntax/nodes';
import { invocationOf, openPoint } from '../values/frames';
import { ofKind, type FunctionValue, type Invocation } from '../values/value';

/** The functions of the project that a call runs, directly or through a breaker that was made with one. */
export const functionsRunBy = query((call: Invocation): FunctionValue[] => {
  const callees = calleesOf(call);
  return ofKind([...callees, ...firedBy(callees)], 'function');
});

/** The library calls in a function and in those that it calls. Worked out once for each depth, which ends recursion. */
export const libraryCallsIn = query((project: Project, node: FunctionNode, depth: number): Invocation[] => {
  const { own, callees } = summaryOf(project, node);
  const reachable = depth > 1 ? callees.flatMap((callee) => libraryCallsIn(project, callee, depth - 1)) : [];
  return reachable.length > 0 ? [...new Set([...own, ...reachable])] : own;
});

const summaryOf = query(
  (project: Project, node: FunctionNode): { own: Invocation[]; callees: FunctionNode[] } => {
    const calls = callsWithin(node)
      .filter((each) => !isEverydayCall(each))
      .map((each) => invocationOf(openPoint(project, each)));
    return {
      own: calls.filter((call) => libraryCallsAt(call).length > 0),
      callees: [...new Set(calls.flatMap(functionsRunBy).map((callee) => callee.node))],
    };
  },
);
