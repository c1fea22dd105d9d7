import ts from 'typescript';
import { matches, policiesOf } from '../../catalog/lookup';
import { calleesOf } from '../graph/resolve';
import type { Guard } from '../inventory';
import {
  calleeName,
  callTaking,
  chainedCalls,
  isAwaited,
  isCall,
  isFunction,
  spanOf,
  type CallNode,
} from '../../syntax/nodes';
import { query } from '../query';
import { findDeclared } from '../values/declared-externals';
import { invocationOf } from '../values/frames';
import { extend, ofKind, type External, type Invocation, type ProgramPoint } from '../values/value';
import { withCallOptions } from './call-options';
import { fanOutAround, fanOutOver } from './fan-out';
import { guardsOf, partsOf } from './policies';
import { policyOf } from '../values/policy-values';
import { raceAround } from './race';
import { retryLoopAround } from './retry-loop';
import { connectionAround } from './checked-out';
import { transactionAround, transactionRunBy } from './transactions';

/** What surrounds a call on its way up to a caller. */
export interface Surroundings {
  /** Outermost first. */
  guards: readonly Guard[];
  /** Why there may be a protection that cannot be read. */
  uncertainty?: string;
}

export const BARE: Surroundings = { guards: [] };

export function nest(outer: Surroundings, inner: Surroundings): Surroundings {
  if (outer === BARE || inner === BARE) return outer === BARE ? inner : outer;
  return { guards: [...outer.guards, ...inner.guards], uncertainty: inner.uncertainty ?? outer.uncertainty };
}

function only(...guards: (Guard | undefined)[]): Surroundings {
  const present = guards.filter((guard) => guard !== undefined);
  return present.length > 0 ? { guards: present } : BARE;
}

/** What a call's own function does around it. */
export const surroundingsOf = query((call: Invocation): Surroundings => {
  const direct = only(
    transactionAround(call) ?? connectionAround(call),
    retryLoopAround(call) ?? fanOutAround(call),
    raceAround(call),
  );
  return nest(direct, operatorsOn(call));
});

/** RxJS operators piped to a call's result, and functions such as p-timeout that are given its promise. */
function operatorsOn({ node, frame }: ProgramPoint<CallNode>): Surroundings {
  const chain = chainedCalls(node);
  const piped = chain.flatMap((call) =>
    calleeName(call) === 'pipe' ? [...(call.arguments ?? [])].filter(isCall) : [],
  );
  const last = chain.at(-1) ?? node;
  const taker = isAwaited(last) ? undefined : callTaking(last)?.call;
  const own = piped
    .map((each) => imposedBy(invocationOf({ node: each, frame })))
    .reduce((inner, outer) => nest(outer, inner), BARE);
  if (!taker) return own;
  const outer = resultsOf(invocationOf({ node: taker, frame }))
    .map(policyOf)
    .find(Boolean);
  const timeouts = outer?.rest === '' ? guardsOf(outer).filter(({ kind }) => kind === 'timeout') : [];
  return nest(nest(operatorsOn({ node: taker, frame }), only(...timeouts)), own);
}

function resultsOf(call: Invocation): External[] {
  const callees = ofKind(calleesOf(call), 'external');
  return ofKind(
    callees.flatMap((callee) => extend(callee, { kind: 'call', invocation: call })),
    'external',
  );
}

const LOOKS_PROTECTIVE = /breaker|circuit|bulkhead|resilien|hystrix/i;

/** What a call does around a function that it runs. */
export const imposedBy = query((call: Invocation): Surroundings => {
  const results = resultsOf(call);
  const run =
    results.map(policyRunBy).find(Boolean) ?? results.map((each) => declaredRunBy(each, call)).find(Boolean);
  if (run) return run;
  const unread = results.find(
    ({ module, path }) => policiesOf(module).length > 0 && /!\.(execute|fire)\(\)$/.test(path),
  );
  if (unread)
    return { guards: [], uncertainty: `it runs under a ${unread.module} policy that is made elsewhere` };
  const callee = call.node.expression.getText();
  if (call.args.some(isFunction) && LOOKS_PROTECTIVE.test(callee) && callee.length < 80) {
    return {
      guards: [],
      uncertainty: `${callee} may be a breaker or bulkhead; declare it under "protections" in seawall.json`,
    };
  }
  return only(transactionRunBy(call), fanOutOver(call));
});

/** The guards of the policy whose running call gave this result. */
export function policyRunBy(result: External): Surroundings | undefined {
  const policy = policyOf(result);
  if (!policy || !matches(policy.form.runs, policy.rest)) return undefined;
  const parts = partsOf(policy);
  const guards = parts.flatMap((part) => (part ? guardsOf(part) : []));
  const uncertainty = parts.includes(undefined)
    ? `a part of its ${policy.entry.id} policy could not be followed`
    : undefined;
  const call = result.step?.kind === 'call' ? result.step.invocation : undefined;
  const isGenerated = call && policy.entry.isGenerated;
  return { guards: isGenerated ? withCallOptions(guards, call, policy.entry) : guards, uncertainty };
}

function declaredRunBy(result: External, { node, frame: { project } }: Invocation): Surroundings | undefined {
  const file = node.getSourceFile().fileName;
  const declared = findDeclared(project.workspace.configFor(file).config.protections, result, project, file);
  const common = { at: spanOf(node.expression), library: declared?.module ?? '' };
  const guards = declared?.provides.map((kind): Guard => {
    if (kind === 'timeout') return { kind, ...common, ends: 'request' };
    return kind === 'breaker' ? { kind, ...common, settings: {} } : { kind, ...common };
  });
  return guards && { guards };
}

/** What the decorators of a method do around it. */
export function imposedByDecorators({ node, frame }: ProgramPoint): Surroundings {
  const decorators = (ts.canHaveDecorators(node) && ts.getDecorators(node)) || [];
  return decorators.reduce((outer, { expression }): Surroundings => {
    const call = ts.isCallExpression(expression) ? invocationOf({ node: expression, frame }) : undefined;
    const name = (call ? call.node.expression : expression).getText();
    const declared =
      call &&
      resultsOf(call)
        .map((result) => declaredRunBy(result, call))
        .find(Boolean);
    if (declared) return nest(outer, declared);
    const transaction = call && transactionRunBy(call);
    if (transaction) return nest(outer, only(transaction));
    const mayProtect = LOOKS_PROTECTIVE.test(name) || name === 'usePolicy';
    return mayProtect
      ? nest(outer, { guards: [], uncertainty: `@${name} may be a breaker or bulkhead` })
      : outer;
  }, BARE);
}
