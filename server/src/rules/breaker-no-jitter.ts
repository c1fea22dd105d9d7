import { onBreakers } from './on-breakers';
import { defineRule } from './rule';

export const breakerNoJitter = defineRule({
  id: 'breaker-no-jitter',
  severity: 'hint',
  summary: 'A breaker that stays open for a fixed time',
  check: onBreakers(
    ({ settings }, guarded) =>
      settings.jitter === 0 &&
      `This breaker stays open for a fixed time, so all instances probe ${guarded} in step`,
  ),
});
