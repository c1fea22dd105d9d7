import { onBreakers } from './on-breakers';
import { defineRule } from './rule';

export const sharedBreaker = defineRule({
  id: 'shared-breaker',
  severity: 'warning',
  summary: 'One breaker in front of several dependencies',
  check: onBreakers(
    ({ dependencies, isShared }, guarded) =>
      isShared && {
        message: `One breaker guards ${guarded}: an outage of one cuts off the rest`,
        related: dependencies.map(({ name, at }) => ({ at, message: `It guards ${name} here` })),
      },
  ),
});
