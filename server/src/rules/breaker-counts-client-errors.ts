import { onBreakers } from './on-breakers';
import { defineRule } from './rule';

export const breakerCountsClientErrors = defineRule({
  id: 'breaker-counts-client-errors',
  severity: 'warning',
  summary: 'A breaker that 4xx responses open',
  check: onBreakers(
    ({ countsClientErrors }, guarded) =>
      countsClientErrors &&
      `This breaker counts 4xx as failures: a few bad requests cut everyone off from ${guarded}`,
  ),
});
