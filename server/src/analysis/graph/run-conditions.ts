import type ts from 'typescript';
import { contains, receiverOf, type CallNode, type Owner } from '../../syntax/nodes';
import { thisIn } from '../values/classes';
import { evaluate } from '../values/evaluate';
import { enter, frameOf, invocationOf, pointOf, type Frame } from '../values/frames';
import { ofKind, type Invocation, type Values } from '../values/value';
import { calleesOf } from './resolve';

/**
 * Whether a call may lead to the function in question, in one run of the code around it. Shared code leads to many
 * functions, and each of its callers to only some of them. There is no answer while the run's callers decide.
 */
export interface Condition {
  (run: Frame): boolean | undefined;
  /** How many calls it has been carried up through. */
  depth?: number;
}

export function both(first: Condition | undefined, second: Condition | undefined): Condition | undefined {
  if (!first || !second) return first ?? second;
  const condition: Condition = (run) => {
    const answers = [first(run), second(run)];
    return answers.includes(false) ? false : answers.every(Boolean) || undefined;
  };
  condition.depth = Math.max(first.depth ?? 0, second.depth ?? 0);
  return condition;
}

/** For a call such as `channel.send()` that has other callees too: that the object is of the right class. */
export function dispatchesTo(call: Invocation, callee: Owner): Condition | undefined {
  if (!receiverOf(call.node)) return undefined;
  const nodes = new Set<ts.Node>(ofKind(calleesOf(call), 'function').map(({ node }) => node));
  if (nodes.size < 2 || !nodes.has(callee)) return undefined;
  return (run) => {
    const values = present(evaluate(call.node.expression, run));
    const others = ofKind(values, 'function').filter(({ node }) => node !== callee);
    if (others.length > 0) return others.length === values.length ? false : undefined;
    return leftToCallers(values);
  };
}

/** The keys that the values are, unless they may be any. */
export function keysIn(values: Values): string[] | undefined {
  const constants = ofKind(values, 'constant').map(({ value }) => String(value));
  return constants.length > 0 && constants.length === present(values).length ? constants : undefined;
}

export function isOneOf(key: ts.Expression, keys: string[]): Condition {
  return (run) => {
    const values = evaluate(key, pointOf(key, run).frame);
    return keysIn(values)?.some((each) => keys.includes(each)) ?? leftToCallers(values);
  };
}

/** That `this`, where a node is, is the object that one `new` made. */
export function isInstanceMadeBy(node: ts.Node, made: CallNode): Condition {
  return (run) => {
    const selves = thisIn(pointOf(node, run).frame);
    const makers = selves.map((self) => (self.kind === 'instance' ? self.made?.node : undefined));
    return makers.includes(undefined) ? undefined : makers.includes(made);
  };
}

/** A condition on the runs of a function, as one on the runs of a caller. */
export function throughCall(inner: Condition, node: CallNode, callee: Owner): Condition {
  const condition: Condition = (run) => {
    const point = pointOf(node, run);
    const values = evaluate(node.expression, point.frame);
    const callees = ofKind(values, 'function').filter((each) => each.node === callee);
    const runs = callees.map((each) => enter(each, invocationOf(point)));
    // A callback sees the variables of the run that it is written in.
    if (runs.length === 0 && contains(point.frame.owner, callee)) return inner(frameOf(callee, point.frame));
    if (runs.length === 0) return leftToCallers(values);
    const answers = runs.map((each) => (each ? inner(each) : true));
    return answers.includes(true) || (answers.includes(undefined) ? undefined : false);
  };
  condition.depth = (inner.depth ?? 0) + 1;
  return condition;
}

function present(values: Values): Values {
  return values.filter(({ kind }) => kind !== 'nothing');
}

function leftToCallers(values: Values): true | undefined {
  return values.some(({ kind }) => kind === 'parameter') ? undefined : true;
}
