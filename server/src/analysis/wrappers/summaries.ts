import { libraryCallsAt } from '../clients/library-call';
import { callsWithMarkedCallee } from '../graph/marked-calls';
import { calleesOf } from '../graph/resolve';
import { query } from '../query';
import { gatheringQuery } from '../search';
import { firedBy } from '../values/policy-values';
import type { Project } from '../project';
import type { FunctionNode } from '../../syntax/nodes';
import { invocationOf, openPoint } from '../values/frames';
import { ofKind, type FunctionValue, type Invocation } from '../values/value';

/** The functions of the project that a call runs, directly or through a breaker that was made with one. */
export const functionsRunBy = query((call: Invocation): FunctionValue[] => {
  const callees = calleesOf(call);
  return ofKind([...callees, ...firedBy(callees)], 'function');
});

/** The library calls in a function and in those that it calls, at any depth. */
export const libraryCallsIn = gatheringQuery<FunctionNode, Invocation>({
  itemsOf: (project, node) => summaryOf(project, node).own,
  next: (project, node) => summaryOf(project, node).callees,
  compare: (first, second) => {
    const [one, other] = [first.getSourceFile().fileName, second.getSourceFile().fileName];
    return one === other ? first.pos - second.pos || first.end - second.end : one < other ? -1 : 1;
  },
});

const summaryOf = query(
  (project: Project, node: FunctionNode): { own: Invocation[]; callees: FunctionNode[] } => {
    const calls = callsWithMarkedCallee(node, project.reachOf(node.getSourceFile().fileName)).map((each) =>
      invocationOf(openPoint(project, each)),
    );
    // A call that is cut short is a blind spot where it stands, and not again in each of its callers.
    return project.memo.contain(() => ({
      own: calls.filter((call) => libraryCallsAt(call).length > 0),
      callees: [...new Set(calls.flatMap(functionsRunBy).map((callee) => callee.node))],
    })).result;
  },
);
