import type { OutboundCall } from '../../analysis/inventory';
import { isPerAttempt } from '../../plan/bounds';
import { planFor } from '../../plan/plan';
import { isUnbounded } from '../../plan/timeout';
import type { Reviewer } from '../../reviewer';
import { duration } from '../../rules/wording';
import type { Draft } from '../edits/draft';
import { setOptions, type Option } from '../edits/options';
import { withhold } from '../fix';
import { optionsOf } from '../options-argument';
import { siteOf, type Site } from '../site';
import { boundCall, boundThroughWrapper, callBounds, writtenSignal, type Bounding } from './bound-call';
import { defaultOnClient } from './default-on-client';
import { takeOver } from './repair';
import { inlineDuration, joinedParts } from './timeout-signal';

/** What the user chose for one call, where that is not what it has or would be given. */
export interface Chosen {
  call: OutboundCall;
  timeoutMs?: number;
  /** The client's own, the first included. */
  attempts?: number;
}

/** Writes the chosen timeout in the way that the call has one, or would get one, so that it means the same. */
export function setChosenTimeout(
  draft: Draft,
  reviewer: Reviewer,
  { call, timeoutMs, attempts }: Chosen,
  policySignal: Bounding['policySignal'],
): void {
  const site = siteOf(draft, call);
  const { timeout } = call;
  const others = attempts === undefined ? [] : attemptsOption(site, attempts);
  const planned = planFor(reviewer, call).timeout;
  const ms = timeoutMs ?? planned?.ms;
  if (ms === undefined) return setOptions(draft, optionsOf(site), others);
  if (call.wrapper)
    return boundThroughWrapper(draft, site, { duration: { ms }, overrides: !isUnbounded(call) });

  const perAttempt = timeout.state === 'present' ? timeout.perAttempt : planned?.perAttempt;
  const bounds = callBounds(site);
  const bound = bounds.find((each) => isPerAttempt(each) === perAttempt) ?? bounds[0];
  if (!bound) return defaultOnClient(draft, reviewer, call, ms);
  const written = writtenSignal(site, bound);
  const overrides = isPerAttempt(bound) || !!inlineDuration(written) || !!joinedParts(written);
  if (!overrides && timeout.state === 'present' && ms > (timeout.ms ?? Infinity))
    withhold(`its timeout of ${duration(timeout.ms ?? 0)} is set outside the call; lengthen it there`);
  const isFlawed = timeout.state === 'ineffective' || timeout.state === 'reused';
  const takenOver = isFlawed ? takeOver(draft, site, timeout) : {};
  boundCall(draft, site, bound, { overrides, ...takenOver, duration: { ms }, others, policySignal });
}

function attemptsOption({ form, entry, call }: Site, attempts: number): Option[] {
  const option = (form.retries ?? entry.retries)?.options.find(({ on }) => on === 'call');
  if (!option || call.wrapper)
    withhold(`the retries of ${entry.label} are set on its client; change them there`);
  const value = String(option.counts === 'retries' ? attempts - 1 : attempts);
  return [{ name: option.option, value, overridesSpread: true }];
}
