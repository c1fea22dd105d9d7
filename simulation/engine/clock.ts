import TinyQueue from 'tinyqueue';

export interface Timer {
  at: number;
  order: number;
  action: () => void;
}

/** Simulated time. Timers for the same instant fire in the order they were made. */
export class Clock {
  now = 0;
  private timersMade = 0;
  private turnsLeft = 0;
  private readonly timers = new TinyQueue<Timer>([], (a, b) => a.at - b.at || a.order - b.order);

  after(delayMs: number, action: () => void): void {
    this.set({ at: this.now + delayMs, order: this.nextOrder(), action });
  }

  nextOrder(): number {
    return this.timersMade++;
  }

  set(timer: Timer): void {
    this.timers.push(timer);
  }

  /** Counts work within one timer as so many more, to bring the next pause forward. */
  spend(count: number): void {
    this.turnsLeft -= count;
  }

  /** Fires up to `count` timers, and says whether any are left. */
  advance(count: number): boolean {
    for (this.turnsLeft = count; this.turnsLeft > 0; this.turnsLeft--) {
      const timer = this.timers.pop();
      if (!timer) return false;
      this.now = timer.at;
      timer.action();
    }
    return true;
  }
}
