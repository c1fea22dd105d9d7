import { CreateFile, TextDocumentEdit, TextEdit, type WorkspaceEdit } from 'vscode-languageserver';
import type { OutboundCall } from '../analysis/inventory';
import { callAt } from '../cascade/call-at';
import { cascadeOfCall } from '../cascade/cascade-of-call';
import { type Rewrite, saveFigures } from '../cascade/save-figures';
import { protectWith, workOut } from '../fixes/fixes-for';
import { toWorkspaceEdit } from './fix-edits';
import type { CascadeTarget } from './protocol';
import { onRequest } from './requests';
import type { Session } from './session';

type Marks = NonNullable<CascadeTarget['marks']>;

export function registerCascade(session: Session): void {
  const study = (call: OutboundCall, entry: string | undefined): ReturnType<typeof cascadeOfCall> =>
    cascadeOfCall(session.reviewerOf(call.at.file), call, { entry, nameFile: (file) => session.uriOf(file) });

  onRequest(session, 'seawall/cascade', (target) => {
    const call = find(session, target);
    if (!call) return null;
    const marks = marksOf(call, session.review(call.at.file).inventory?.calls ?? []);
    const position = session.rangeOf(call.at).start;
    return { cascade: study(call, target.entry).cascade, target: { ...target, position, marks } };
  });

  onRequest(session, 'seawall/saveFigures', ({ edits, ...target }) => {
    const call = find(session, target);
    if (!call) return { withheld: 'The call is no longer there.' };
    const { file } = call.at;
    const saved = saveFigures(
      session.reviewerOf(file).workspace,
      file,
      study(call, target.entry).ledger,
      edits,
    );
    return 'withheld' in saved
      ? saved
      : { edit: { documentChanges: saved.flatMap((each) => changesFor(session, each)) } };
  });

  onRequest(session, 'seawall/protect', async ({ values, ...cursor }) => {
    const call = session.callAt(cursor, true);
    if (!call) return { withheld: 'there is no outbound call here any more' };
    const reviewer = session.reviewerOf(call.at.file);
    const result = workOut(reviewer, protectWith(reviewer, call, values));
    return 'withheld' in result
      ? result
      : { edit: await toWorkspaceEdit(session, result), notes: result.notes };
  });
}

function find(session: Session, { uri, position, marks }: CascadeTarget): OutboundCall | undefined {
  const file = session.fileOf(uri);
  if (file === undefined) return undefined;
  if (!marks)
    return callAt(session.reviewerOf(file), file, {
      line: position.line + 1,
      column: position.character + 1,
    });
  const calls = session.review(file).inventory?.calls ?? [];
  const scored = calls.flatMap((call) => {
    const { dependency, request, holders, ordinal } = marksOf(call, calls);
    const likenesses = [
      dependency === marks.dependency,
      request === marks.request,
      marks.holders.every((name) => holders.includes(name)),
    ];
    // One edit changes one of these at most; anything less alike is another call.
    const score = likenesses.filter(Boolean).length;
    return score >= 2 ? [{ call, score: score + (ordinal === marks.ordinal ? 0.5 : 0) }] : [];
  });
  return scored.sort((a, b) => b.score - a.score)[0]?.call;
}

function marksOf(call: OutboundCall, calls: OutboundCall[]): Marks {
  const { dependency, request, paths } = call;
  return {
    dependency: dependency.name,
    request: `${request.method ?? ''} ${request.path ?? ''}`,
    holders: paths[0]?.steps.map(({ name }) => name) ?? [],
    ordinal: calls.filter((other) => other.dependency.name === dependency.name).indexOf(call),
  };
}

/** Replaces only the stretch that differs, so that cursors and folds elsewhere stay put. */
function changesFor(
  session: Session,
  { file, before, after }: Rewrite,
): NonNullable<WorkspaceEdit['documentChanges']> {
  const document = { uri: session.uriOf(file), version: null };
  if (before === undefined) {
    return [
      CreateFile.create(document.uri),
      TextDocumentEdit.create(document, [TextEdit.insert({ line: 0, character: 0 }, after)]),
    ];
  }
  const shorter = Math.min(before.length, after.length);
  let [start, kept] = [0, 0];
  while (start < shorter && before[start] === after[start]) start++;
  while (start + kept < shorter && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
  const range = session.rangeOf({ file, start, end: before.length - kept });
  return [
    TextDocumentEdit.create(document, [TextEdit.replace(range, after.slice(start, after.length - kept))]),
  ];
}
