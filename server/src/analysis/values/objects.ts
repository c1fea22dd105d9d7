import ts from 'typescript';
import { isFunction } from '../../syntax/nodes';
import { writesTo, type Mutation } from '../../syntax/writes';
import { recursiveQuery } from '../query';
import { evaluate } from './evaluate';
import { enter, invocationOf, openFrame, pointOf, type Frame } from './frames';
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
  return name === ANY_KEY ? layers.flatMap((layer) => layer()) : overlay(layers);
});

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
      found: () => mutationSlots(mutation, name, frame),
      mutation,
    }))
    .filter(({ mutation }) => mayWrite(mutation, name));
  const { writes, keepsInitial } = reachingWrites(changes, frame, readAt, ({ mutation, found }) =>
    mutation.kind === 'property' ? mutation.keys[0] === name : found().every((slot) => slot.node),
  );
  const written = writes.flatMap(({ found }) => found()).filter((slot) => !slot.isMissing);
  return [...(keepsInitial ? slots(value.base, name) : []), ...written].map((slot) =>
    withNestedMutations(slot, value, name),
  );
});

function mayWrite(mutation: Mutation, name: string): boolean {
  if (mutation.kind !== 'property') return mutation.kind !== 'push';
  // A computed key fills a cache or copies options; it is read back through a computed key too.
  return mutation.keys.length === 1 && (name === ANY_KEY || mutation.keys[0] === name);
}

function mutationSlots(mutation: Mutation, name: string, from: Frame): Slot[] {
  const { frame } = pointOf(mutation.node, from);
  if (mutation.kind === 'property')
    return [{ node: mutation.node, values: evaluate(mutation.node.right, frame) }];
  const call = invocationOf({ node: mutation.node, frame });
  if (mutation.kind !== 'handed') {
    return overlay(call.args.slice(1).map((source) => () => slots(evaluate(source, frame), name)));
  }
  const written = ofKind(evaluate(call.node.expression, frame), 'function').flatMap((callee) => {
    const parameter = callee.node.parameters[mutation.index];
    const mutations = parameter ? writesTo(parameter).mutations.filter((each) => mayWrite(each, name)) : [];
    const inside = mutations.length > 0 ? enter(callee, call) : undefined;
    return inside ? mutations.flatMap((each) => mutationSlots(each, name, inside)) : [];
  });
  return written.length > 0 ? written : MISSING;
}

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
