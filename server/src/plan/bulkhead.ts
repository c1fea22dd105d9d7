import { sum } from '../../../simulation/results';
import type { FieldPath } from '../../../simulation/study/cascade';
import { type Limit, limitFor, type Load, overflows } from '../../../simulation/study/sizing';
import type { SettingsComment } from '../analysis/comments';
import { carriesTraffic } from '../analysis/entry-points/traffic';
import type { EntryPoint, OutboundCall, Span } from '../analysis/inventory';
import { measuredDependency } from '../measurements/measured';
import type { Reviewer } from '../reviewer';
import type { Config } from '../workspace/config/schema';
import { isWithin, normalisePath } from '../workspace/paths';
import { posix } from 'node:path';

/** A number of the user's, with the comment that states it, or the field of seawall.json that does or would. */
export interface Stated {
  value?: number;
  comment?: Span;
  field?: FieldPath;
}

export function plannedLimit(reviewer: Reviewer, call: OutboundCall): Limit {
  const { slots, rates, ...rest } = loadOn(reviewer, call);
  const perSecond = sum(rates.map(({ value = 0 }) => value));
  return limitFor({ slots: slots.value, perSecond, p99Ms: call.dependency.p99Ms, ...rest });
}

/** What a bulkhead is sized by. Each `field` starts within the service's entry. */
export function loadOn(
  reviewer: Reviewer,
  call: OutboundCall,
): { slots: Stated; rates: Stated[] } & Pick<Load, 'jobs' | 'measured'> {
  const service = serviceOf(reviewer, call);
  const entries = call.paths.filter(carriesTraffic).flatMap(({ entry }) => entry ?? []);
  const commented = (field: 'slots' | 'perSecond', places: Span[]): Stated | undefined => {
    const found = places.flatMap((at) => commentsOver(reviewer, at)).findLast((comment) => comment[field]);
    return found && { value: found[field], comment: found.at };
  };
  // A pool or a worker's concurrency does not limit how many requests make the call.
  const limitsRequests = (service?.slotsAre ?? 'requests') === 'requests';
  const configured = limitsRequests ? { value: service?.slots, field: ['slots'] } : {};
  const ownRate = commented('perSecond', [call.at]);
  const rateOf = ({ at, name }: EntryPoint): Stated =>
    commented('perSecond', [at]) ?? {
      value: service?.routes?.[name]?.perSecond,
      field: ['routes', name, 'perSecond'],
    };
  const jobs = sum(entries.map(({ concurrency }) => concurrency?.size ?? 0));
  return {
    slots: commented('slots', [...entries.map(({ at }) => at), call.at]) ?? configured,
    rates: ownRate ? [ownRate] : entries.map(rateOf),
    jobs: Number.isFinite(jobs) ? jobs : 0,
    measured: measuredDependency(reviewer.workspace, call),
  };
}

export function isTooWideFor({ width = Infinity }: OutboundCall, limit: number): boolean {
  return overflows(width, limit);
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
