import type { BreakerSettings } from '../scenario';
import type { Clock } from './clock';

/** The recent calls that a breaker judges by: the last so many, or those of the last so long. */
export class FailureWindow {
  private entries: { at: number; calls: number; failures: number }[] = [];
  private oldest = 0;
  private calls = 0;
  private failures = 0;

  constructor(
    private readonly clock: Clock,
    private readonly settings: BreakerSettings,
  ) {}

  get isTripped(): boolean {
    const { minimumCalls, threshold } = this.settings;
    return this.failures > 0 && this.calls >= minimumCalls && this.failures / this.calls >= threshold;
  }

  started(): void {
    if (this.settings.countsUnfinished) this.add(1, 0);
  }

  finished(failed: boolean): void {
    this.add(this.settings.countsUnfinished ? 0 : 1, failed ? 1 : 0);
  }

  private add(calls: number, failures: number): void {
    const { now } = this.clock;
    const { window, windowMs } = this.settings;
    this.entries.push({ at: now, calls, failures });
    this.calls += calls;
    this.failures += failures;
    for (let entry = this.entries[this.oldest]; entry; entry = this.entries[++this.oldest]) {
      if (windowMs === undefined ? this.calls <= window : entry.at > now - windowMs) break;
      this.calls -= entry.calls;
      this.failures -= entry.failures;
    }
    if (this.oldest > 64 && this.oldest * 2 > this.entries.length) {
      this.entries = this.entries.slice(this.oldest);
      this.oldest = 0;
    }
  }
}
