import type { Rule } from './rule';
import { listed } from './wording';

export const retryOutsideBreaker: Rule = ({ retries }) =>
  retries
    .filter(({ retriedBreaker }) => retriedBreaker)
    .map(({ at, retriedBreaker, dependencies }) => ({
      at,
      message: `This retries against the open breaker for ${listed(dependencies)}, so requests wait instead of failing fast`,
      related: [{ at: retriedBreaker, message: 'The breaker is made here' }],
    }));
