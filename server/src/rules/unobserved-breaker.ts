import { onBreakers } from './on-breakers';

export const unobservedBreaker = onBreakers(
  ({ observed }, guarded) =>
    observed === false &&
    `Nothing hears this breaker change state: ${guarded} can be cut off and nobody is told`,
);
