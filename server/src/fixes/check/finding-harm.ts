import type { Span } from '../../analysis/inventory';
import type { Finding } from '../../rules/finding';
import { TIMEOUT_RULES, type RuleId } from '../../rules/all-rules';
import type { Mended } from '../fix';
import { placeKey, type Follow, type Snapshot } from './pairs';

/** These move from call to call, and between a wrapper and its callers. The calls themselves are compared. */
const FOLLOWS_CALLS: RuleId[] = ['missing-timeout', 'missing-breaker', 'missing-bulkhead'];

/** Nothing cures these in passing, so one that vanishes has only been hidden. */
const CURED_ONLY_BY: Partial<Record<RuleId, readonly RuleId[]>> = {
  'untimed-body': TIMEOUT_RULES,
  'unread-body': [],
  'call-in-transaction': [],
  'unsafe-fallback': [],
  'unbounded-fan-out': ['unbounded-fan-out'],
  'unbounded-retry': ['unbounded-retry'],
  'unbounded-client': ['unbounded-client'],
};

/** A fix for one of these that leaves its finding in place has not worked. */
const MENDED_IN_FULL: RuleId[] = [...TIMEOUT_RULES, 'unbounded-client', 'unreleased-connection'];

export interface FindingHarm {
  finding: Finding;
  isInEditedText: boolean;
  /** Worded to be followed by the finding's place. */
  reason: string;
}

export function harmsToFindings(
  before: Snapshot,
  after: Snapshot,
  follow: Follow,
  mended: Mended[],
): FindingHarm[] {
  const keyBefore = ({ rule, at }: { rule: RuleId; at: Span }): string => `${rule} ${follow(at)}`;
  const keyAfter = ({ rule, at }: Finding): string => `${rule} ${placeKey(at)}`;
  const earlier = new Set(before.findings.map(keyBefore));
  const later = new Set(after.findings.map(keyAfter));
  const growth = new Map<RuleId, number>();
  const growthOf = (rule: RuleId): number => growth.get(rule) ?? 0;
  for (const { rule } of after.findings) growth.set(rule, growthOf(rule) + 1);
  for (const { rule } of before.findings) growth.set(rule, growthOf(rule) - 1);
  const mendedRules = new Set(mended.map(({ rule }) => rule));

  const gained = after.findings.filter(
    (each) => !earlier.has(keyAfter(each)) && !FOLLOWS_CALLS.includes(each.rule) && growthOf(each.rule) > 0,
  );
  const hidden = before.findings.filter(({ rule, at }) => {
    const cures = CURED_ONLY_BY[rule];
    const isCured = !cures || cures.some((each) => mendedRules.has(each));
    return !isCured && !later.has(keyBefore({ rule, at })) && growthOf(rule) < 0;
  });
  const aimedAt = new Set(mended.filter(({ rule }) => MENDED_IN_FULL.includes(rule)).map(keyBefore));
  const left = after.findings.filter((each) => aimedAt.has(keyAfter(each)));

  const raises = ({ rule }: Finding): string =>
    rule === 'unused-ignore' ? 'it would overrule the ignore comment' : `it would raise ${rule}`;
  return [
    ...gained.map((finding) => ({ finding, isInEditedText: true, reason: raises(finding) })),
    ...hidden.map((finding) => ({
      finding,
      isInEditedText: false,
      reason: `it would only hide ${finding.rule}`,
    })),
    ...left.map((finding) => ({
      finding,
      isInEditedText: true,
      reason: `it would not mend ${finding.rule}`,
    })),
  ];
}
