import { CreateFile, TextDocumentEdit, type WorkspaceEdit } from 'vscode-languageserver';
import type { Rewrite } from '../cascade/save-figures';
import type { Changes, FileChange } from '../fixes/fix';
import { formattedChanges } from '../fixes/formatting/formatted';
import type { Session } from './session';

const START = { line: 0, character: 0 };

/** One edit, so that it is undone in one step. It names each open document's version, so a stale one is refused. */
export async function toWorkspaceEdit(session: Session, changes: Changes): Promise<WorkspaceEdit> {
  const [first] = changes.files;
  const { files } = first
    ? await formattedChanges(session.reviewerOf(first.file).workspace, changes)
    : changes;
  const documentChanges = files.flatMap(({ file, before, edits }) => {
    const uri = session.uriOf(file);
    const version = session.documents.get(uri)?.version ?? null;
    const change = TextDocumentEdit.create(
      { uri, version },
      edits.map(({ start, end, text }) => ({
        range: before === undefined ? { start: START, end: START } : session.rangeOf({ file, start, end }),
        newText: text,
      })),
    );
    // Without `overwrite`, the editor fails the whole edit if the file has appeared since.
    return before === undefined ? [CreateFile.create(uri), change] : [change];
  });
  return { documentChanges };
}

/** Replaces only the stretch that differs, so that cursors and folds elsewhere stay put. */
export function smallestChange({ file, before, after }: Rewrite): FileChange {
  const old = before ?? '';
  const shorter = Math.min(old.length, after.length);
  let [start, kept] = [0, 0];
  while (start < shorter && old[start] === after[start]) start++;
  while (start + kept < shorter && old.at(-1 - kept) === after.at(-1 - kept)) kept++;
  const text = after.slice(start, after.length - kept);
  return { file, before, edits: [{ start, end: old.length - kept, text }] };
}
