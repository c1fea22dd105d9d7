import type { Call } from '../../../simulation/scenario';
import type { Cascade } from '../../../simulation/study/cascade';
import { protectionsOf } from '../../../simulation/study/protect';
import type { OutboundCall } from '../analysis/inventory';
import { planFor } from '../plan/plan';
import type { Reviewer } from '../reviewer';
import { duration } from '../rules/wording';

type Suggestion = Pick<Cascade, 'suggested' | 'timeoutSpansRetries' | 'notes'>;

/** What the call has, and the plan's values for what it lacks: just what its fix would write. */
export function suggestionFor(
  reviewer: Reviewer,
  call: OutboundCall,
  modelled: Call | undefined,
  slots: number | undefined,
): Suggestion {
  const written = protectionsOf(modelled);
  const { timeout, breaker, bulkhead } = planFor(reviewer, call);
  const { limit, isBypassed } = bulkhead;
  const timeoutMs = timeout?.ms ?? written.timeoutMs;
  const suggested = {
    ...written,
    timeoutMs,
    breaker: written.breaker ?? breaker,
    bulkhead: written.bulkhead ?? (isBypassed ? undefined : { limit }),
  };
  const cap = suggested.bulkhead?.limit ?? Infinity;
  const isLoose = slots !== undefined && cap >= slots && !isBypassed && timeoutMs !== undefined;
  const notes = [
    isBypassed && !written.bulkhead
      ? 'The call is inside a fan-out, where a bulkhead would reject healthy calls, so its fix gives it none.'
      : [],
    isLoose && call.dependency.p99Ms === undefined
      ? `A bulkhead of ${cap} does not save ${slots} slots, so these protections help only once a call takes over ${duration(timeoutMs)}. Save the real p99 and slots, and the fix writes tighter ones.`
      : [],
  ].flat();
  const perAttempt = timeout?.perAttempt ?? (call.timeout.state !== 'present' || call.timeout.perAttempt);
  return { suggested, timeoutSpansRetries: (!perAttempt && call.attempts.count > 1) || undefined, notes };
}
