import type { FileInventory, OutboundCall } from '../analysis/inventory';
import { sameSpan } from '../analysis/same-span';
import type { Reviewer } from '../reviewer';
import type { Finding } from '../rules/finding';
import { Draft } from './edits/draft';
import { withhold, type Changes, type Fix } from './fix';
import { guardFixes } from './guards/guard-fixes';
import { ignoreFix, removeIgnoreFix } from './ignore';
import { fallbackFixes, protectWithFallback } from './fallbacks/fallback-fixes';
import { lacksIsolation, policyFixes } from './policy/policy-fixes';
import type { PolicyValues } from './policy/policy-values';
import { protectCall } from './policy/protect';
import { isTimeoutRule, timeoutFixes } from './timeouts/timeout-fixes';

export function callOfFinding({ calls }: FileInventory, { at }: Finding): OutboundCall | undefined {
  return calls.find((call) => sameSpan(call.at, at));
}

/** The fixes for a finding, the best first. "Ignore here" is not among them. */
export function fixesFor(reviewer: Reviewer, finding: Finding): Fix[] {
  const { inventory } = reviewer.review(finding.at.file);
  const call = inventory && callOfFinding(inventory, finding);
  const { rule } = finding;
  if (call && isTimeoutRule(rule)) {
    return [...timeoutFixes(reviewer, rule, call), ...fixesOnCall(reviewer, call)];
  }
  if (call && (rule === 'missing-breaker' || rule === 'missing-bulkhead')) return fixesOnCall(reviewer, call);
  if (!inventory) return [];
  return rule === 'unused-ignore'
    ? [removeIgnoreFix(inventory, finding)]
    : guardFixes(reviewer, inventory, finding);
}

export function ignoreFixesFor(reviewer: Reviewer, finding: Finding): Fix[] {
  const { inventory } = reviewer.review(finding.at.file);
  const isOnComment = finding.rule === 'unused-ignore' || finding.rule === 'invalid-comment';
  return inventory && !isOnComment ? [ignoreFix(inventory, finding)] : [];
}

/** What can be done for a call whether or not a finding is shown on it. */
export function fixesOnCall(reviewer: Reviewer, call: OutboundCall): Fix[] {
  return [...(lacksIsolation(call) ? policyFixes(reviewer, call) : []), ...fallbackFixes(reviewer, call)];
}

export type ChosenValues = PolicyValues & { fallback?: boolean };

/** Protects a call with values that the user chose. */
export function protectWith(
  reviewer: Reviewer,
  call: OutboundCall,
  { fallback, ...values }: ChosenValues,
): Pick<Fix, 'write'> {
  const { breaker, bulkhead, retries, timeoutMs } = values;
  const chosen = {
    breaker,
    bulkhead,
    retries,
    timeoutMs,
    isChosen: true,
    keepsTimeout: timeoutMs === undefined,
  };
  return {
    write(draft) {
      if (!breaker && !bulkhead && !retries && !fallback && timeoutMs === undefined)
        withhold('no protection is chosen');
      const reason = fallback
        ? draft.attempt(() => protectWithFallback(draft, reviewer, call, chosen))
        : undefined;
      if (reason !== undefined) draft.note(`The fallback is left out: ${reason}.`);
      if (!fallback || reason !== undefined) protectCall(draft, reviewer, call, chosen);
    },
  };
}

/** The edits of one fix, or the reason why it has none. With `isQuick` it may throw `TooSlow`. */
export function workOut(
  reviewer: Reviewer,
  fix: Pick<Fix, 'write'>,
  isQuick = false,
): Changes | { withheld: string } {
  const draft = new Draft(reviewer.workspace, isQuick);
  const withheld = draft.add(fix);
  if (withheld !== undefined) return { withheld };
  const changes = draft.changes();
  return changes.files.length > 0 ? changes : { withheld: 'the code already has it' };
}
