import type { Span } from '../../analysis/inventory';
import { Reviewer } from '../../reviewer';
import { overlay } from '../../workspace/overlay';
import { isSourcePath, relativePath } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';
import { hasSyntaxError } from '../edits/draft';
import { textAfter, type Changes, type FileChange, type Mended } from '../fix';
import { everyCall } from '../site';
import { harmTo } from './call-harm';
import { harmToFindings } from './finding-harm';
import { follower, pairsOf, snapshotOf } from './pairs';
import { filesReached } from './reach';
import { timeoutNotes } from './timeout-notes';

export interface Intent {
  mended: Mended[];
  /** The dependency whose values the user chose, so that its timeouts may go either way. */
  chosenFor?: string;
  /** Only the files that the edited ones name are reviewed, not the whole workspace. */
  isQuick?: boolean;
}

/** Reviews the edited text. Gives the changes, with notes on the timeouts they set, or the harm that they do. */
export function checkChanges(
  reviewer: Reviewer,
  changes: Changes,
  { mended, chosenFor, isQuick }: Intent,
): Changes | { withheld: string } {
  const { workspace } = reviewer;
  const sources = changes.files.filter(({ file }) => isSourcePath(file));
  const files = (isNew: boolean): string[] =>
    sources.filter(({ before }) => (before === undefined) === isNew).map(({ file }) => file);
  const reached = filesReached(reviewer, files(false), isQuick ? [] : everyCall(reviewer));
  const before = snapshotOf(reviewer, reached);

  const edited = overlay(workspace, new Map(changes.files.map((each) => [each.file, textAfter(each)])));
  if (sources.some(({ file }) => hasSyntaxError(edited.syntax(file))))
    return { withheld: 'the edited code would not parse' };
  const after = snapshotOf(new Reviewer(edited, false), [...reached, ...files(true)]);
  if (after.failed && !before.failed) return { withheld: 'the edited code could not be reviewed' };

  const follow = follower(changes.files);
  const pairs = pairsOf(before, after, follow);
  for (const pair of pairs) {
    const harm = harmTo(workspace, pair, pair.before.dependency.name === chosenFor);
    if (harm) return { withheld: `the call at ${placeIn(workspace, pair.before.at)} ${harm}` };
  }
  const harm = harmToFindings(before, after, follow, mended);
  if (harm) {
    const { at } = harm.finding;
    const change = harm.isInEditedText ? changes.files.find(({ file }) => file === at.file) : undefined;
    return {
      withheld: `${harm.reason} at ${placeIn(workspace, { ...at, start: offsetBefore(at, change) })}`,
    };
  }
  return { ...changes, notes: [...changes.notes, ...timeoutNotes(pairs)] };
}

/** The user sees the text as it is now, so a place in the edited text is named by where it came from. */
function offsetBefore({ start: offset }: Span, change: FileChange | undefined): number {
  let shift = 0;
  for (const { start, end, text } of change?.edits ?? []) {
    if (offset - shift < start) break;
    if (offset - shift < start + text.length) return start;
    shift += text.length - (end - start);
  }
  return offset - shift;
}

export function placeIn(workspace: Workspace, { file, start }: Span): string {
  return `${relativePath(workspace.root, file)}:${workspace.position(file, start).line}`;
}
