import type { OutboundCall, Span } from '../../analysis/inventory';
import { spanKey } from '../../analysis/same-span';
import { countLeading, groupBy } from '../../collections';
import { Reviewer } from '../../reviewer';
import { overlay } from '../../workspace/overlay';
import { isSourcePath, relativePath } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';
import { hasSyntaxError } from '../edits/draft';
import { textAfter, type Changes, type Fix, type Mended } from '../fix';
import { everyCall } from '../site';
import { harmTo } from './call-harm';
import { harmsToFindings } from './finding-harm';
import { follower, pairsOf, shiftsBy, snapshotOf, type Shift } from './pairs';
import { filesReached } from './reach';
import { timeoutNotes } from './timeout-notes';

export interface Intent {
  mended: Mended[];
  /** The dependency whose values the user chose, so that its timeouts may go either way. */
  chosenFor?: string;
  removes?: Fix['removes'];
  /** Only the files that the edited ones name are reviewed, not the whole workspace. */
  isQuick?: boolean;
}

export interface Refusal {
  withheld: string;
  /** Each call that is known to be the worse for the edit. */
  harms: { call: OutboundCall; reason: string }[];
}

/** Reviews the edited text. Gives the changes, with notes on the timeouts they set, or the harm that they do. */
export function checkChanges(
  reviewer: Reviewer,
  changes: Changes,
  { mended, chosenFor, removes, isQuick }: Intent,
): Changes | Refusal {
  const { workspace } = reviewer;
  const sources = changes.files.filter(({ file }) => isSourcePath(file));
  const files = (isNew: boolean): string[] =>
    sources.filter(({ before }) => (before === undefined) === isNew).map(({ file }) => file);
  const reached = filesReached(reviewer, files(false), isQuick ? [] : everyCall(reviewer));
  const before = snapshotOf(reviewer, reached);

  const edited = overlay(workspace, new Map(changes.files.map((each) => [each.file, textAfter(each)])));
  if (sources.some(({ file }) => hasSyntaxError(edited.syntax(file))))
    return { withheld: 'the edited code would not parse', harms: [] };
  const after = snapshotOf(new Reviewer(edited, false), [...reached, ...files(true)]);
  if (after.failed && !before.failed) return { withheld: 'the edited code could not be reviewed', harms: [] };

  const follow = follower(changes.files);
  const pairs = pairsOf(before, after, follow);
  const callHarms = pairs.flatMap((pair) => {
    const isChosen = pair.before.dependency.name === chosenFor;
    const harm = harmTo(workspace, pair, isChosen, isChosen ? removes : undefined);
    return harm
      ? { call: pair.before, reason: `the call at ${placeIn(workspace, pair.before.at)} ${harm}` }
      : [];
  });
  const shiftsIn = new Map(changes.files.map(({ file, edits }) => [file, shiftsBy(edits)]));
  const pairsBefore = groupBy(pairs, (pair) => spanKey(pair.before.at));
  const pairsAfter = groupBy(pairs, (pair) => pair.after && spanKey(pair.after.at));
  const findingHarms = harmsToFindings(before, after, follow, mended).map(
    ({ finding: { at }, isInEditedText, reason }) => {
      const shifts = isInEditedText ? shiftsIn.get(at.file) : undefined;
      const call = (isInEditedText ? pairsAfter : pairsBefore).get(spanKey(at))?.[0]?.before;
      return {
        call,
        reason: `${reason} at ${placeIn(workspace, { ...at, start: offsetBefore(at, shifts) })}`,
      };
    },
  );
  const [first] = [...callHarms, ...findingHarms];
  if (!first) return { ...changes, notes: [...changes.notes, ...timeoutNotes(workspace, pairs)] };
  const placed = findingHarms.flatMap(({ call, reason }) => (call ? { call, reason } : []));
  return { withheld: first.reason, harms: [...callHarms, ...placed] };
}

/** The user sees the text as it is now, so a place in the edited text is named by where it came from. */
function offsetBefore({ start: offset }: Span, shifts: Shift[] = []): number {
  const last = shifts[countLeading(shifts, ({ start, before }) => start + before <= offset) - 1];
  if (!last) return offset;
  return offset - last.before < last.start + last.text.length ? last.start : offset - last.after;
}

export function placeIn(workspace: Workspace, { file, start }: Span): string {
  return `${relativePath(workspace.root, file)}:${workspace.position(file, start).line}`;
}
