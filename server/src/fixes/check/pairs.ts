import type { OutboundCall, Span } from '../../analysis/inventory';
import { countLeading, groupBy } from '../../collections';
import { runsOf } from '../../plan/root';
import type { Reviewer } from '../../reviewer';
import type { Finding } from '../../rules/finding';
import type { FileChange, TextEdit } from '../fix';

/** What a review says of some files. */
export interface Snapshot {
  findings: Finding[];
  /** Each library call, as each of its wrapper's callers makes it. */
  calls: { library: OutboundCall; runs: OutboundCall[] }[];
  /** A file whose review failed. */
  failed?: string;
}

/** One call before and after an edit. `after` is absent where it is no longer seen. */
export interface Pair {
  before: OutboundCall;
  after?: OutboundCall;
}

/** An edit, with how far the text just before and just after it has moved. */
export interface Shift extends TextEdit {
  before: number;
  after: number;
}

/** Where a place in the text is after the edits. */
export type Follow = (at: Span) => string;

export function snapshotOf(reviewer: Reviewer, files: string[]): Snapshot {
  const reviews = files.map((file) => reviewer.review(file));
  const libraries = reviews
    .flatMap(({ inventory }) => inventory?.calls ?? [])
    .filter(({ wrapper }) => !wrapper);
  return {
    findings: reviews.flatMap(({ findings, accepted }) => [...findings, ...accepted]),
    calls: libraries.map((library) => ({ library, runs: runsOf(reviewer, library) })),
    failed: files.find(
      (file, index) => reviewer.workspace.role(file) === 'server' && !reviews[index]?.inventory,
    ),
  };
}

/** A callee is known by its end, as a wrap and a derived client both insert before that. */
export function placeKey({ file, end }: Span): string {
  return `${file} ${end}`;
}

export function follower(changes: FileChange[]): Follow {
  const shiftsIn = new Map(changes.map(({ file, edits }) => [file, shiftsBy(edits)]));
  return (at) => {
    const shifts = shiftsIn.get(at.file) ?? [];
    const last = shifts[countLeading(shifts, ({ start }) => start < at.end) - 1];
    return placeKey({ ...at, end: at.end + (last?.after ?? 0) });
  };
}

export function shiftsBy(edits: TextEdit[]): Shift[] {
  let shift = 0;
  return edits.map((edit) => ({
    ...edit,
    before: shift,
    after: (shift += edit.text.length - (edit.end - edit.start)),
  }));
}

export function pairsOf(before: Snapshot, after: Snapshot, follow: Follow): Pair[] {
  const byPlace = new Map(after.calls.map((each) => [placeKey(each.library.at), each]));
  const kept = new Set(before.calls.map(({ library }) => follow(library.at)));
  // A call that was moved, as into a constant, is the next of its client that has no earlier self.
  const moved = after.calls.filter(({ library }) => !kept.has(placeKey(library.at)));
  const takeMoved = ({ at, client }: OutboundCall): Snapshot['calls'][number] | undefined => {
    const index = moved.findIndex(({ library }) => library.at.file === at.file && library.client === client);
    return index < 0 ? undefined : moved.splice(index, 1)[0];
  };
  return before.calls.flatMap(({ library, runs }) => {
    const later = byPlace.get(follow(library.at)) ?? takeMoved(library);
    return later ? pairRuns(runs, later.runs, follow) : [{ before: library }];
  });
}

/** An edit can move the decision to another level of a wrapper. Those runs are each compared with all. */
function pairRuns(before: OutboundCall[], after: OutboundCall[], follow: Follow): Pair[] {
  const earlier = groupBy(before, ({ at }) => follow(at));
  const later = groupBy(after, ({ at }) => placeKey(at));
  const newcomers = after.filter(({ at }) => !earlier.has(placeKey(at)));
  return before.flatMap((run): Pair[] => {
    const place = follow(run.at);
    const same = later.get(place) ?? [];
    // One site can decide in two ways, which are listed in the same order each time.
    const twins = earlier.get(place) ?? [];
    const own = same.length === twins.length ? same[twins.indexOf(run)] : undefined;
    const candidates = own ? [own] : same.length > 0 ? same : newcomers;
    return candidates.length > 0
      ? candidates.map((each) => ({ before: run, after: each }))
      : [{ before: run }];
  });
}
