import type { Breaker, OutboundCall } from '../../analysis/inventory';
import { sameSpan } from '../../analysis/same-span';
import type { Reviewer } from '../../reviewer';

/** A call to each dependency inside a breaker, retry or fan-out. */
export function guardedCalls(
  reviewer: Reviewer,
  { dependencies }: Pick<Breaker, 'dependencies'>,
): OutboundCall[] {
  return dependencies.flatMap(
    ({ at }) => reviewer.review(at.file).inventory?.calls.find((each) => sameSpan(each.at, at)) ?? [],
  );
}
