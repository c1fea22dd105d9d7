export type Random = () => number;

/** A stream for each purpose, so that changing a protection leaves the arrivals as they were. */
export class RandomStreams {
  readonly faults: Random;
  readonly jitter: Random;

  constructor(private readonly seed: number) {
    this.faults = this.stream(3);
    this.jitter = this.stream(4);
  }

  arrivals(trafficIndex: number): Random {
    return this.stream(trafficIndex < 2 ? trafficIndex + 1 : trafficIndex + 3);
  }

  latencies(routeIndex: number): Random {
    return this.stream(0x4000_0000 + routeIndex * 1_000_003);
  }

  /** The generator and numbering are those of the measured runs, whose arrivals a seed thus reproduces. */
  private stream(index: number): Random {
    return mulberry32(this.seed * 1000 + index);
  }
}

export function withJitter(ms: number, jitter: number, random: Random): number {
  return jitter === 0 ? ms : ms * (1 + jitter * (2 * random() - 1));
}

function mulberry32(seed: number): Random {
  let state = seed | 0;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}
