import { onBreakers } from './on-breakers';

export const sharedBreaker = onBreakers(
  ({ dependencies, isShared }, guarded) =>
    isShared && {
      message: `One breaker guards ${guarded}: an outage of one cuts off the rest`,
      related: dependencies.map(({ name, at }) => ({ at, message: `It guards ${name} here` })),
    },
);
