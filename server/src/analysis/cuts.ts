import { limitPhrase, stoppedAt, type Limit } from '../limits';
import type { Span } from '../syntax/span';
import type { BlindSpot } from './inventory';
import type { Project } from './project';

/** A result, and a limit that it met. The computation around it meets that limit too. */
export function withLimit<Result>(
  { memo }: Project,
  compute: () => Result,
): { result: Result; limit: Limit | undefined } {
  const { result, cuts } = memo.contain(compute);
  cuts.forEach((limit) => memo.cut(limit));
  return { result, limit: cuts[0] };
}

export function unknownAt(limit: Limit): { state: 'unknown'; reason: string } {
  return { state: 'unknown', reason: stoppedAt(limit) };
}

export function blindSpotAt(at: Span, limit: Limit): BlindSpot {
  return {
    at,
    module: `code past ${limitPhrase(limit)}`,
    reason: stoppedAt(limit),
    sites: [at],
    calls: [],
    limit,
  };
}
