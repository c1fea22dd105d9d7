import type { Rule } from './rule';
import { firstWithout } from './unprotected-calls';
import { subject } from './wording';

export const missingBreaker: Rule = (inventory) =>
  firstWithout(
    'breaker',
    inventory,
    ({ dependency }) =>
      `No circuit breaker: while ${subject(dependency)} is failing, every request still waits for it`,
  );
