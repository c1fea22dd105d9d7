import type { FileComments } from '../analysis/comments';
import type { Span } from '../analysis/inventory';
import type { RuleReport } from './rule';

/** One of the names in an ignore comment. */
interface IgnoredRule {
  name: string;
  at: Span;
  covers: Span;
}

export function ignoredRulesIn({ ignores }: FileComments): IgnoredRule[] {
  return ignores.flatMap(({ covers, rules }) => rules.map((rule) => ({ ...rule, covers })));
}

export function silences({ name, covers }: IgnoredRule, { rule, at }: RuleReport): boolean {
  return name === rule && covers.start < at.end && at.end <= covers.end;
}
