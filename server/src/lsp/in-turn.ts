import { setImmediate as nextTurn } from 'node:timers/promises';

const TURN_MS = 10;

/** Works through a list without holding up other messages. False if it stopped because the work went stale. */
export async function inTurn<Item>(
  items: readonly Item[],
  isStale: () => boolean,
  work: (item: Item, index: number) => void,
): Promise<boolean> {
  let turnEnds = performance.now() + TURN_MS;
  for (const [index, item] of items.entries()) {
    if (performance.now() > turnEnds) {
      // The connection reads a message in one turn and handles it in a later one.
      for (let turn = 0; turn < 4; turn++) await nextTurn();
      turnEnds = performance.now() + TURN_MS;
    }
    if (isStale()) return false;
    work(item, index);
  }
  return true;
}
