import type { Call } from '../../../simulation/scenario';
import { type Cascade, type SlotKind, slotNoun } from '../../../simulation/study/cascade';
import { plural } from '../../../simulation/study/format';
import { protectionsOf } from '../../../simulation/study/protect';
import type { OutboundCall } from '../analysis/inventory';
import { measuredDependency } from '../measurements/measured';
import { planFor } from '../plan/plan';
import type { Reviewer } from '../reviewer';
import { duration } from '../rules/wording';

type Suggestion = Pick<Cascade, 'suggested' | 'timeoutSpansRetries' | 'notes'>;

/** The slots that a slow call would fill. */
export interface AtStake {
  count: number;
  slotsAre?: SlotKind;
}

/** What the call has, and the plan's values for what it lacks: just what its fix would write. */
export function suggestionFor(
  reviewer: Reviewer,
  call: OutboundCall,
  modelled: Call | undefined,
  slots: AtStake | undefined,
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
  const isLoose = slots !== undefined && cap >= slots.count && !isBypassed && timeoutMs !== undefined;
  const isGuessed = timeout !== undefined && !measuredDependency(reviewer.workspace, call);
  const advice = isGuessed ? ' Save the real p99, and the fix writes a tighter timeout.' : '';
  const notes = [
    isBypassed && !written.bulkhead
      ? 'The call is inside a fan-out, where a bulkhead would reject healthy calls, so its fix gives it none.'
      : [],
    isLoose && call.dependency.p99Ms === undefined
      ? `A bulkhead of ${cap} does not save ${plural(slots.count, slotNoun(slots.slotsAre))}, so these protections help only once a call takes over ${duration(timeoutMs)}. A smaller one helps at once, but rejects a burst that would have queued.${advice}`
      : [],
  ].flat();
  const perAttempt = timeout?.perAttempt ?? (call.timeout.state !== 'present' || call.timeout.perAttempt);
  return { suggested, timeoutSpansRetries: (!perAttempt && call.attempts.count > 1) || undefined, notes };
}
