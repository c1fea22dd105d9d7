import { LIMITS } from '../limits';

/** The steps that an answer rests on: its own, and those of the answers that it used. */
export interface Cost {
  steps: number;
  parts: readonly Cost[];
  /** The last question that paid for it. */
  chargedTo: number;
}

/**
 * Counts the steps of one outermost question. A reused answer is charged what it once took, and each step only
 * once, so the count is what the question takes with nothing remembered, whatever was asked before it.
 */
export class Budget {
  private question = 0;
  private spent = 0;

  get isExceeded(): boolean {
    return this.spent > LIMITS.evaluationSteps.value;
  }

  restart(): void {
    this.question++;
    this.spent = 0;
  }

  takeStep(): void {
    this.spent++;
  }

  charge(cost: Cost): void {
    if (cost.chargedTo === this.question) return;
    const pending = [cost];
    for (let each = pending.pop(); each; each = pending.pop()) {
      if (each.chargedTo === this.question) continue;
      each.chargedTo = this.question;
      this.spent += each.steps;
      for (const part of each.parts) pending.push(part);
    }
  }

  /** For steps and parts that have been charged. Most answers take no step, and most others pass on one part's. */
  costOf(steps: number, parts: readonly Cost[] = NO_PARTS): Cost | undefined {
    return steps === 0 && parts.length <= 1 ? parts[0] : { steps, parts, chargedTo: this.question };
  }
}

const NO_PARTS: readonly Cost[] = [];
