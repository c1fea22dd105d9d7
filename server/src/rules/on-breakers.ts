import type { Breaker } from '../analysis/inventory';
import type { Check, Report } from './rule';
import { listed } from './wording';

/** Nothing where the breaker is sound. */
type Complaint = string | Pick<Report, 'message' | 'related'> | false | undefined;

/** A check that reports on a breaker's construction. `guarded` names what the breaker stands in front of. */
export function onBreakers(judge: (breaker: Breaker, guarded: string) => Complaint): Check {
  return ({ breakers }) =>
    breakers.flatMap((breaker) => {
      const complaint = judge(breaker, listed(breaker.dependencies));
      if (!complaint) return [];
      const report = typeof complaint === 'string' ? { message: complaint } : complaint;
      return { at: breaker.at, ...report };
    });
}
