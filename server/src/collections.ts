export function getOrCreate<Key, Item>(map: Map<Key, Item>, key: Key, create: () => Item): Item {
  if (!map.has(key)) map.set(key, create());
  return map.get(key) as Item;
}

export function append<Key, Item>(map: Map<Key, Item[]>, key: Key, item: Item): void {
  const items = map.get(key);
  if (items) items.push(item);
  else map.set(key, [item]);
}

/** Keeps the first item of each key. */
export function uniqueBy<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[] {
  const seen = new Set<unknown>();
  return items.filter((item) => {
    const key = keyOf(item);
    return !seen.has(key) && seen.add(key);
  });
}
