import { isDeepStrictEqual } from 'node:util';
import type { OutboundCall } from '../../analysis/inventory';
import { isTooWideFor } from '../../plan/bulkhead';
import { planFor } from '../../plan/plan';
import type { Reviewer } from '../../reviewer';
import { protectWithFallback } from '../fallbacks/fallback-fixes';
import { withhold, type Fix } from '../fix';
import { libraryCallOf, siteOf } from '../site';
import { type Chosen, setChosenTimeout } from '../timeouts/chosen-timeout';
import { setTimeoutOf } from '../timeouts/set-timeout';
import { whyNoBulkhead } from './dependency-policy';
import { policyRunning } from './extend-policy';
import { checkValues, type PolicyValues, type Protection } from './policy-values';
import { protectCall } from './protect';

export type ChosenValues = PolicyValues & { fallback?: boolean };

/**
 * Protects a call with values that the user chose, and leaves alone those that are `written` already.
 * The plan's values give what the light bulb would write.
 */
export function protectWith(
  reviewer: Reviewer,
  call: OutboundCall,
  { fallback, ...values }: ChosenValues,
  written: ChosenValues = {},
): Omit<Fix, 'title'> {
  const isNew = (name: keyof PolicyValues): boolean => !isDeepStrictEqual(values[name], written[name]);
  const { retries = 0, timeoutMs } = values;
  const { timeout, attempts } = call;
  const standingMs = timeout.state === 'present' ? timeout.ms : planFor(reviewer, call).timeout?.ms;
  // The page counts a client's own retries among the call's.
  const hasOwnRetries = attempts.count > 1;
  const chosen: Chosen = {
    call,
    timeoutMs: isNew('timeoutMs') && timeoutMs !== standingMs ? timeoutMs : undefined,
    attempts: hasOwnRetries && isNew('retries') && retries + 1 !== attempts.count ? retries + 1 : undefined,
  };
  const wanted: Protection = {
    breaker: isNew('breaker') ? values.breaker : undefined,
    bulkhead: isNew('bulkhead') ? values.bulkhead : undefined,
    retries: hasOwnRetries || !isNew('retries') ? undefined : retries,
    keepsTimeout: timeoutMs === undefined,
    chosen,
  };
  const addsFallback = fallback && !written.fallback;
  const needsPolicy = wanted.breaker || wanted.bulkhead || wanted.retries;
  return {
    chosenFor: call.dependency.name,
    write(draft) {
      checkValues({ ...wanted, timeoutMs });
      if (!needsPolicy && !addsFallback && timeoutMs === undefined && chosen.attempts === undefined)
        withhold('no protection is chosen');
      const library = libraryCallOf(reviewer, call);
      if (wanted.bulkhead?.limit && isTooWideFor(library, wanted.bulkhead.limit))
        withhold(whyNoBulkhead(wanted.bulkhead.limit));
      if (addsFallback) protectWithFallback(draft, reviewer, call, wanted);
      else if (needsPolicy || policyRunning(draft, siteOf(draft, library)))
        protectCall(draft, reviewer, call, wanted);
      else if (chosen.timeoutMs === undefined && chosen.attempts === undefined)
        setTimeoutOf(draft, reviewer, call);
      else setChosenTimeout(draft, reviewer, chosen, undefined);
    },
  };
}
