import { onBreakers } from './on-breakers';
import { defineRule } from './rule';

export const breakerIgnoresServerErrors = defineRule({
  id: 'breaker-ignores-server-errors',
  severity: 'warning',
  summary: 'A breaker that counts a resolved 5xx as a success',
  check: onBreakers(
    ({ ignoresServerErrors }, guarded) =>
      ignoresServerErrors &&
      `A 5xx from ${guarded} resolves, so this breaker counts it as a success and stays closed`,
  ),
});
