import { defineRule } from './rule';
import { listed } from './wording';

export const unboundedRetry = defineRule({
  id: 'unbounded-retry',
  severity: 'warning',
  summary: 'A retry with no cap',
  check: ({ retries }) =>
    retries
      .filter(({ attempts }) => attempts === 'endless')
      .map(({ at, dependencies }) => ({
        at,
        message: `This retry has no cap: while ${listed(dependencies)} is failing, the request never ends`,
      })),
});
