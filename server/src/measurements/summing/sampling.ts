const MOST_KEPT = 2000;
/** The chance, at most, of taking unsampled traces for sampled ones. */
const DOUBT = 1e-6;
/** Above it, the estimate says nothing: other samplers leave no mark. */
const NEARLY_ALL = 0.95;
const TRACE_ID = /^[\da-f]{25,32}$/i;

/**
 * Node's ratio sampler writes no rate. It keeps a trace where the XOR of the id's four words, as a share of 2³², is
 * below the ratio, so those of the kept traces spread evenly from 0 to the ratio.
 */
export class SamplingSigns {
  readonly shares = new Set<number>();

  add(trace: string): void {
    if (this.shares.size >= MOST_KEPT || !TRACE_ID.test(trace)) return;
    const id = trace.padStart(32, '0');
    let folded = 0;
    for (let at = 0; at < 32; at += 8) folded ^= parseInt(id.slice(at, at + 8), 16);
    // Ids that a script counted up would look like heavy sampling.
    if (new Set(id).size > 8) this.shares.add((folded >>> 0) / 2 ** 32);
  }
}

/** 1 where the ids rule this sampler out, and nothing where they are too few to tell. */
export function estimatedRate(signs: readonly SamplingSigns[]): number | undefined {
  const shares = [...new Set(signs.flatMap((each) => [...each.shares]))];
  const largest = shares.reduce((most, share) => Math.max(most, share), 0);
  if (largest > NEARLY_ALL) return 1;
  const mean = shares.reduce((sum, share) => sum + share, 0) / shares.length;
  const isEven = Math.abs(mean / largest - 0.5) < 0.05 + 1 / Math.sqrt(shares.length);
  if (shares.length < 10 || largest ** shares.length > DOUBT || !isEven) return undefined;
  // People choose round ratios, so it is the roundest that the ids make likely.
  const roundedUp = (digits: number): number => {
    const step = 10 ** (Math.floor(Math.log10(largest)) - digits + 1);
    return Number((Math.ceil(largest / step) * step).toPrecision(digits));
  };
  return (largest / roundedUp(1)) ** shares.length > 0.01 ? roundedUp(1) : roundedUp(2);
}
