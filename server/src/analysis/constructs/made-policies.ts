import ts from 'typescript';
import { matches, policiesOf } from '../../catalog/lookup';
import { libraryCallsAt } from '../clients/library-call';
import { accessesByMaker, referencesByName } from '../graph/references';
import { calleesOf, resolve, resolveCallees } from '../graph/resolve';
import { partsOf } from '../guards/policies';
import { policyOf, type Policy } from '../values/policy-values';
import type { Project } from '../project';
import { identifiersNamed } from '../../syntax/file-index';
import { accessOn, callOf, keyOf, withWrappers, type CallNode } from '../../syntax/nodes';
import { argumentOf, evaluate } from '../values/evaluate';
import { invocationOf, openPoint } from '../values/frames';
import { extend, ofKind, type External, type Invocation, type ProgramPoint } from '../values/value';
import { functionsRunBy } from '../wrappers/summaries';
import { bodiesOf } from './reachable-calls';

/** A call of one of a policy's methods. */
export interface PolicyCall {
  call: Invocation;
  /** The instance that it is called on, which may be a composition. */
  policy: Policy;
  part: Policy;
}

export function policiesMadeBy(project: Project, nodes: readonly CallNode[]): Policy[] {
  return nodes.flatMap((node) => {
    const call = invocationOf(openPoint(project, node));
    return policiesReturnedBy(call)
      .filter(({ made }) => made === call)
      .slice(0, 1);
  });
}

function policiesReturnedBy(call: Invocation): Policy[] {
  return ofKind(calleesOf(call), 'external')
    .filter(({ module }) => policiesOf(module).length > 0)
    .flatMap((callee) => extend(callee, { kind: 'call', invocation: call }) as External[])
    .flatMap((result) => policyOf(result) ?? []);
}

/** The calls of a policy's methods anywhere in the project: those with these names, and any on its variable. */
export function callsOn({ made }: Policy, methods: readonly string[] = []): PolicyCall[] {
  const { project } = made.frame;
  const accesses = methods.flatMap(
    (name) => accessesByMaker(project, name, policiesCalledAt).get(made.node) ?? [],
  );
  const nodes = [
    ...accesses.map(({ node }) => callOf(node)),
    ...mentionsOfHolder(made).map((mention) => callOf(accessOn(mention) ?? mention)),
  ];
  return [...new Set(nodes)].flatMap((node) => {
    const call = node && invocationOf(openPoint(project, node));
    if (!call) return [];
    return policiesReturnedBy(call).flatMap((policy) =>
      partsOf(policy).flatMap((part) =>
        part?.made.node === made.node && policy.rest ? [{ call, policy, part }] : [],
      ),
    );
  });
}

function policiesCalledAt({ node, frame }: ProgramPoint): ts.Node[] {
  const call = callOf(node);
  const policies = call ? policiesReturnedBy(invocationOf({ node: call, frame })) : [];
  return policies.flatMap((policy) => partsOf(policy)).flatMap((part) => part?.made.node ?? []);
}

/** Whatever stands for a policy under the name that it is first stored under, anywhere in the project. */
export function mentionsOfHolder({ node, frame: { project } }: Invocation): readonly ts.Expression[] {
  const { parent } = withWrappers(node);
  const target = ts.isBinaryExpression(parent) ? parent.left : parent;
  const name = keyOf((target as { name?: ts.Node }).name ?? target);
  if (name === undefined) return [];
  const own = identifiersNamed(node.getSourceFile(), name).map((each) =>
    ts.isPropertyAccessExpression(each.parent) && each.parent.name === each ? each.parent : each,
  );
  const values = evaluate(node, openPoint(project, node).frame);
  return [...new Set([...own, ...referencesByName(project, name, values, resolveCallees)])];
}

export function runsOf(policy: Policy): PolicyCall[] {
  return callsOn(policy, policy.entry.runMethods).filter((each) =>
    matches(each.policy.form.runs, each.policy.rest),
  );
}

/** The code that runs under a policy in one of its runs. `read` says how far to look for a function that is passed in. */
export function codeRunBy({ call, policy }: PolicyCall, read = resolve): ProgramPoint[] {
  const isFired =
    policy.form.fires !== undefined && functionsRunBy(call).length + libraryCallsAt(call).length > 0;
  const given = argumentOf(call, 0);
  return isFired ? [call, ...bodiesOf(read(ofKind(given, 'parameter')))] : bodiesOf(read(given));
}

/** The code under a policy in all of its runs or, where none is seen, the function that it is made with. */
export function codeUnder(policy: Policy, runs = runsOf(policy)): ProgramPoint[] {
  const code = runs.flatMap((run) => codeRunBy(run));
  return code.length > 0 ? code : bodiesOf(resolve(argumentOf(policy.made, 0)));
}
