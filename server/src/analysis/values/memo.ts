const MAX_DEPTH = 250;
/** Questions about real code take hundreds of steps. Only code whose paths multiply gets near this. */
const MAX_STEPS = 20_000;

class Pending {
  constructor(readonly depth: number) {}
}

export type MemoTable<Key, Result> = Map<Key, Result | Pending>;

/**
 * Remembers the results of mutually recursive questions. A result that rests on a question still being
 * answered is not kept, so that answers do not depend on the order in which files are reviewed.
 */
export class Memo {
  private depth = 0;
  private steps = 0;
  private restsOnDepth = Infinity;

  run<Key, Result>(
    table: MemoTable<Key, Result>,
    key: Key,
    whenCut: { byCycle: Result; byLimit: Result },
    compute: () => Result,
  ): Result {
    const known = table.get(key);
    if (known instanceof Pending) {
      this.restsOnDepth = Math.min(this.restsOnDepth, known.depth);
      return whenCut.byCycle;
    }
    if (known !== undefined) return known;
    if (this.depth === 0) this.steps = 0;
    if (this.depth >= MAX_DEPTH || ++this.steps > MAX_STEPS) {
      this.restsOnDepth = 1;
      return whenCut.byLimit;
    }

    const outer = this.restsOnDepth;
    const depth = ++this.depth;
    this.restsOnDepth = Infinity;
    table.set(key, new Pending(depth));
    const result = compute();
    this.depth--;
    if (this.restsOnDepth < depth) table.delete(key);
    else table.set(key, result);
    this.restsOnDepth = Math.min(outer, this.restsOnDepth < depth ? this.restsOnDepth : Infinity);
    return result;
  }
}
