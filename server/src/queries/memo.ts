import type { Read, Tracker } from './reads';

const MAX_DEPTH = 150;
/** Questions about real code take hundreds of steps. Only code whose paths multiply gets near this. */
const MAX_STEPS = 10_000;

interface Answer<Result> {
  result: Result;
  read: Read | undefined;
  /** For a question that is being answered, or an answer that rests on one, how deep that question is. */
  restsOnDepth: number;
}

export type MemoTable<Key, Result> = Map<Key, Answer<Result>>;

export interface WhenCut<Result> {
  byCycle: Result;
  byLimit: Result;
}

const FINAL = 0;

/** Keeps each answer for as long as what it read stays the same. */
export class Memo {
  /** How many answers have been worked out, as against reused. */
  computed = 0;
  private depth = 0;
  private steps = 0;
  private restsOnDepth = Infinity;
  private forgetters: (() => void)[] = [];

  constructor(private readonly tracker: Tracker) {}

  /** For a question that cannot lead back to itself. */
  once<Key, Result>(table: MemoTable<Key, Result>, key: Key, compute: () => Result): Result {
    const known = this.reusable(table, key);
    if (known) return known.result;
    const outer = this.tracker.begin();
    const result = compute();
    table.set(key, { result, read: this.tracker.end(outer), restsOnDepth: FINAL });
    return result;
  }

  /**
   * For mutually recursive questions. A result that rests on a question still being answered is kept only until
   * the outermost one is, so that answers do not depend on the order of review.
   */
  run<Key, Result>(
    table: MemoTable<Key, Result>,
    key: Key,
    whenCut: WhenCut<Result>,
    compute: () => Result,
  ): Result {
    const known = this.reusable(table, key);
    if (known) {
      if (known.restsOnDepth !== FINAL) this.restsOnDepth = Math.min(this.restsOnDepth, known.restsOnDepth);
      return known.result;
    }
    if (this.depth >= MAX_DEPTH || ++this.steps > MAX_STEPS) {
      this.restsOnDepth = 1;
      return whenCut.byLimit;
    }

    const outerRest = this.restsOnDepth;
    const depth = ++this.depth;
    this.restsOnDepth = Infinity;
    const answer: Answer<Result> = { result: whenCut.byCycle, read: undefined, restsOnDepth: depth };
    table.set(key, answer);
    const outer = this.tracker.begin();
    answer.result = compute();
    answer.read = this.tracker.end(outer);
    this.depth--;
    const isFinal = this.restsOnDepth >= depth;
    answer.restsOnDepth = isFinal ? FINAL : 1;
    if (!isFinal) this.forgetters.push(() => table.delete(key));
    this.restsOnDepth = Math.min(outerRest, isFinal ? Infinity : this.restsOnDepth);
    if (depth === 1) this.finish();
    return answer.result;
  }

  private reusable<Key, Result>(table: MemoTable<Key, Result>, key: Key): Answer<Result> | undefined {
    const known = table.get(key);
    if (known && this.tracker.holds(known.read)) {
      this.tracker.record(known.read);
      return known;
    }
    this.computed++;
    return undefined;
  }

  private finish(): void {
    this.forgetters.forEach((forget) => forget());
    this.forgetters = [];
    this.steps = 0;
  }
}
