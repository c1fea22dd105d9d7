import ts from 'typescript';
import { keyOf } from '../../syntax/nodes';
import { recursiveQuery } from '../query';
import { instanceMember, staticMember } from './class-members';
import { asDeclared, shapeMember } from './declared-types';
import { evaluate, itemAt } from './evaluate';
import type { Frame } from './frames';
import { exportNamed } from './modules';
import { mergedSlots, mutatedSlots, objectSlots } from './objects';
import {
  ANY_KEY,
  extend,
  GLOBALS,
  NOTHING,
  UNKNOWN,
  union,
  unionOver,
  WHEN_CUT,
  type ArrayValue,
  type External,
  type Mutated,
  type Value,
  type Values,
} from './value';

/** One possibility for a property. */
export interface Slot {
  /** Where it is written. Absent where the object itself cannot be seen, so that the property may not exist. */
  node?: ts.Node;
  values: Values;
  /** The object is known not to have the property. */
  isMissing?: true;
}

export const MISSING: Slot[] = [{ values: NOTHING, isMissing: true }];

export function member(values: Values, name: string): Values {
  return unionOver(values, (value) => unionOver(slotsOf(value, name), (slot) => slot.values));
}

/** `values[keys]`. */
export function memberAt(values: Values, keys: Values): Values {
  const names = asDeclared(keys).map((key) => (key.kind === 'constant' ? String(key.value) : ANY_KEY));
  return unionOver([...new Set(names)], (name) => member(values, name));
}

export function slots(values: Values, name: string): Slot[] {
  const found = values.flatMap((value) => slotsOf(value, name));
  return values.length > 1 ? [...new Set(found)] : found;
}

function slotsOf(value: Value, name: string): Slot[] {
  switch (value.kind) {
    case 'object':
      return objectSlots(value, name);
    case 'merged':
      return mergedSlots(value, name);
    case 'mutated':
      return mutatedSlots(value, name);
    case 'shape':
      return shapeMember(value.node, name, value.frame);
    case 'nothing':
      return MISSING;
    case 'constant':
      return value.value === false ? MISSING : [{ values: UNKNOWN }];
    default:
      return [{ values: opaqueMember(value, name) }];
  }
}

function opaqueMember(value: Value, name: string): Values {
  switch (value.kind) {
    case 'external':
      return isSameExternal(value, name) ? [value] : extend(value, { kind: 'member', name });
    case 'parameter':
      return extend(value, { kind: 'member', name });
    case 'instance':
      return instanceMember(value, name);
    case 'class':
      return staticMember(value, name);
    case 'module':
      return exportNamed(value.node, name, value.frame);
    case 'array':
      if (/^\d+$/.test(name)) return itemAt(value.items, Number(name), value.frame);
      return name === ANY_KEY ? itemsOf(value) : UNKNOWN;
    case 'collection':
      return value.of;
    default:
      return UNKNOWN;
  }
}

function isSameExternal({ module, path }: External, name: string): boolean {
  if (path !== '') return false;
  return module === GLOBALS ? name === GLOBALS || name === 'global' : name === 'default';
}

/** What iterating over the values gives. */
export function elementsOf(values: Values): Values {
  return unionOver(values, (value) =>
    value.kind === 'mutated' ? elementsOfMutated(value) : member([value], ANY_KEY),
  );
}

const elementsOfMutated = recursiveQuery(WHEN_CUT, ({ base, mutations, frame }: Mutated): Values => {
  const pushed = mutations.flatMap(({ kind, node }) => (kind === 'push' ? [...(node.arguments ?? [])] : []));
  return union(elementsOf(base), itemsOf({ kind: 'array', items: pushed, frame }));
});

function itemsOf({ items, frame }: ArrayValue): Values {
  return unionOver(items, (item) =>
    ts.isSpreadElement(item) ? spreadItem(frame, item, ANY_KEY) : evaluate(item, frame),
  );
}

/** A list can be spread into itself, as in `all = [...all, one]`, so each lookup is made once. */
export const spreadItem = recursiveQuery(
  WHEN_CUT,
  (frame: Frame, spread: ts.SpreadElement, key: string): Values => {
    const list = evaluate(spread.expression, frame);
    return key === ANY_KEY ? elementsOf(list) : member(list, key);
  },
);

/** Whether a property of this name is the one being looked for. */
export function isNamed(property: { name?: ts.Node }, name: string): boolean {
  return name === ANY_KEY || keyOf(property.name) === name;
}
