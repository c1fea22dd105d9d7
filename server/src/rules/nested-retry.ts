import { defineRule } from './rule';
import { listed } from './wording';

export const nestedRetry = defineRule({
  id: 'nested-retry',
  severity: 'warning',
  summary: "Retry layers that multiply, an SDK's own included",
  check: ({ retries }) =>
    retries.flatMap(({ at, attempts, inner, dependencies }) => {
      if (!inner || attempts === 1) return [];
      const total =
        typeof attempts === 'number' && inner.attempts !== undefined
          ? `${attempts * inner.attempts} times (${attempts} × ${inner.attempts} attempts)`
          : 'many times over';
      return {
        at,
        message: `${inner.name} retries too, so one request can call ${listed(dependencies)} ${total}`,
        related: [{ at: inner.at, message: 'The inner retry is here' }],
      };
    }),
});
