import { defineRule } from './rule';
import { firstWithout } from './unprotected-calls';
import { singularSubject } from './wording';

export const missingBulkhead = defineRule({
  id: 'missing-bulkhead',
  severity: 'information',
  summary: 'A dependency with no cap on concurrent calls that rejects the excess',
  check: (inventory) =>
    firstWithout(
      'bulkhead',
      inventory,
      ({ dependency }) =>
        `No bulkhead: when ${singularSubject(dependency)} is slow, calls to it can take every slot`,
    ),
});
