import { defineRule } from './rule';
import { firstWithout } from './unprotected-calls';
import { singularSubject } from './wording';

export const missingBreaker = defineRule({
  id: 'missing-breaker',
  severity: 'information',
  summary: 'A dependency with no circuit breaker in front of it',
  check: (inventory) =>
    firstWithout(
      'breaker',
      inventory,
      ({ dependency }) =>
        `No circuit breaker: while ${singularSubject(dependency)} is failing, every request still waits for it`,
    ),
});
