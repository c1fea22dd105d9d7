import type { Rule } from './rule';
import { firstWithout } from './unprotected-calls';
import { subject } from './wording';

export const missingBulkhead: Rule = (inventory) =>
  firstWithout(
    'bulkhead',
    inventory,
    ({ dependency }) => `No bulkhead: when ${subject(dependency)} is slow, calls to it can take every slot`,
  );
