import ts from 'typescript';
import type { CallNode } from '../../syntax/nodes';

/** Where a call's answer goes, in its own function and in those that get it from there. */
export interface Answer {
  reaches: Reach[];
  /** The call itself, and each call of a function that returns the answer or a part of it. */
  calls: CallNode[];
}

/** Which part of the answer a value is. */
export interface Part {
  /** The steps from the call's result: a property's name, `name()` for a method, or one of those below. */
  path: readonly string[];
  /** The keys of the objects and lists that it has been put in, the outermost last. */
  within: readonly string[];
}

/** An expression that holds a part of the answer, or a name or pattern that is given one. */
export interface Reach extends Part {
  node: ts.Node;
  /** `returned` is by a handler, to its framework. `exported` is to callers that cannot be seen. */
  end?: 'sent' | 'returned' | 'exported' | 'logged' | 'tested';
}

/** Each item of a list in turn. */
export const EACH = '<each>';
/** One item, which an empty list does not have. */
export const ONE = '<one>';
/** A list that is made from a list. */
export const RELISTED = '<list>';
/** Anything else that is worked out from it. */
export const COMPUTED = '<computed>';

export function stepInto({ path }: Part, step: string): Part {
  const addsNothing = path.at(-1) === COMPUTED || (step === RELISTED && path.at(-1) === RELISTED);
  return { path: addsNothing ? path : [...path, step], within: [] };
}

export function putIn({ path, within }: Part, key: string): Part {
  return { path, within: [...within, key] };
}

/** What the variable at the root of `a.b[c]` holds, once the part has been put there. */
export function placedAt(target: ts.Expression, part: Part): Part {
  if (ts.isPropertyAccessExpression(target))
    return placedAt(target.expression, putIn(part, target.name.text));
  return ts.isElementAccessExpression(target) ? placedAt(target.expression, putIn(part, EACH)) : part;
}

export function relisted(part: Part): Part {
  return part.within.length > 0
    ? putIn({ ...part, within: part.within.slice(0, -1) }, EACH)
    : stepInto(part, RELISTED);
}

/** What a key gives. It is absent where the key picks something else out of an object that holds the part. */
export function memberOf(part: Part, key: string): Part | undefined {
  const outermost = part.within.at(-1);
  if (outermost === undefined) return stepInto(part, /^\d+$/.test(key) ? ONE : key);
  const mayBeIt = outermost === key || [outermost, key].some((each) => each === EACH || each === ONE);
  return mayBeIt ? { path: part.path, within: part.within.slice(0, -1) } : undefined;
}

export function isOfAnItem({ path }: Part): boolean {
  return path.includes(EACH);
}

export function startsWith(path: readonly string[], start: readonly string[]): boolean {
  return start.every((step, index) => path[index] === step);
}
