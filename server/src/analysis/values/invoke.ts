import ts from 'typescript';
import { conditionsOf, exitsBefore } from '../../syntax/control-flow';
import { returnsOf } from '../../syntax/file-index';
import { isFunction } from '../../syntax/nodes';
import { resultOfBuiltIn } from './built-ins';
import { allHold } from './conditions';
import { withDeclaredType } from './declared-types';
import { evaluate } from './evaluate';
import { enter, type Frame } from './frames';
import { member } from './members';
import {
  extend,
  NOTHING,
  prefixesOf,
  UNKNOWN,
  unionOver,
  WHEN_CUT,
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
        const frame = enter(callee, call);
        return frame ? resultOf(frame) : withDeclaredType(UNKNOWN, callee.node.type, callee.closure);
      }
      case 'mutated':
        return invoke(callee.base, call);
      case 'nothing':
        return NOTHING;
      default:
        return UNKNOWN;
    }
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
    return withDeclaredType(returns.length > 0 ? values : NOTHING, owner.type, frame);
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
