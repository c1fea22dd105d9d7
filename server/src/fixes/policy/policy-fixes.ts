import type { OutboundCall } from '../../analysis/inventory';
import type { Reviewer } from '../../reviewer';
import { needsIsolation } from '../../rules/unprotected-calls';
import type { Draft } from '../edits/draft';
import { withhold, type Fix } from '../fix';
import { allCalls } from '../site';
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

export function isSameDependency(first: OutboundCall, second: OutboundCall): boolean {
  const isLocalName = first.dependency.namedBy === 'code';
  return (
    first.dependency.name === second.dependency.name && (!isLocalName || first.at.file === second.at.file)
  );
}

/** Whether a comment in the call's file says that it is to stay as it is. */
export function isIgnored(reviewer: Reviewer, { at }: OutboundCall, rule: string): boolean {
  const ignores = reviewer.review(at.file).inventory?.comments.ignores ?? [];
  return ignores.some(
    ({ covers, rules }) =>
      covers.start <= at.start && at.start < covers.end && rules.some(({ name }) => name === rule),
  );
}

function protectAll(draft: Draft, reviewer: Reviewer, model: OutboundCall): void {
  const { workspace } = draft;
  const calls = allCalls(draft, reviewer).filter(
    (call) =>
      isSameDependency(model, call) && lacksIsolation(call) && !isIgnored(reviewer, call, 'missing-breaker'),
  );
  const skipped = calls.flatMap((call) => {
    const reason = draft.add({ write: () => protectCall(draft, reviewer, call, FULL_POLICY) });
    return reason === undefined ? [] : { at: call.at, reason };
  });
  if (skipped.length === calls.length) withhold(skipped[0]?.reason ?? 'no call needs it');
  for (const { at, reason } of skipped) {
    draft.note(
      `Left ${at.file.slice(workspace.root.length + 1)}:${workspace.position(at.file, at.start).line} as it is: ${reason}.`,
    );
  }
}
