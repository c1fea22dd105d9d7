import { onBreakers } from './on-breakers';

export const breakerNoJitter = onBreakers(
  ({ settings }, guarded) =>
    settings.jitter === 0 &&
    `This breaker stays open for a fixed time, so all instances probe ${guarded} in step`,
);
