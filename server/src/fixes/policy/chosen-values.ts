import type { OutboundCall } from '../../analysis/inventory';
import { planFor } from '../../plan/plan';
import type { Reviewer } from '../../reviewer';
import { protectWithFallback } from '../fallbacks/fallback-fixes';
import { withhold, type Fix } from '../fix';
import { checkValues, type PolicyValues, type Protection } from './policy-values';
import { protectCall } from './protect';

export type ChosenValues = PolicyValues & { fallback?: boolean };

/** Protects a call with values that the user chose. Those of the plan give what the light bulb would write. */
export function protectWith(
  reviewer: Reviewer,
  call: OutboundCall,
  { fallback, ...values }: ChosenValues,
): Omit<Fix, 'title'> {
  const { breaker, bulkhead, retries = 0, timeoutMs } = values;
  const { timeout, attempts } = call;
  const standingMs = timeout.state === 'present' ? timeout.ms : planFor(reviewer, call).timeout?.ms;
  // The page counts a client's own retries among the call's.
  const hasOwnRetries = attempts.count > 1;
  const wanted: Protection = {
    breaker,
    bulkhead,
    retries: hasOwnRetries ? undefined : retries,
    keepsTimeout: timeoutMs === undefined,
    chosen: {
      call,
      timeoutMs: timeoutMs === standingMs ? undefined : timeoutMs,
      attempts: hasOwnRetries && retries + 1 !== attempts.count ? retries + 1 : undefined,
    },
  };
  return {
    chosenFor: call.dependency.name,
    write(draft) {
      checkValues(values);
      if (!breaker && !bulkhead && !retries && !fallback && timeoutMs === undefined)
        withhold('no protection is chosen');
      const reason = fallback
        ? draft.attempt(() => protectWithFallback(draft, reviewer, call, wanted))
        : undefined;
      if (reason !== undefined) draft.note(`The fallback is left out: ${reason}.`);
      if (!fallback || reason !== undefined) protectCall(draft, reviewer, call, wanted);
    },
  };
}
