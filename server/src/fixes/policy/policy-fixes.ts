import type { OutboundCall } from '../../analysis/inventory';
import type { Reviewer } from '../../reviewer';
import { needsIsolation } from '../../rules/unprotected-calls';
import { placeIn } from '../check/check-changes';
import type { Draft } from '../edits/draft';
import { TooSlow, withhold, type Fix } from '../fix';
import { harmlessBatch, type Task } from '../harmless-tasks';
import { isIgnored } from '../ignore';
import { everyCall } from '../site';
import { isSameDependency } from './policy-name';
import { FULL_POLICY } from './policy-values';
import { protectCall } from './protect';

export function lacksIsolation(call: OutboundCall): boolean {
  return needsIsolation(call) && (call.breaker.state === 'absent' || call.bulkhead.state === 'absent');
}

export function policyFixes(reviewer: Reviewer, call: OutboundCall): Fix[] {
  const alone = (name: 'breaker' | 'bulkhead', title: string): Fix[] =>
    call[name].state === 'absent'
      ? [{ title, write: (draft) => protectCall(draft, reviewer, call, { [name]: {}, keepsTimeout: true }) }]
      : [];
  return [
    {
      title: 'Protect this call with a timeout, breaker and bulkhead',
      write: (draft) => protectCall(draft, reviewer, call, FULL_POLICY),
    },
    {
      title: `Protect all calls to ${call.dependency.name}`,
      write: (draft) => protectAll(draft, reviewer, call),
    },
    ...alone('breaker', 'Add only a circuit breaker'),
    ...alone('bulkhead', 'Add only a bulkhead'),
  ];
}

export function wrapTask(reviewer: Reviewer, call: OutboundCall, rule: Task['rule']): Task {
  return { rule, at: call.at, call, write: (draft) => protectCall(draft, reviewer, call, FULL_POLICY) };
}

function protectAll(draft: Draft, reviewer: Reviewer, model: OutboundCall): void {
  if (draft.isQuick) throw new TooSlow();
  const tasks = everyCall(reviewer)
    .filter(
      (call) =>
        isSameDependency(model, call) &&
        lacksIsolation(call) &&
        !isIgnored(reviewer, call, 'missing-breaker'),
    )
    .map((call) => wrapTask(reviewer, call, 'missing-breaker'));
  const { reasons, replay } = harmlessBatch(reviewer, tasks);
  if (reasons.size === tasks.length) withhold([...reasons.values()][0] ?? 'no call needs it');
  replay(draft);
  for (const [{ at }, reason] of reasons)
    draft.note(`Left ${placeIn(draft.workspace, at)} as it is: ${reason}.`);
}
