import { build, type Histogram } from 'hdr-histogram-js';

/** A count, its worth before sampling, and the spread of some of the durations, to three digits. */
export class Tally {
  count = 0;
  private unsampled = 0;
  private readonly microseconds: Histogram = build({
    bitBucketSize: 'packed',
    numberOfSignificantValueDigits: 3,
  });

  add(sampleRate: number, ms: number | undefined): void {
    this.count++;
    this.unsampled += 1 / sampleRate;
    if (ms !== undefined) this.microseconds.recordValue(Math.round(ms * 1000));
  }

  get timed(): number {
    return this.microseconds.totalCount;
  }

  perSecond(seconds: number | undefined): number | undefined {
    return seconds === undefined ? undefined : Number((this.unsampled / seconds).toPrecision(4));
  }

  latency(): { p50Ms: number; p99Ms: number } | undefined {
    const at = (percent: number): number =>
      Number((this.microseconds.getValueAtPercentile(percent) / 1000).toPrecision(3));
    return this.timed > 0 ? { p50Ms: at(50), p99Ms: at(99) } : undefined;
  }
}
