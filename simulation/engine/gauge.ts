import type { Clock } from './clock';

/** A level that moves in steps, kept as its time-weighted mean in each second. */
export class Gauge {
  private readonly areas: number[];
  private level = 0;
  private since = 0;

  constructor(
    private readonly clock: Clock,
    private readonly durationMs: number,
  ) {
    this.areas = new Array<number>(Math.ceil(durationMs / 1000)).fill(0);
  }

  add(change: number): void {
    this.accrue(Math.min(this.clock.now, this.durationMs));
    this.level += change;
  }

  means(): number[] {
    this.accrue(this.durationMs);
    return this.areas.map((area, second) => area / Math.min(1000, this.durationMs - second * 1000));
  }

  private accrue(until: number): void {
    while (this.since < until) {
      const second = Math.floor(this.since / 1000);
      const end = Math.min(until, (second + 1) * 1000);
      this.areas[second] = (this.areas[second] ?? 0) + this.level * (end - this.since);
      this.since = end;
    }
  }
}
