import type { Breaker } from '../analysis/inventory';
import type { Report, Rule } from './rule';
import { listed } from './wording';

type Verdict = string | Pick<Report, 'message' | 'related'> | false | undefined;

/** A rule that reports on a breaker's construction. `guarded` names what the breaker stands in front of. */
export function onBreakers(judge: (breaker: Breaker, guarded: string) => Verdict): Rule {
  return ({ breakers }) =>
    breakers.flatMap((breaker) => {
      const verdict = judge(breaker, listed(breaker.dependencies));
      if (!verdict) return [];
      const report = typeof verdict === 'string' ? { message: verdict } : verdict;
      return { at: breaker.at, ...report };
    });
}
