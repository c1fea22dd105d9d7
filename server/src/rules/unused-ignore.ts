import { ignoredRulesIn, silences } from './ignores';
import { defineRule } from './rule';

const id = 'unused-ignore';

export const unusedIgnore = defineRule({
  id,
  severity: 'information',
  summary: 'An ignore comment that silences nothing',
  runsLast: true,
  check: ({ comments }, { ruleIds, reports }) =>
    ignoredRulesIn(comments)
      .filter(({ name }) => ruleIds.includes(name) && name !== id)
      .filter((ignored) => !reports.some((report) => silences(ignored, report)))
      .map(({ name, at }) => ({ at, message: `There is no ${name} finding here to ignore` })),
});
