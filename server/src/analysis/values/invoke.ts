import ts from 'typescript';
import { clientsOf, matches } from '../../catalog/lookup';
import { TOLD_APART } from '../../limits';
import { conditionsOf, exitsBefore } from '../../syntax/control-flow';
import { returnsOf } from '../../syntax/file-index';
import { writtenTypeOf } from '../../syntax/jsdoc-types';
import { isCall, isFunction, unwrap } from '../../syntax/nodes';
import { resultOfBuiltIn } from './built-ins';
import { anyInstanceOf } from './classes';
import { allHold } from './conditions';
import { withDeclaredType } from './declared-types';
import { evaluate } from './evaluate';
import { enter, openFrame, type Frame } from './frames';
import { member } from './members';
import { argumentFor } from './parameters';
import {
  extend,
  NOTHING,
  ofKind,
  prefixesOf,
  UNKNOWN,
  unionOver,
  unmutated,
  WHEN_CUT,
  type External,
  type FunctionValue,
  type Invocation,
  type Parameter,
  type Values,
} from './value';

export function resultOfCall(call: Invocation): Values {
  return resultOfBuiltIn(call) ?? invoke(evaluate(call.node.expression, call.frame), call);
}

export function invoke(callees: Values, call: Invocation): Values {
  return unionOver(callees, (callee): Values => {
    switch (callee.kind) {
      case 'external':
      case 'parameter':
        return extend(callee, { kind: 'call', invocation: call });
      case 'class':
        return [{ kind: 'instance', of: callee, made: call }];
      case 'function': {
        const shared = call.frame.depth >= TOLD_APART.callDepth && resultForAnyCaller(callee, call);
        if (shared && !isFollowedFactory(callee, shared, call.frame.depth)) return shared;
        const frame = enter(callee, call, call.frame.depth + 1);
        return frame ? resultOf(frame) : withDeclaredType(UNKNOWN, callee.node.type, callee.closure);
      }
      case 'mutated':
        return invoke(unmutated(callee.base), call);
      case 'nothing':
        return NOTHING;
      default:
        return UNKNOWN;
    }
  });
}

function isFollowedFactory({ node }: FunctionValue, result: Values, depth: number): boolean {
  const isClient = ({ module, path }: External): boolean =>
    path.endsWith('()') &&
    clientsOf(module).some(({ clients, derivations = [] }) =>
      [...clients, ...derivations].some((form) =>
        [path, path.slice(path.lastIndexOf('.') + 1)].some((each) => matches(form.path, each)),
      ),
    );
  if (!ofKind(result, 'external').some(isClient)) return false;
  const [only, other] =
    node.body && !ts.isBlock(node.body) ? [node.body] : returnsOf(node).map(({ expression }) => expression);
  return depth < TOLD_APART.factoryDepth || (!other && only !== undefined && isCall(unwrap(only)));
}

/** Worked out once for all calls. Only a parameter that is returned is replaced by this call's argument. */
function resultForAnyCaller({ node, closure, self }: FunctionValue, call: Invocation): Values {
  const frame = openFrame(
    node,
    closure,
    self?.kind === 'instance' && self.made ? anyInstanceOf(self.of) : self,
  );
  return unionOver(resultOf(frame), (value) => {
    if (value.kind !== 'parameter' || value.frame !== frame) return [value];
    const given = replay(argumentFor(value.node, call), value);
    return value.hasDefault ? given.filter(({ kind }) => kind !== 'nothing') : given;
  });
}

/** What a function returns in one of its runs. */
export function resultOf(frame: Frame): Values {
  const { owner } = frame;
  if (!isFunction(owner)) return UNKNOWN;
  const { body } = owner;
  return frame.project.memo.run(frame.values, owner, WHEN_CUT, () => {
    if (!body || owner.asteriskToken) return withDeclaredType(UNKNOWN, owner.type, frame);
    if (!ts.isBlock(body)) return withDeclaredType(evaluate(body, frame), owner.type, frame);
    const returns = returnsOf(owner);
    const reached = returns.length > 1 ? returns.filter((node) => mayRun(node, frame)) : returns;
    const values = unionOver(reached, ({ expression }) =>
      expression ? evaluate(expression, frame) : NOTHING,
    );
    return withDeclaredType(returns.length > 0 ? values : NOTHING, writtenTypeOf(owner), frame);
  });
}

export function mayRun(node: ts.Node, frame: Frame): boolean {
  return allHold([...conditionsOf(node), ...exitsBefore(node)], frame) !== false;
}

/** Takes the steps that were taken from a parameter, from the values that it turns out to have. */
export function replay(start: Values, parameter: Parameter): Values {
  return prefixesOf(parameter).reduce((values, { step }) => {
    if (step?.kind === 'member') return member(values, step.name);
    if (step?.kind === 'call') return invoke(values, step.invocation);
    if (!step) return values;
    return unionOver(values, (value) => (value.kind === 'external' ? extend(value, step) : UNKNOWN));
  }, start);
}
