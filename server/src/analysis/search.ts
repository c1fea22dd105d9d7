import { getOrCreate } from '../collections';
import { LIMITS } from '../limits';
import type { MemoTable } from '../queries/memo';
import type { Project } from './project';

/** The starts and all that they lead to, depth first and each once. It needs no stack, so any depth will do. */
export function* reachableFrom<Item>(
  starts: readonly Item[],
  next: (item: Item) => readonly Item[],
  keyOf: (item: Item) => unknown = (item) => item,
): Generator<Item> {
  const seen = new Set<unknown>();
  const pending = starts.toReversed();
  while (pending.length > 0) {
    const item = pending.pop() as Item;
    const key = keyOf(item);
    if (seen.has(key)) continue;
    seen.add(key);
    yield item;
    for (const each of next(item).toReversed()) pending.push(each);
  }
}

/**
 * A recursive function for one search. It works each key out once, so that diamonds cost no more than chains.
 * `whenCut` answers for a key that leads back to itself, or that lies past the limit on nesting.
 */
export function recursion<Key, Result>(
  project: Project,
  whenCut: (key: Key) => Result,
  compute: (key: Key, recurse: (key: Key) => Result) => Result,
): (key: Key) => Result {
  const results = new Map<Key, Result>();
  const open = new Set<Key>();
  const recurse = (key: Key): Result => {
    if (results.has(key)) return results.get(key) as Result;
    if (open.has(key)) return whenCut(key);
    if (open.size >= LIMITS.nesting.value) {
      project.memo.cut('nesting');
      return whenCut(key);
    }
    open.add(key);
    const result = compute(key, recurse);
    open.delete(key);
    results.set(key, result);
    return result;
  };
  return recurse;
}

interface Graph<Node, Item> {
  itemsOf: (project: Project, node: Node) => readonly Item[];
  next: (project: Project, node: Node) => readonly Node[];
  /** Orders the nodes of a cycle, so that their items do not depend on which was asked about first. */
  compare: (first: Node, second: Node) => number;
}

/** A query for the items of a node and of all that it leads to. Each node is passed once for all questions. */
export function gatheringQuery<Node, Item>(
  graph: Graph<Node, Item>,
): (project: Project, node: Node) => readonly Item[] {
  return (project, start) => {
    const { memo, tables } = project;
    const table = getOrCreate(tables, graph, () => new Map()) as MemoTable<Node, readonly Item[]>;
    const answerFor = (node: Node, compute = (): readonly Item[] => []): readonly Item[] =>
      memo.once(table, node, compute);
    if (memo.has(table, start)) return answerFor(start);

    const unanswered = (node: Node): Node[] =>
      graph.next(project, node).filter((each) => !memo.has(table, each));
    for (const component of componentsFrom(start, unanswered)) {
      const members = new Set(component.sort(graph.compare));
      const gather = (): readonly Item[] => {
        const beyond = component
          .flatMap((node) => graph.next(project, node))
          .filter((to) => !members.has(to));
        const lists = [
          ...component.map((node) => graph.itemsOf(project, node)),
          ...beyond.map((node) => answerFor(node)),
        ].filter((list) => list.length > 0);
        return lists.length > 1 ? [...new Set(lists.flat())] : (lists[0] ?? []);
      };
      const [first = start] = component;
      for (const node of component) answerFor(node, node === first ? gather : () => answerFor(first));
    }
    return answerFor(start);
  };
}

/** The strongly connected components, each after all that it leads to. Tarjan's algorithm, without recursion. */
function componentsFrom<Node>(start: Node, next: (node: Node) => Node[]): Node[][] {
  const components: Node[][] = [];
  const unplaced: Node[] = [];
  /** A node's index in `unplaced`, and infinite once it is in a component. */
  const indexes = new Map<Node, number>();
  const visit = (node: Node): { index: number; lowest: number; rest: Node[] } => {
    const index = unplaced.push(node) - 1;
    indexes.set(node, index);
    return { index, lowest: index, rest: next(node) };
  };
  const path = [visit(start)];
  for (let last = path.at(-1); last; last = path.at(-1)) {
    const node = last.rest.pop();
    if (node !== undefined) {
      const index = indexes.get(node);
      if (index === undefined) path.push(visit(node));
      else last.lowest = Math.min(last.lowest, index);
      continue;
    }
    path.pop();
    const parent = path.at(-1);
    if (parent) parent.lowest = Math.min(parent.lowest, last.lowest);
    if (last.lowest < last.index) continue;
    const component = unplaced.splice(last.index);
    component.forEach((each) => indexes.set(each, Infinity));
    components.push(component);
  }
  return components;
}
