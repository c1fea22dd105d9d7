import ts from 'typescript';
import { isCataloguedType } from '../../catalog/lookup';
import { LIMITS } from '../../limits';
import { isThunkCall } from '../../syntax/call-shapes';
import { calleeName, callTaking, receiverOf } from '../../syntax/nodes';
import { query } from '../query';
import { narrowed } from '../values/alternatives';
import { asDeclared, valuesOfType } from '../values/declared-types';
import { evaluate } from '../values/evaluate';
import type { Frame } from '../values/frames';
import { replay } from '../values/invoke';
import { elementsOf } from '../values/members';
import { argumentFor, positionOf } from '../values/parameters';
import {
  extend,
  GLOBALS,
  ofKind,
  UNKNOWN,
  union,
  unionOver,
  type Invocation,
  type Parameter,
  type ProgramPoint,
  type Value,
  type Values,
} from '../values/value';
import { FunctionFlow, type Holder, type Use } from './function-flow';

const ITERATES = /^(map|flatMap|forEach|filter|find|some|every)$/;

/** Replaces each parameter by what its callers pass. One that has no known caller stays as it is. */
export function resolve(values: Values, isWanted: (parameter: Parameter) => boolean = always): Values {
  if (!values.some(({ kind }) => kind === 'parameter')) return values;
  return unionOver(values, (value) =>
    value.kind === 'parameter' && isWanted(value) ? passedTo(value, isWanted) : [value],
  );
}

function always(): boolean {
  return true;
}

/** The parameters that a value was traced through, the last first. */
export interface Trail {
  parameter: Parameter;
  before: Trail | undefined;
}

/** As in `walk(node.next)`, where each round of a recursion would give a longer path to trace. */
export function growsByRecursion({ node, path }: Parameter, trail: Trail | undefined): boolean {
  for (let each = trail; each; each = each.before)
    if (each.parameter.node === node) return each.parameter.path !== path;
  return false;
}

const passedTo = query((start: Parameter, isWanted: (parameter: Parameter) => boolean): Values => {
  const { project } = start.frame;
  const found = new Set<Value>();
  // Past a default, a caller that passes nothing adds no value, so a parameter is traced once each way.
  const traced = { plain: new Set<Parameter>(), defaulted: new Set<Parameter>() };
  const pending: { value: Value; trail?: Trail; isDefaulted?: boolean }[] = [{ value: start }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { value, trail } = next;
    if (value.kind !== 'parameter' || !isWanted(value) || growsByRecursion(value, trail)) {
      if (value.kind !== 'nothing' || !next.isDefaulted) found.add(value);
      continue;
    }
    const isDefaulted = next.isDefaulted || value.hasDefault;
    const seen = isDefaulted ? traced.defaulted : traced.plain;
    if (seen.has(value)) continue;
    if (seen.add(value).size > LIMITS.tracedArguments.value) {
      project.memo.cut('tracedArguments');
      return narrowed([...found, ...UNKNOWN], project);
    }
    const passed = passedDirectlyTo(value);
    if (!passed) found.add(value);
    const onward = { parameter: value, before: trail };
    for (const each of passed?.toReversed() ?? []) pending.push({ value: each, trail: onward, isDefaulted });
  }
  // Functions that only call each other have no known caller either.
  return found.size > 0 || traced.defaulted.size > 0 ? narrowed([...found], project) : [start];
});

const passedDirectlyTo = query((value: Parameter): Values | undefined => {
  const given = givenTo(value.frame, value.node);
  return given.length > 0 ? replay(given, value) : undefined;
});

/** A callback's arguments come from the call that it is written in, not from a caller's choice. */
export function isCallbackParameter({ node }: Parameter): boolean {
  return callTaking(node.parent) !== undefined;
}

/** For callees. It looks for callers only where the declared type leaves room for something of interest. */
export function resolveCallees(values: Values): Values {
  if (!values.some(({ kind }) => kind === 'parameter')) return values;
  const declared = asDeclared(values).filter(({ kind }) => kind !== 'parameter');
  return union(declared, asDeclared(resolve(values, mayHoldCallee)));
}

function mayHoldCallee(parameter: Parameter): boolean {
  const { type } = parameter.node;
  if (!type || type.kind === ts.SyntaxKind.AnyKeyword) return true;
  const isOpen = (value: Value): boolean =>
    (value.kind === 'unknown' && value.signature !== undefined) ||
    (value.kind === 'external' && (value.module === GLOBALS || isCataloguedType(value.module, value.path)));
  return replay(valuesOfType(type, parameter.frame), parameter).some(isOpen);
}

export function calleesOf({ node, frame }: Invocation): Values {
  const values = evaluate(node.expression, frame);
  if (isThunkCall(node) || !values.some(({ kind }) => kind === 'parameter')) return asDeclared(values);
  // A callback belongs to the call that it is written in, not to the helper that runs everyone's.
  return resolveCallees(values).filter(
    (callee) => callee.kind !== 'function' || values.includes(callee) || !callTaking(callee.node),
  );
}

/** Where a function is called, handed over or exported. */
export function usesOf(frame: Frame): Use[] {
  return flowOf(frame).uses;
}

export const flowOf = query((frame: Frame): { uses: Use[]; holders: Holder[]; stores: ProgramPoint[] } => {
  const flow = new FunctionFlow(resolveCallees);
  return { uses: flow.usesOf(frame), holders: flow.holders, stores: flow.stores };
});

/** Found without asking for any other function's callers, so that the search cannot lead back to itself. */
const directUsesOf = query((frame: Frame): Use[] => new FunctionFlow(asDeclared).usesOf(frame));

const givenTo = query((frame: Frame, node: ts.ParameterDeclaration): Values => {
  const uses = directUsesOf(frame).filter((use) => use.kind !== 'exported');
  return unionOver(uses, ({ kind, call }) =>
    kind === 'called' ? argumentFor(node, call) : callbackArgument(call, positionOf(node)),
  );
});

function callbackArgument(call: Invocation, index: number): Values {
  const name = calleeName(call.node) ?? '';
  const receiver = receiverOf(call.node);
  if (receiver && index === 0 && name === 'then') return evaluate(receiver, call.frame);
  if (receiver && index === 0 && ITERATES.test(name)) return elementsOf(evaluate(receiver, call.frame));
  const results = evaluate(call.node, call.frame);
  const traced = [...ofKind(results, 'external'), ...ofKind(results, 'parameter')];
  return traced.length > 0
    ? unionOver(traced, (value) => extend(value, { kind: 'callback', index }))
    : UNKNOWN;
}
