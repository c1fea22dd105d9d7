import type { FileInventory } from '../analysis/inventory';
import type { Severity } from '../severity';
import type { Config } from '../workspace/config/schema';
import { RULE_IDS, RULES, type RuleId } from './all-rules';
import type { Finding, RelatedPlace } from './finding';
import { ignoredRulesIn, silences } from './ignores';
import type { Report, Rule, RuleReport } from './rule';

type RatedReport = Report & { rule: RuleId; severity: Severity | 'off' };

const FIRST = RULES.filter(({ runsLast }) => !runsLast);
const LAST = RULES.filter(({ runsLast }) => runsLast);

/** Rules that are off still run, so that switching one off does not make its ignore comments look unused. */
export function applyRules(inventory: FileInventory, config: Config): Finding[] {
  const run = (rules: Rule<RuleId>[], reports: RuleReport[]): RatedReport[] =>
    rules.flatMap(({ id, severity, check }) =>
      check(inventory, { ruleIds: RULE_IDS, reports }).map((report) => ({
        ...report,
        rule: id,
        severity: config.rules[id] ?? severity,
      })),
    );
  const reports = run(FIRST, []);
  const ignored = ignoredRulesIn(inventory.comments);
  return [...reports, ...run(LAST, reports)]
    .filter((report) => !ignored.some((each) => silences(each, report)))
    .flatMap(({ severity, ...report }) => {
      const message = report.message.replaceAll(/[\p{Cc}\u2028\u2029]+/gu, ' ');
      return severity === 'off' ? [] : { ...report, severity, message, related: placesIn(report) };
    })
    .sort((first, second) => first.at.start - second.at.start);
}

function placesIn({ related = [] }: Report): RelatedPlace[] {
  return related.filter((place): place is RelatedPlace => place.at !== undefined);
}
