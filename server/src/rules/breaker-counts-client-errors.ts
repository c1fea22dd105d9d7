import { onBreakers } from './on-breakers';

export const breakerCountsClientErrors = onBreakers(
  ({ countsClientErrors }, guarded) =>
    countsClientErrors &&
    `This breaker counts 4xx as failures: a few bad requests cut everyone off from ${guarded}`,
);
