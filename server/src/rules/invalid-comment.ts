import { closest } from 'fastest-levenshtein';
import type { Rule } from './rule';
import { isRuleId, RULE_IDS } from './rule-ids';

export const invalidComment: Rule = ({ comments }) => [
  ...comments.problems,
  ...comments.ignores
    .flatMap(({ rules }) => rules.filter(({ name }) => !isRuleId(name)))
    .map(({ name, at }) => ({
      at,
      message: `"${name}" is not a rule. Did you mean ${closest(name, RULE_IDS)}? A reason goes after " -- ".`,
    })),
];
