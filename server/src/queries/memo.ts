import type { Limit } from '../limits';
import { Budget, type Cost } from './budget';
import type { Read, Tracker } from './reads';

/** The limits that were met on the way to an answer, in alphabetical order. */
export type Cuts = readonly Limit[];

interface Answer<Result> {
  result: Result;
  read: Read | undefined;
  cuts: Cuts;
  cost: Cost | undefined;
  /** The number of the earliest question that is still open and that this rests on. Infinite once there is none. */
  restsOn: number;
}

export type MemoTable<Key, Result> = Map<Key, Answer<Result>>;

export interface WhenCut<Result> {
  byCycle: Result;
  byLimit: Result;
}

interface Question {
  number: number;
  table: MemoTable<unknown, unknown>;
  key: unknown;
  compute: () => unknown;
  isStep: boolean;
  answer: Answer<unknown>;
  parts: Cost[] | undefined;
}

const NO_CUTS: Cuts = [];
/** So many questions fit on the call stack at once. Deeper ones are answered too, after it has been unwound. */
const QUESTIONS_ON_STACK = 120;
const STACK_IS_FULL = new Error('The stack is full.');
const OVER_BUDGET = new Error('The question is over its budget.');

/** Keeps each answer, with the limits that it met, for as long as what it read stays the same. */
export class Memo {
  /** How many answers have been worked out, as against reused. */
  computed = 0;
  private cuts = NO_CUTS;
  private readonly budget = new Budget();
  /** The recursive questions that are being answered, outermost first. */
  private readonly open: Question[] = [];
  /** Those whose answers rest on an open one, in the order in which they ended. */
  private readonly provisional: Question[] = [];
  private stackEndsAt = 0;

  constructor(private readonly tracker: Tracker) {}

  /** Marks the answers that are being worked out, and all that will use them, as cut short. */
  cut(limit: Limit): void {
    this.cuts = joined(this.cuts, [limit]);
  }

  /** Tells which limits a computation met. They reach the computation around it only through `cut`. */
  contain<Result>(compute: () => Result): { result: Result; cuts: Cuts } {
    const outer = this.cuts;
    this.cuts = NO_CUTS;
    try {
      return { result: compute(), cuts: this.cuts };
    } finally {
      this.cuts = outer;
    }
  }

  has<Key>(table: MemoTable<Key, unknown>, key: Key): boolean {
    const known = table.get(key);
    return known !== undefined && this.tracker.holds(known.read);
  }

  /** For a question that cannot lead back to itself, nor to a recursive one that is open. */
  once<Key, Result>(table: MemoTable<Key, Result>, key: Key, compute: () => Result): Result {
    const known = this.reusable(table, key);
    if (known) return known.result;
    const answer = blank(undefined as Result, Infinity);
    this.fill(answer, compute);
    table.set(key, answer);
    return answer.result;
  }

  /**
   * For mutually recursive questions. A step is one that counts against the budget of the outermost question, as
   * there can be more of its kind than there is code. Only the outermost is ever answered `byLimit`.
   */
  run<Key, Result>(
    table: MemoTable<Key, Result>,
    key: Key,
    whenCut: WhenCut<Result>,
    compute: () => Result,
    isStep = false,
  ): Result {
    const asker = this.open.at(-1);
    let answer = this.reusable(table, key);
    if (!answer) {
      const number = this.computed;
      table.set(key, (answer = blank(whenCut.byCycle, number)));
      const question = { number, table, key, compute, isStep, answer, parts: undefined };
      if (asker) this.answerInner(question);
      else this.answerOutermost(question, whenCut.byLimit);
    }
    if (asker) this.use(answer, asker);
    return answer.result;
  }

  private reusable<Key, Result>(table: MemoTable<Key, Result>, key: Key): Answer<Result> | undefined {
    const known = table.get(key);
    if (known && this.tracker.holds(known.read)) {
      this.tracker.record(known.read);
      this.cuts = joined(this.cuts, known.cuts);
      return known;
    }
    this.computed++;
    return undefined;
  }

  private fill<Result>(answer: Answer<Result>, compute: () => Result): void {
    const outerCuts = this.cuts;
    const outerReads = this.tracker.begin();
    this.cuts = NO_CUTS;
    try {
      answer.result = compute();
      answer.cuts = this.cuts;
    } finally {
      answer.read = this.tracker.end(outerReads);
      this.cuts = joined(outerCuts, answer.cuts);
    }
  }

  private use({ restsOn, cost }: Answer<unknown>, asker: Question): void {
    asker.answer.restsOn = Math.min(asker.answer.restsOn, restsOn);
    if (!cost || asker.parts?.at(-1) === cost) return;
    (asker.parts ??= []).push(cost);
    this.budget.charge(cost);
    if (this.budget.isExceeded) throw OVER_BUDGET;
  }

  private push(question: Question): void {
    this.open.push(question);
    if (question.isStep) this.budget.takeStep();
  }

  private answerInner(question: Question): void {
    this.push(question);
    if (this.budget.isExceeded) throw OVER_BUDGET;
    if (this.open.length > this.stackEndsAt) throw STACK_IS_FULL;
    this.answerLast(question);
  }

  /** Where the stack fills, the open questions are started again one by one, innermost first. */
  private answerOutermost(question: Question, byLimit: unknown): void {
    const { answer } = question;
    const outerCuts = this.cuts;
    const outerReads = this.tracker.begin();
    this.budget.restart();
    this.push(question);
    try {
      for (let last = this.open.at(-1); last; last = this.open.at(-1)) {
        this.stackEndsAt = this.open.length + QUESTIONS_ON_STACK;
        try {
          this.answerLast(last);
        } catch (error) {
          if (error !== STACK_IS_FULL) throw error;
        }
      }
    } catch (error) {
      for (const { table, key } of [...this.open.splice(0), ...this.provisional.splice(0)]) table.delete(key);
      if (error !== OVER_BUDGET) throw error;
      answer.result = byLimit;
      answer.cuts = ['evaluationSteps'];
      answer.cost = this.budget.costOf(Infinity);
      answer.restsOn = Infinity;
      question.table.set(question.key, answer);
    } finally {
      answer.read = this.tracker.end(outerReads);
      this.cuts = joined(outerCuts, answer.cuts);
    }
  }

  /** An answer inside a cycle lacks what comes round it, so it is kept only until the cycle's first one ends. */
  private answerLast(question: Question): void {
    const { answer, number } = question;
    question.parts = undefined;
    this.fill(answer, question.compute);
    answer.cost = this.budget.costOf(Number(question.isStep), question.parts);
    this.open.pop();
    if (answer.restsOn < number) {
      this.provisional.push(question);
      return;
    }
    answer.restsOn = Infinity;
    for (let last = this.provisional.at(-1); last && last.number > number; last = this.provisional.at(-1)) {
      last.table.delete(last.key);
      this.provisional.pop();
    }
  }
}

function blank<Result>(result: Result, restsOn: number): Answer<Result> {
  return { result, read: undefined, cuts: NO_CUTS, cost: undefined, restsOn };
}

function joined(first: Cuts, second: Cuts): Cuts {
  if (second.length === 0 || first === second) return first;
  return first.length === 0 ? second : [...new Set([...first, ...second])].sort();
}
