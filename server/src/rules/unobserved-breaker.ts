import { onBreakers } from './on-breakers';
import { defineRule } from './rule';

export const unobservedBreaker = defineRule({
  id: 'unobserved-breaker',
  severity: 'information',
  summary: 'A breaker whose changes of state nothing hears',
  check: onBreakers(
    ({ observed }, guarded) =>
      observed === false &&
      `Nothing hears this breaker change state: ${guarded} can be cut off and nobody is told`,
  ),
});
