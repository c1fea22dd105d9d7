import type { Bound, OperationKind } from '../../catalog/client-entry';
import type { Draft } from '../edits/draft';
import { numeral } from '../edits/style';
import type { Site } from '../site';

const DEFAULT_MS: Record<OperationKind, number> = {
  request: 10_000,
  'long-poll': 90_000,
  model: 180_000,
  upload: 600_000,
  download: 600_000,
  stream: 600_000,
};
const IDLE_MS = 60_000;
/** What a call may take of an enclosing deadline, so that its caller has time left to answer. */
const SHARE_OF_DEADLINE = 0.8;

/** A timeout that is already decided. `code` is how the source writes it. */
export interface Duration {
  ms?: number;
  code?: string;
}

/** Twice the p99, for the kinds of operation that a p99 describes. */
export function configuredMs(draft: Draft, site: Site): number | undefined {
  const { p99Ms } = site.call.dependency;
  const isDescribed = ['request', 'model'].includes(site.call.operation);
  return p99Ms !== undefined && isDescribed ? Math.ceil(2 * p99Ms) : undefined;
}

/** The timeout to give a call. Without a bound it is for the whole call, retries included. */
export function timeoutMsFor(draft: Draft, site: Site, bound?: Bound): number {
  const operation = site.call.operation;
  const isIdle = bound && 'covers' in bound && bound.covers === 'idle';
  const usual =
    isIdle && (operation === 'stream' || operation === 'download') ? IDLE_MS : DEFAULT_MS[operation];
  const policyMs = operation === 'request' ? site.policyMs : undefined;
  return Math.min(policyMs ?? configuredMs(draft, site) ?? usual, roomFor(site, bound));
}

/** The most that fits under the enclosing deadline. */
export function roomFor({ call }: Site, bound?: Bound): number {
  const deadline = call.enclosingDeadline;
  if (!deadline) return Infinity;
  const attempts =
    deadline.attempts *
    (bound && isPerAttempt(bound) && call.attempts.afterTimeout ? call.attempts.count : 1);
  const ms = (deadline.ms * SHARE_OF_DEADLINE) / attempts;
  const grain = 10 ** Math.max(0, Math.floor(Math.log10(ms)) - 1);
  return Math.max(1, Math.floor(ms / grain) * grain);
}

export function isPerAttempt(bound: Bound): boolean {
  if (bound.mechanism === 'number-option') return !bound.spansAttempts;
  return bound.mechanism === 'setter' || (bound.mechanism === 'chained' && bound.takes === 'milliseconds');
}

export function timeoutCode(draft: Draft, site: Site, bound: Bound | undefined, kept: Duration = {}): string {
  return kept.code ?? numeral(kept.ms ?? timeoutMsFor(draft, site, bound), draft.styleOf(site.file));
}
