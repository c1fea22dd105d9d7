import type { OutboundCall } from '../../analysis/inventory';
import { groupBy } from '../../collections';
import { isPerAttempt } from '../../plan/bounds';
import { isOrdinary, plannedMs, type Timing } from '../../plan/timeout';
import type { Draft } from '../edits/draft';
import { withhold } from '../fix';
import { siteOf } from '../site';
import { boundCall, boundThroughWrapper, callBounds, onceFor } from './bound-call';

export interface SharedDefault {
  ms: number;
  /** The calls for which the plan has another value. */
  exceptions: OutboundCall[];
}

/** The value that most of the calls need. A transfer's long one is the default only where all are transfers. */
export function sharedDefault(draft: Draft, calls: OutboundCall[], timing: Timing): SharedDefault {
  const needOf = (call: OutboundCall): number => plannedMs(draft.workspace, call, timing);
  const ms = commonest((calls.some(isOrdinary) ? calls.filter(isOrdinary) : calls).map(needOf));
  return { ms, exceptions: calls.filter((call) => needOf(call) !== ms) };
}

/** Of values that are equally common, the greatest. */
export function commonest(values: number[]): number {
  const alike = groupBy(values, (value) => value);
  const countOf = (value: number): number => alike.get(value)?.length ?? 0;
  return (
    [...alike.keys()].sort((first, second) => countOf(second) - countOf(first) || second - first)[0] ?? 0
  );
}

/** Gives a call a value that wins over the default, which only the same kind of option does if it is longer. */
export function overrideDefault(draft: Draft, call: OutboundCall, { perAttempt }: Timing): void {
  onceFor(draft, call, () => {
    const site = siteOf(draft, call);
    if (call.wrapper?.timeoutInput) return boundThroughWrapper(draft, site);
    const bounds = call.wrapper ? [] : callBounds(site);
    const bound = bounds.find((each) => isPerAttempt(each) === perAttempt) ?? bounds[0];
    if (!bound)
      withhold(`its calls need different timeouts, and ${site.node.expression.getText()} takes none`);
    boundCall(draft, site, bound);
  });
}
