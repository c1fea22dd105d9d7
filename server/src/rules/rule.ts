import type { FileInventory, Span } from '../analysis/inventory';
import type { Severity } from '../severity';

export interface Rule<Id extends string = string> {
  /** It is public: seawall.json, comments and baselines hold it. */
  id: Id;
  /** Where seawall.json gives none. */
  severity: Severity;
  /** What it fires on. */
  summary: string;
  /** Its check reads what the other rules report. */
  runsLast?: true;
  check: Check;
}

export type Check = (inventory: FileInventory, context: CheckContext) => Report[];

interface CheckContext {
  ruleIds: readonly string[];
  /** Empty unless the rule runs last. */
  reports: readonly RuleReport[];
}

export interface Report {
  at: Span;
  message: string;
  /** Entries without a place are left out. */
  related?: { at: Span | undefined; message: string }[];
  /** Set where the report stands for all of a file's calls to this dependency. */
  dependency?: string;
}

export interface RuleReport extends Report {
  rule: string;
}

/** Keeps the id's literal type, from which `RuleId` is made. */
export function defineRule<Id extends string>(rule: Rule<Id>): Rule<Id> {
  return rule;
}
