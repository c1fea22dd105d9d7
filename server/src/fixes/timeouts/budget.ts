import type { Bound } from '../../catalog/client-entry';
import { plannedMs, timingOf } from '../../plan/timeout';
import type { Draft } from '../edits/draft';
import { numeral } from '../edits/style';
import type { Site } from '../site';

/** A timeout that is already decided. `code` is how the source writes it. */
export interface Duration {
  ms?: number;
  code?: string;
}

/** The plan's timeout for a call. Without a bound it is for the whole call, retries included. */
export function timeoutMsFor(draft: Draft, { call }: Site, bound?: Bound): number {
  return plannedMs(draft.workspace, call, timingOf(bound));
}

export function durationFor(
  draft: Draft,
  site: Site,
  bound: Bound | undefined,
  kept: Duration = {},
): Duration {
  return kept.code !== undefined || kept.ms !== undefined ? kept : { ms: timeoutMsFor(draft, site, bound) };
}

export function durationCode(draft: Draft, { file }: Site, { code, ms = 0 }: Duration): string {
  return code ?? numeral(ms, draft.styleOf(file));
}
