import { CreateFile, TextDocumentEdit, type TextEdit, type WorkspaceEdit } from 'vscode-languageserver';
import type { Rewrite } from '../cascade/save-figures';
import type { Changes, FileChange } from '../fixes/fix';
import { formattedChanges } from '../fixes/formatting/formatted';
import { supportOf } from './client-support';
import type { Session } from './session';

const START = { line: 0, character: 0 };

export async function toWorkspaceEdit(session: Session, changes: Changes): Promise<WorkspaceEdit> {
  return asWorkspaceEdit(session, (await formatted(session, changes)).files);
}

export async function formatted(session: Session, changes: Changes): Promise<Changes> {
  const [first] = changes.files;
  return first ? formattedChanges(session.reviewerOf(first.file).workspace, changes) : changes;
}

/** One edit, so that it is undone in one step. Where it can name a document's version, a stale one is refused. */
export function asWorkspaceEdit(session: Session, files: FileChange[]): WorkspaceEdit {
  const editsOf = ({ file, before, edits }: FileChange): TextEdit[] =>
    edits.map(({ start, end, text }) => ({
      range: before === undefined ? { start: START, end: START } : session.rangeOf({ file, start, end }),
      newText: text,
    }));
  const { versionedEdits } = supportOf(session);
  // A client may create files and still know no versions, as Neovim does.
  if (!versionedEdits && files.every(({ before }) => before !== undefined))
    return { changes: Object.fromEntries(files.map((each) => [session.uriOf(each.file), editsOf(each)])) };
  const documentChanges = files.flatMap((each) => {
    const uri = session.uriOf(each.file);
    const version = (versionedEdits ? session.documents.get(uri)?.version : undefined) ?? null;
    const change = TextDocumentEdit.create({ uri, version }, editsOf(each));
    // Without `overwrite`, the editor fails the whole edit if the file has appeared since.
    return each.before === undefined ? [CreateFile.create(uri), change] : [change];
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
