import { defineRule } from './rule';

export const unsafeFallback = defineRule({
  id: 'unsafe-fallback',
  severity: 'warning',
  summary: 'A write or payment that falls back to a success',
  check: ({ fallbacks }) =>
    fallbacks.flatMap(({ at, write, reportsSuccess }) => {
      if (!write || !reportsSuccess) return [];
      return {
        at,
        message: `This fallback reports success for a ${write.effect} that ${write.dependency} never confirmed`,
        related: [{ at: write.at, message: `The ${write.effect} is sent here` }],
      };
    }),
});
