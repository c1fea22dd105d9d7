import type { FileInventory, OutboundCall } from '../analysis/inventory';
import { callsReportedAt } from '../plan/call-index';
import type { Reviewer } from '../reviewer';
import type { Finding } from '../rules/finding';
import { fallbackFixes } from './fallbacks/fallback-fixes';
import type { Fix } from './fix';
import { guardFixes } from './guards/guard-fixes';
import { correctCommentFixes, ignoreFix, removeIgnoreFix } from './ignore';
import { mendSafely, releasedModulesIn } from './module/mend-all';
import { policyAround } from './policy/extend-policy';
import { lacksIsolation, policyFixes } from './policy/policy-fixes';
import { clientFixes } from './stores/bound-client';
import { isTimeoutRule, timeoutFixes } from './timeouts/timeout-fixes';

export function callOfFinding(inventory: FileInventory, { at }: Finding): OutboundCall | undefined {
  return callsReportedAt(inventory, at)[0];
}

/** The fixes for a finding, the best first. "Ignore here" is not among them. */
export function fixesFor(reviewer: Reviewer, finding: Finding): Fix[] {
  const { inventory } = reviewer.review(finding.at.file);
  const call = inventory && callOfFinding(inventory, finding);
  const { rule } = finding;
  const mending = (fixes: Fix[]): Fix[] => fixes.map((fix) => ({ ...fix, mends: finding }));
  if (call && isTimeoutRule(rule))
    return [...mending(timeoutFixes(reviewer, rule, call)), ...fixesOnCall(reviewer, call)];
  if (call && (rule === 'missing-breaker' || rule === 'missing-bulkhead')) return fixesOnCall(reviewer, call);
  if (!inventory) return [];
  if (rule === 'unbounded-client') return mending(clientFixes(inventory, finding));
  if (rule === 'invalid-comment') return correctCommentFixes(inventory, finding);
  return rule === 'unused-ignore'
    ? [{ ...removeIgnoreFix(inventory, finding), isComment: true }]
    : mending(guardFixes(reviewer, inventory, finding));
}

export function ignoreFixesFor(reviewer: Reviewer, finding: Finding): Fix[] {
  const { inventory } = reviewer.review(finding.at.file);
  const isOnComment = finding.rule === 'unused-ignore' || finding.rule === 'invalid-comment';
  return inventory && !isOnComment ? [{ ...ignoreFix(inventory, finding), isComment: true }] : [];
}

/** What can be done for a call whether or not a finding is shown on it. */
export function fixesOnCall(reviewer: Reviewer, call: OutboundCall): Fix[] {
  const policy = policyAround(call);
  const mends = releasedModulesIn(reviewer, policy ? [policy.file] : [])
    .filter(({ isUnedited }) => isUnedited)
    .map((module): Fix => ({
      title: 'Mend the policy module',
      write: (draft) => mendSafely(draft, reviewer, module),
    }));
  return [
    ...(lacksIsolation(call) ? policyFixes(reviewer, call) : []),
    ...mends,
    ...fallbackFixes(reviewer, call),
  ];
}
