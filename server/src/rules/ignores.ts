import type { IgnoreComment } from '../analysis/comments';
import type { Report } from './rule';
import { isRuleId, type RuleId } from './rule-ids';

export interface RuleReport extends Report {
  rule: RuleId;
}

/** Drops what the ignore comments silence, and adds a report for each that silences nothing. */
export function applyIgnores(reports: RuleReport[], ignores: IgnoreComment[]): RuleReport[] {
  const entries = ignores.flatMap(({ covers, rules }) => rules.map((rule) => ({ ...rule, covers })));
  const silences = ({ name, covers }: (typeof entries)[number], { rule, at }: RuleReport): boolean =>
    name === rule && covers.start < at.end && at.end <= covers.end;
  const unused = entries
    .filter((entry) => isRuleId(entry.name) && entry.name !== 'unused-ignore')
    .filter((entry) => !reports.some((report) => silences(entry, report)))
    .map(({ name, at }): RuleReport => ({
      rule: 'unused-ignore',
      at,
      message: `There is no ${name} finding here to ignore`,
    }));
  return [...reports, ...unused].filter((report) => !entries.some((entry) => silences(entry, report)));
}
