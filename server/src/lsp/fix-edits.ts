import { CreateFile, TextDocumentEdit, type WorkspaceEdit } from 'vscode-languageserver';
import type { Changes } from '../fixes/fix';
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
