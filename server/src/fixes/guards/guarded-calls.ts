import type { Breaker, OutboundCall } from '../../analysis/inventory';
import { callsReportedAt } from '../../plan/call-index';
import type { Reviewer } from '../../reviewer';

/** A call to each dependency inside a breaker, retry or fan-out. */
export function guardedCalls(
  reviewer: Reviewer,
  { dependencies }: Pick<Breaker, 'dependencies'>,
): OutboundCall[] {
  return dependencies.flatMap(({ at }) => callsReportedAt(reviewer.review(at.file).inventory, at)[0] ?? []);
}
