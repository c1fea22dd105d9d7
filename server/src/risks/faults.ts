import type { OutboundCall, Span } from '../analysis/inventory';
import { spanKey } from '../analysis/same-span';
import { append } from '../collections';
import { libraryCallBehind } from '../plan/root';
import type { FileReview, Reviewer } from '../reviewer';
import type { RuleId } from '../rules/all-rules';
import type { Finding } from '../rules/finding';
import { perNode } from '../syntax/per-node';

export type FaultKind =
  'timeout' | 'body' | 'transaction' | 'fan-out' | 'retry' | 'breaker' | 'bulkhead' | 'client';

export interface Fault {
  kind: FaultKind;
  finding: Finding;
  isAccepted: boolean;
}

/** The rules whose findings make a slow dependency worse. Risks rest on findings, so what silences one silences both. */
const KINDS: Partial<Record<RuleId, FaultKind>> = {
  'missing-timeout': 'timeout',
  'ineffective-timeout': 'timeout',
  'untimed-body': 'body',
  'call-in-transaction': 'transaction',
  'unbounded-fan-out': 'fan-out',
  'unbounded-retry': 'retry',
  'missing-breaker': 'breaker',
  'missing-bulkhead': 'bulkhead',
  'unbounded-client': 'client',
};

const faultsIn = perNode(({ findings, accepted }: FileReview) => {
  const byPlace = new Map<string, Fault[]>();
  [...findings, ...accepted].forEach((finding, index) => {
    const kind = KINDS[finding.rule];
    if (!kind) return;
    const others = finding.dependency === undefined ? [] : finding.related;
    for (const { at } of [finding, ...others])
      append(byPlace, spanKey(at), { kind, finding, isAccepted: index >= findings.length });
  });
  return byPlace;
});

/** Whether a file may hold a risk. A wrapper's callers have their findings in the wrapper's file. */
export function hasFaults(reviewer: Reviewer, file: string): boolean {
  const review = reviewer.review(file);
  return (
    faultsIn(review).size > 0 ||
    (review.inventory?.calls ?? []).some((call) => faultsOf(reviewer, call).length > 0)
  );
}

export function faultsAt(reviewer: Reviewer, at: Span): Fault[] {
  return faultsIn(reviewer.review(at.file)).get(spanKey(at)) ?? [];
}

/** Those reported on the call, on the wrapper that decides for it, and on the loops around it. */
export function faultsOf(reviewer: Reviewer, call: OutboundCall): Fault[] {
  const library = call.wrapper && libraryCallBehind(reviewer, call);
  const inherited = library ? faultsAt(reviewer, library.at).filter(({ kind }) => isLeft(call, kind)) : [];
  const around = call.paths
    .flatMap(({ guards }) => guards)
    .flatMap(({ kind, at }) => (kind === 'fan-out' || kind === 'retry' ? loopFaultsAt(reviewer, at) : []));
  return [...new Set([...faultsAt(reviewer, call.at), ...inherited, ...around])];
}

/** Whether a caller leaves this to its wrapper, and lacks it too. */
function isLeft(call: OutboundCall, kind: FaultKind): boolean {
  if (kind === 'timeout' || kind === 'body') return call.leftToCallers.timeout;
  if (!call.leftToCallers.dependency) return false;
  if (kind === 'transaction') return call.transaction !== undefined;
  return (kind === 'breaker' || kind === 'bulkhead') && call[kind].state === 'absent';
}

/** A guard may span the whole expression, and its finding only the callee. */
function loopFaultsAt(reviewer: Reviewer, { file, start }: Span): Fault[] {
  return loopFaultsIn(reviewer.review(file)).filter(({ finding }) => finding.at.start === start);
}

const loopFaultsIn = perNode((review: FileReview) =>
  [...faultsIn(review).values()].flat().filter(({ kind }) => kind === 'fan-out' || kind === 'retry'),
);

export function faultOf({ faults }: { faults: Fault[] }, ...kinds: FaultKind[]): Fault | undefined {
  return faults.find(({ kind }) => kinds.includes(kind));
}
