import * as vscode from 'vscode';
import { TextDocumentEdit, type WorkspaceEdit } from 'vscode-languageclient/node';
import type { CascadeTarget } from '../../server/src/lsp/protocol';
import type { Edits, Protections } from '../../simulation/study/cascade';
import type { EditRequest } from '../webview/messages';
import type { ReviewServer } from './review-server';

/** Makes the edit that the page asks for, and says how it went. */
export function carryOut(
  request: EditRequest,
  target: CascadeTarget,
  server: ReviewServer,
): Promise<string[]> {
  return request.kind === 'apply'
    ? applyProtections(request.protections, target, server)
    : saveNumbers(request.edits, target, server);
}

async function applyProtections(
  values: Protections,
  target: CascadeTarget,
  server: ReviewServer,
): Promise<string[]> {
  const answer = await server.request('seawall/protect', { ...target, values });
  if ('withheld' in answer) return [`Not applied: ${answer.withheld}`];
  const refusal = await applyIfCurrent(answer.edit, server, { isRefactoring: true });
  if (refusal) return [`Not applied: ${refusal}`];
  const edited = documentsIn(answer.edit).map(({ uri }) => uri.toString());
  const unsaved = vscode.workspace.textDocuments
    .filter(({ uri, isDirty }) => isDirty && edited.includes(uri.toString()))
    .map(({ uri }) => vscode.workspace.asRelativePath(uri));
  const reminder = unsaved.length > 0 ? [`Not saved yet: ${unsaved.join(', ')}.`] : [];
  return ['Applied to the code.', ...reminder, ...answer.notes];
}

async function saveNumbers(edits: Edits, target: CascadeTarget, server: ReviewServer): Promise<string[]> {
  const answer = await server.request('seawall/saveFigures', { ...target, edits });
  if ('withheld' in answer) return [`Not saved: ${answer.withheld}`];
  const unsaved = vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty);
  const refusal = await applyIfCurrent(answer.edit, server);
  if (refusal) return [`Not saved: ${refusal}`];
  const lines: string[] = [];
  for (const { uri } of documentsIn(answer.edit)) {
    const document = await vscode.workspace.openTextDocument(uri);
    // The user's other changes to a file are theirs to save.
    const isSaved = !unsaved.includes(document) && (!document.isDirty || (await document.save()));
    lines.push(
      `${isSaved ? 'Saved to' : 'Changed, but did not save,'} ${vscode.workspace.asRelativePath(uri)}.`,
    );
  }
  return lines;
}

/** The editor's own kind of edit has no versions, so they are compared here. Returns the reason for a refusal. */
async function applyIfCurrent(
  edit: WorkspaceEdit,
  server: ReviewServer,
  metadata?: vscode.WorkspaceEditMetadata,
): Promise<string | undefined> {
  const converted = await server.asEditorEdit(edit);
  const stale = documentsIn(edit).find(({ uri, version }) => {
    const open = vscode.workspace.textDocuments.find((each) => each.uri.toString() === uri.toString());
    // Without a version, the edit is for the text on disk.
    return version === null ? open?.isDirty : open?.version !== version;
  });
  if (stale) return `${vscode.workspace.asRelativePath(stale.uri)} has changed meanwhile. Try again.`;
  return (await vscode.workspace.applyEdit(converted, metadata)) ? undefined : 'the editor refused the edit.';
}

function documentsIn({ documentChanges = [] }: WorkspaceEdit): { uri: vscode.Uri; version: number | null }[] {
  return documentChanges
    .filter(TextDocumentEdit.is)
    .map(({ textDocument: { uri, version } }) => ({ uri: vscode.Uri.parse(uri), version }));
}
