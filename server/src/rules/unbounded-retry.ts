import type { Rule } from './rule';
import { listed } from './wording';

export const unboundedRetry: Rule = ({ retries }) =>
  retries
    .filter(({ attempts }) => attempts === 'endless')
    .map(({ at, dependencies }) => ({
      at,
      message: `This retry has no cap: while ${listed(dependencies)} is failing, the request never ends`,
    }));
