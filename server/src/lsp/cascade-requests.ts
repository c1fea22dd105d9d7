import type { OutboundCall } from '../analysis/inventory';
import { callAt } from '../cascade/call-at';
import { cascadeOfCall } from '../cascade/cascade-of-call';
import { bookmarkOf, followCall } from '../cascade/follow-call';
import { saveFigures } from '../cascade/save-figures';
import { applySwitches, editingOf } from '../cascade/switches';
import { listedNameOf } from '../summary/coverage';
import { smallestChange, toWorkspaceEdit } from './fix-edits';
import type { CascadeTarget } from './protocol';
import { onRequest } from './requests';
import type { Session } from './session';

const GONE = { withheld: 'the call is no longer in the code.' };

export function registerCascade(session: Session): void {
  const study = (call: OutboundCall, entry: string | undefined): ReturnType<typeof cascadeOfCall> =>
    cascadeOfCall(session.reviewerOf(call.at.file), call, { entry, nameFile: (file) => session.uriOf(file) });

  onRequest(session, 'seawall/cascade', (target) => {
    const call = find(session, target);
    if (!call) return null;
    const { file } = call.at;
    const bookmark = bookmarkOf(session.reviewerOf(file).workspace, call, callsIn(session, file));
    const position = session.rangeOf(call.at).start;
    const { cascade, path } = study(call, target.entry);
    const editing = editingOf({ reviewer: session.reviewerOf(file), call, path }, cascade.suggested, 'draft');
    return {
      cascade: { ...cascade, editing },
      target: { ...target, position, bookmark },
      dependency: listedNameOf(call),
    };
  });

  onRequest(session, 'seawall/reviewSwitches', (target) => {
    const call = find(session, target);
    if (!call) return null;
    const { cascade, path } = study(call, target.entry);
    return editingOf({ reviewer: session.reviewerOf(call.at.file), call, path }, cascade.suggested, 'review');
  });

  onRequest(session, 'seawall/saveFigures', async ({ edits, ...target }) => {
    const call = find(session, target);
    if (!call) return GONE;
    const { file } = call.at;
    const saved = saveFigures(session.reviewerOf(file).workspace, file, study(call, target.entry), edits);
    return 'withheld' in saved
      ? saved
      : { edit: await toWorkspaceEdit(session, { files: saved.map(smallestChange), notes: [] }) };
  });

  onRequest(session, 'seawall/protect', async ({ values, ...target }) => {
    const call = find(session, target);
    if (!call) return GONE;
    const reviewer = session.reviewerOf(call.at.file);
    const result = applySwitches({ reviewer, call, path: study(call, target.entry).path }, values);
    return 'withheld' in result
      ? result
      : { edit: await toWorkspaceEdit(session, result), notes: result.notes };
  });
}

function find(session: Session, { uri, position, bookmark }: CascadeTarget): OutboundCall | undefined {
  const file = session.fileOf(uri);
  if (file === undefined) return undefined;
  const reviewer = session.reviewerOf(file);
  return bookmark
    ? followCall(reviewer.workspace, bookmark, callsIn(session, file))
    : callAt(reviewer, file, { line: position.line + 1, column: position.character + 1 });
}

function callsIn(session: Session, file: string): OutboundCall[] {
  return session.review(file).inventory?.calls ?? [];
}
