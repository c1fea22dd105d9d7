import type { FileInventory } from '../analysis/inventory';
import type { Config } from '../workspace/config/schema';
import { RULES } from './all-rules';
import type { Finding } from './finding';
import { applyIgnores } from './ignores';
import { placesIn } from './rule';
import { DEFAULT_SEVERITIES, type RuleId } from './rule-ids';

/** Rules that are off still run, so that switching one off does not make its ignore comments look unused. */
export function applyRules(inventory: FileInventory, config: Config): Finding[] {
  const reports = Object.entries(RULES).flatMap(([rule, check]) =>
    check(inventory).map((report) => ({ ...report, rule: rule as RuleId })),
  );
  return applyIgnores(reports, inventory.comments.ignores)
    .flatMap((report) => {
      const severity = config.rules[report.rule] ?? DEFAULT_SEVERITIES[report.rule];
      const message = report.message.replaceAll(/[\p{Cc}\u2028\u2029]+/gu, ' ');
      return severity === 'off' ? [] : { ...report, severity, message, related: placesIn(report) };
    })
    .sort((first, second) => first.at.start - second.at.start);
}
