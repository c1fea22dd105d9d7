import ts from 'typescript';
import { isFunction } from '../../syntax/nodes';
import { writesTo, type Mutation } from '../../syntax/writes';
import type { Project } from '../project';
import { recursiveQuery } from '../query';
import { evaluate } from './evaluate';
import { enter, invocationOf, openFrame, openPoint, pointOf, type Frame } from './frames';
import { resultOf } from './invoke';
import { isNamed, MISSING, slots, type Slot } from './members';
import { reachingWrites } from './ordered-writes';
import { ANY_KEY, ofKind, stringsIn, UNKNOWN, type Mutated, type Value } from './value';

type ObjectValue = Extract<Value, { kind: 'object' }>;

const WHEN_CUT = { byCycle: [] as Slot[], byLimit: [{ values: UNKNOWN }] };

/** The property as the last layer that has it gives it. A layer that may lack it lets earlier ones show. */
export function overlay(layers: (() => Slot[])[]): Slot[] {
  const found = new Set<Slot>();
  for (const layer of layers.toReversed()) {
    const inLayer = layer();
    inLayer.filter((slot) => !slot.isMissing).forEach((slot) => found.add(slot));
    if (inLayer.length > 0 && inLayer.every((slot) => slot.node)) return [...found];
  }
  return [...found, ...MISSING];
}

/** Objects can be spread into each other in cycles and diamonds, so each lookup is made once. */
export const objectSlots = recursiveQuery(WHEN_CUT, (value: ObjectValue, name: string): Slot[] => {
  const { node } = value;
  const properties: readonly (ts.ObjectLiteralElementLike | ts.EnumMember)[] = ts.isEnumDeclaration(node)
    ? node.members
    : node.properties;
  const layers = properties.map((property) => () => propertySlots(property, name, value));
  return name === ANY_KEY ? [...new Set(layers.flatMap((layer) => layer()))] : overlay(layers);
});

export const mergedSlots = recursiveQuery(
  WHEN_CUT,
  ({ layers, without }: Extract<Value, { kind: 'merged' }>, name: string): Slot[] =>
    without?.includes(name) ? MISSING : overlay(layers.map((layer) => () => slots(layer, name))),
);

function propertySlots(
  node: ts.ObjectLiteralElementLike | ts.EnumMember,
  name: string,
  self: ObjectValue,
): Slot[] {
  const { frame } = self;
  if (ts.isSpreadAssignment(node)) return slots(evaluate(node.expression, frame), name);
  const isComputedName =
    ts.isComputedPropertyName(node.name) && stringsIn(evaluate(node.name.expression, frame)).includes(name);
  if (!isNamed(node, name) && !isComputedName) return MISSING;
  if (ts.isShorthandPropertyAssignment(node)) return [{ node, values: evaluate(node.name, frame) }];
  if (ts.isGetAccessor(node)) return [{ node, values: resultOf(openFrame(node, frame, self)) }];
  if (isFunction(node)) return [{ node, values: [{ kind: 'function', node, closure: frame, self }] }];
  return [{ node, values: node.initializer ? evaluate(node.initializer, frame) : UNKNOWN }];
}

export const mutatedSlots = recursiveQuery(WHEN_CUT, (value: Mutated, name: string): Slot[] => {
  const { frame, readAt } = value;
  const changes = value.mutations
    .filter(({ node }) => !readAt || node.end <= readAt.pos || node.pos >= readAt.end)
    .map((mutation) => ({
      node: mutation.node,
      found: () => mutationSlots(frame, mutation, name),
      mutation,
    }))
    .filter(({ mutation }) => mayWrite(mutation, name));
  const { writes, keepsInitial } = reachingWrites(changes, frame, readAt, ({ mutation, found }) =>
    mutation.kind === 'property' ? mutation.keys[0] === name : found().every((slot) => slot.node),
  );
  const written = writes.flatMap(({ found }) => found()).filter((slot) => !slot.isMissing);
  return [...new Set([...(keepsInitial ? slots(value.base, name) : []), ...written])].map((slot) =>
    withNestedMutations(slot, value, name),
  );
});

function mayWrite(mutation: Mutation, name: string): boolean {
  if (mutation.kind !== 'property') return mutation.kind !== 'push';
  // A computed key fills a cache or copies options; it is read back through a computed key too.
  return mutation.keys.length === 1 && (name === ANY_KEY || mutation.keys[0] === name);
}

const mutationSlots = recursiveQuery(WHEN_CUT, (from: Frame, mutation: Mutation, name: string): Slot[] => {
  const { frame } = pointOf(mutation.node, from);
  if (mutation.kind === 'property')
    return [{ node: mutation.node, values: evaluate(mutation.node.right, frame) }];
  const call = invocationOf({ node: mutation.node, frame });
  if (mutation.kind !== 'handed') {
    return overlay(call.args.slice(1).map((source) => () => slots(evaluate(source, frame), name)));
  }
  const written = ofKind(evaluate(call.node.expression, frame), 'function').flatMap((callee) => {
    const parameter = callee.node.parameters[mutation.index];
    if (!parameter || !mayBeWritten(frame.project, parameter, name)) return [];
    const mutations = writesTo(parameter).mutations.filter((each) => mayWrite(each, name));
    const inside = enter(callee, call, call.frame.depth);
    return inside ? mutations.flatMap((each) => mutationSlots(inside, each, name)) : [];
  });
  return written.length > 0 ? [...new Set(written)] : MISSING;
});

/** Whether any run of a function may set a property of its argument. Most only hand it on, by many paths. */
const mayBeWritten = recursiveQuery(
  { byCycle: true, byLimit: true },
  (project: Project, parameter: ts.ParameterDeclaration, name: string): boolean =>
    writesTo(parameter).mutations.some((mutation) => {
      if (mutation.kind !== 'handed') return mayWrite(mutation, name);
      return evaluate(mutation.node.expression, openPoint(project, mutation.node).frame).some((callee) => {
        if (callee.kind !== 'function') return callee.kind === 'parameter';
        const next = callee.node.parameters[mutation.index];
        return next !== undefined && mayBeWritten(project, next, name);
      });
    }),
);

/** `options.request.signal = …` changes the object that `options.request` holds. */
function withNestedMutations(slot: Slot, { mutations, frame, readAt }: Mutated, name: string): Slot {
  const nested = mutations.flatMap((mutation) =>
    mutation.kind === 'property' && mutation.keys.length > 1 && mutation.keys[0] === name
      ? [{ ...mutation, keys: mutation.keys.slice(1) }]
      : [],
  );
  if (nested.length === 0 || slot.values.some((value) => value.kind === 'external')) return slot;
  return { ...slot, values: [{ kind: 'mutated', base: slot.values, mutations: nested, frame, readAt }] };
}
