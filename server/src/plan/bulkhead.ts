import type { SettingsComment } from '../analysis/comments';
import { carriesTraffic } from '../analysis/entry-points/traffic';
import type { OutboundCall, Span } from '../analysis/inventory';
import type { Reviewer } from '../reviewer';
import type { Config } from '../workspace/config/schema';
import { isWithin, normalisePath } from '../workspace/paths';
import { posix } from 'node:path';

/** High enough that a burst on a healthy dependency passes, where nothing says how busy the service is. */
export const GENEROUS_LIMIT = 100;

export interface Limit {
  limit: number;
  /** Why it is that many, in a few words. */
  reason: string;
}

/** Half of the slots that the user has stated, and never fewer than healthy traffic needs. */
export function plannedLimit(reviewer: Reviewer, call: OutboundCall): Limit {
  const service = serviceOf(reviewer, call);
  const entries = call.paths.filter(carriesTraffic).flatMap(({ entry }) => entry ?? []);
  const stated = (field: 'slots' | 'perSecond', places: Span[]): number | undefined =>
    places.flatMap((at) => commentsOver(reviewer, at)).findLast((comment) => comment[field])?.[field];

  // A pool or a worker's concurrency does not limit how many requests make the call.
  const configured = (service?.slotsAre ?? 'requests') === 'requests' ? service?.slots : undefined;
  const slots = stated('slots', [...entries.map(({ at }) => at), call.at]) ?? configured;
  const perSecond =
    stated('perSecond', [call.at]) ??
    entries.reduce(
      (sum, { at, name }) => sum + (stated('perSecond', [at]) ?? service?.routes?.[name]?.perSecond ?? 0),
      0,
    );
  const needed = Math.ceil((perSecond * (call.dependency.p99Ms ?? 0)) / 1000);
  const share = slots === undefined ? GENEROUS_LIMIT : Math.max(1, Math.floor(slots / 2));
  const jobs = entries.reduce((sum, { concurrency }) => sum + (concurrency?.size ?? 0), 0);
  const limit = Math.max(
    share,
    slots === undefined ? Math.max(2 * needed, Number.isFinite(jobs) ? jobs : 0) : needed,
  );
  if (limit > share) return { limit, reason: 'what its healthy traffic needs' };
  return {
    limit,
    reason: slots === undefined ? "the service's slots are not known" : `half of ${slots} slots`,
  };
}

/** One run of a fan-out must leave room for another, or healthy calls are rejected. */
export function isTooWideFor({ width = Infinity }: OutboundCall, limit: number): boolean {
  return width > Math.max(1, limit / 2);
}

function serviceOf({ workspace }: Reviewer, { at }: OutboundCall): Config['services'][string] | undefined {
  const { folder, config } = workspace.configFor(at.file);
  return Object.values(config.services)
    .filter((each) => isWithin(normalisePath(posix.join(folder, each.folder)), at.file))
    .sort((first, second) => second.folder.length - first.folder.length)[0];
}

function commentsOver(reviewer: Reviewer, { file, start }: Span): SettingsComment[] {
  const comments = reviewer.review(file).inventory?.comments.settings ?? [];
  return comments.filter(({ covers }) => covers.start <= start && start < covers.end);
}
