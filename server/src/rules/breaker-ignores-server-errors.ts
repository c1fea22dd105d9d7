import { onBreakers } from './on-breakers';

export const breakerIgnoresServerErrors = onBreakers(
  ({ ignoresServerErrors }, guarded) =>
    ignoresServerErrors &&
    `A 5xx from ${guarded} resolves, so this breaker counts it as a success and stays closed`,
);
