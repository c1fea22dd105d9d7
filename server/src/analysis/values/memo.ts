const MAX_DEPTH = 150;
/** Questions about real code take hundreds of steps. Only code whose paths multiply gets near this. */
const MAX_STEPS = 10_000;

/** A question that is being answered, or an answer that rests on one. */
class Provisional<Result> {
  constructor(
    readonly restsOnDepth: number,
    readonly result: Result,
  ) {}
}

export type MemoTable<Key, Result> = Map<Key, Result | Provisional<Result>>;

/**
 * Remembers the results of mutually recursive questions. A result that rests on a question still being
 * answered is kept only until the outermost one is, so that answers do not depend on the order of review.
 */
export class Memo {
  private depth = 0;
  private steps = 0;
  private restsOnDepth = Infinity;
  private forgetters: (() => void)[] = [];

  run<Key, Result>(
    table: MemoTable<Key, Result>,
    key: Key,
    whenCut: { byCycle: Result; byLimit: Result },
    compute: () => Result,
  ): Result {
    const known = table.get(key);
    if (known instanceof Provisional) {
      this.restsOnDepth = Math.min(this.restsOnDepth, known.restsOnDepth);
      return known.result;
    }
    if (known !== undefined) return known;
    if (this.depth >= MAX_DEPTH || ++this.steps > MAX_STEPS) {
      this.restsOnDepth = 1;
      return whenCut.byLimit;
    }

    const outer = this.restsOnDepth;
    const depth = ++this.depth;
    this.restsOnDepth = Infinity;
    table.set(key, new Provisional(depth, whenCut.byCycle));
    const result = compute();
    this.depth--;
    const isFinal = this.restsOnDepth >= depth;
    table.set(key, isFinal ? result : new Provisional(1, result));
    if (!isFinal) this.forgetters.push(() => table.delete(key));
    this.restsOnDepth = Math.min(outer, isFinal ? Infinity : this.restsOnDepth);
    if (depth === 1) this.finish();
    return result;
  }

  private finish(): void {
    this.forgetters.forEach((forget) => forget());
    this.forgetters = [];
    this.steps = 0;
  }
}
