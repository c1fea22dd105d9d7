import { closest } from 'fastest-levenshtein';
import { defineRule } from './rule';

export const invalidComment = defineRule({
  id: 'invalid-comment',
  severity: 'warning',
  summary: 'A Seawall comment with an unknown rule, setting or value',
  check: ({ comments }, { ruleIds }) => [
    ...comments.problems,
    ...comments.ignores
      .flatMap(({ rules }) => rules.filter(({ name }) => !ruleIds.includes(name)))
      .map(({ name, at }) => ({
        at,
        message: `"${name}" is not a rule. Did you mean ${closest(name, ruleIds)}? A reason goes after " -- ".`,
      })),
  ],
});
