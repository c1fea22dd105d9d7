import type { Rule } from './rule';

export const unsafeFallback: Rule = ({ fallbacks }) =>
  fallbacks.flatMap(({ at, write, reportsSuccess }) => {
    if (!write || !reportsSuccess) return [];
    return {
      at,
      message: `This fallback reports success for a ${write.effect} that ${write.dependency} never confirmed`,
      related: [{ at: write.at, message: `The ${write.effect} is sent here` }],
    };
  });
