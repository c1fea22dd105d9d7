/** One of the things that a function is inside of. */
export interface Layer {
  kind: 'list' | 'map' | 'object' | 'class';
  /** What it is stored under, where that is known. In a list, the key that goes before it in a pair. */
  keys?: string[];
  /** Its place in a list that is written out. */
  index?: number;
}

/** Outermost first. With none, a value is the function itself. */
export type Layers = readonly Layer[];

export const LIST: Layer = { kind: 'list' };

/** What iterating over a container gives. */
export function itemOf([outer, ...inner]: Layers): Layers | undefined {
  if (outer?.kind === 'map') return [{ kind: 'list', index: 1, keys: outer.keys }, ...inner];
  return outer?.kind === 'list' ? inner : undefined;
}

const KEEPS_ITEMS = /^(filter|slice|concat|sort|toSorted|reverse|toReversed|values)$/;
const GIVES_ITEM = /^(find|findLast|at|pop|shift)$/;
const VISITS = /^(forEach|map|flatMap|filter|find|findLast|some|every)$/;

/** What a method of an array, Set or Map returns. */
export function afterMethod(name: string, layers: Layers): Layers | undefined {
  const [, ...inner] = layers;
  if (KEEPS_ITEMS.test(name)) return [LIST, ...inner];
  if (name === 'entries') return entriesOf(layers);
  if (name === 'flat') return [LIST, ...(inner[0]?.kind === 'list' ? inner.slice(1) : inner)];
  return GIVES_ITEM.test(name) ? inner : undefined;
}

/** The parameter of a method's callback that is given each item. */
export function visitedParameter(name: string): number | undefined {
  if (/^reduce(Right)?$/.test(name)) return 1;
  return VISITS.test(name) ? 0 : undefined;
}

/** What one of the language's own functions returns when it is given the container. */
export function afterGlobal(path: string, layers: Layers): Layers | undefined {
  const [outer, ...inner] = layers;
  const item = itemOf(layers);
  if (/^Object\.(freeze|assign)$/.test(path)) return layers;
  if (path === 'Object.values' && outer?.kind === 'object') return [LIST, ...inner];
  if (path === 'Object.entries' && outer?.kind === 'object') return entriesOf(layers);
  if (!item) return undefined;
  if (path === 'Set' || path === 'Array.from') return [LIST, ...item];
  const [pair, ...value] = item;
  if (pair?.kind !== 'list' || (path !== 'Map' && path !== 'Object.fromEntries')) return undefined;
  return [{ kind: path === 'Map' ? 'map' : 'object', keys: pair.keys }, ...value];
}

function entriesOf([outer, ...inner]: Layers): Layers {
  return [LIST, { kind: 'list', index: 1, keys: outer?.kind === 'list' ? undefined : outer?.keys }, ...inner];
}
