import { mistakesIn } from './comment-mistakes';
import { defineRule } from './rule';

export const invalidComment = defineRule({
  id: 'invalid-comment',
  severity: 'warning',
  summary: 'A Seawall comment with an unknown rule, setting or value',
  check: ({ comments }, { ruleIds }) =>
    mistakesIn(comments, ruleIds).map(({ at, message }) => ({ at, message })),
});
