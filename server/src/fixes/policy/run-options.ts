import type { CallNode } from '../../syntax/nodes';
import { isTooWideFor } from '../../plan/bulkhead';
import type { Option } from '../edits/options';
import { numeral } from '../edits/style';
import { withhold } from '../fix';
import { requireAddition } from '../module/policy-module';
import {
  isRetried,
  noteRejections,
  optionsWith,
  whyNoBulkhead,
  type PolicySettings,
  type Wrapped,
} from './dependency-policy';

/** How one call runs under its policy. */
export interface Run {
  method: 'run' | 'read' | 'write';
  options: Option[];
}

/** `result` is the expression that gives the call's result once it is under the policy. */
export function runFor(wrapped: Wrapped, policy: PolicySettings, result: CallNode): Run {
  const { draft, module, site, wanted, timing } = wrapped;
  const { call, form } = site;
  const bypasses = bypassesBulkhead(wrapped, policy.limit);
  noteRejections(wrapped, bypasses ? undefined : policy.limit);
  if (timing.total && !timing.signal && !timing.isByPolicy && typeof policy.timeoutMs === 'number')
    draft.note(
      "A call that does not take its policy's signal is ended by its own timeout, so change it there.",
    );
  const standIns = wanted.callOptions?.(site, result) ?? [];
  for (const { name } of standIns)
    requireAddition(draft, module, name === 'lastGood' ? 'last-good' : 'fallback');

  const isLong = call.operation === 'stream' || call.operation === 'download';
  const options = optionsWith({
    timeoutMs: timeoutOverride(wrapped, policy),
    bulkhead: bypasses && 'false',
    stream: module.isReleased && isLong && form.url !== undefined && 'true',
    retries: module.isReleased && policy.retries && call.effect === 'read' && isRetried(call) && '0',
  }).concat(standIns);
  if (module.isReleased) return { method: call.effect === 'read' ? 'read' : 'write', options };
  const isRepeated = policy.retries && !!wanted.retries && call.effect === 'read' && !isRetried(call);
  return { method: standIns.length > 0 || isRepeated ? 'read' : 'run', options };
}

function timeoutOverride(
  { draft, module, site, timing }: Wrapped,
  policy: PolicySettings,
): string | undefined {
  const { total, signal, isBySignal, isByPolicy } = timing;
  if (module.isReleased && !signal && !isByPolicy) return policy.timeoutMs === undefined ? undefined : '0';
  const isPolicyValue = total?.code === undefined && total?.ms === policy.timeoutMs;
  if (!total || !isBySignal || isPolicyValue) return undefined;
  return total.code ?? numeral(total.ms ?? 0, draft.styleOf(site.file));
}

/** A fan-out that is wider than the bulkhead would have healthy calls rejected. */
function bypassesBulkhead(
  { draft, module, site: { call }, wanted }: Wrapped,
  limit: number | undefined,
): boolean {
  if (limit === undefined || !isTooWideFor(call, limit)) return false;
  if (wanted.bulkhead && !wanted.breaker && !wanted.chosen) withhold(whyNoBulkhead(limit));
  requireAddition(draft, module, 'bypass');
  draft.note(
    `A call inside a fan-out bypasses the bulkhead of ${limit}, which would reject healthy ones. Cap the fan-out, then remove "bulkhead: false".`,
  );
  return true;
}
