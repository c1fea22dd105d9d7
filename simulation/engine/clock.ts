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

  /** Fires up to `count` timers, and says whether any are left. */
  advance(count: number): boolean {
    for (let fired = 0; fired < count; fired++) {
      const timer = this.timers.pop();
      if (!timer) return false;
      this.now = timer.at;
      timer.action();
    }
    return true;
  }
}
