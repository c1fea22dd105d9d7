import { defineRule } from './rule';
import { listed } from './wording';

export const retryOutsideBreaker = defineRule({
  id: 'retry-outside-breaker',
  severity: 'information',
  summary: 'Retries that go on against an open breaker',
  check: ({ retries }) =>
    retries
      .filter(({ retriedBreaker }) => retriedBreaker)
      .map(({ at, retriedBreaker, dependencies }) => ({
        at,
        message: `This retries against the open breaker for ${listed(dependencies)}, so requests wait instead of failing fast`,
        related: [{ at: retriedBreaker, message: 'The breaker is made here' }],
      })),
});
