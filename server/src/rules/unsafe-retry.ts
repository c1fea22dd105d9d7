import { defineRule } from './rule';

export const unsafeRetry = defineRule({
  id: 'unsafe-retry',
  severity: 'warning',
  summary: 'A write with no idempotency key, retried when it may have arrived',
  check: ({ retries }) =>
    retries.flatMap(({ at, attempts, duplicates }) => {
      if (!duplicates || attempts === 1) return [];
      const key = duplicates.hasFreshKey
        ? 'each attempt makes a new idempotency key'
        : 'it has no idempotency key';
      return {
        at,
        message: `This sends a write again after ${duplicates.after}, when ${duplicates.dependency} may have done it already, and ${key}`,
        related: [{ at: duplicates.at, message: 'The write is sent here' }],
      };
    }),
});
