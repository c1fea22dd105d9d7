import { LSPErrorCodes, ResponseError } from 'vscode-languageserver';
import { dependencyRowsOf } from './dependency-rows';
import { inTurn } from './in-turn';
import { onRequest } from './requests';
import type { Session } from './session';

/** What the side bar and the status item show, and where a drill runs. */
export function registerOverview(session: Session): void {
  onRequest(session, 'seawall/dependencies', async (_, token) => {
    const files = session.workspaceFiles();
    const isComplete = await inTurn(
      files,
      () => token.isCancellationRequested,
      (file) => session.review(file),
    );
    if (!isComplete) throw new ResponseError(LSPErrorCodes.RequestCancelled, 'Cancelled.');
    return dependencyRowsOf(session, files);
  });

  onRequest(session, 'seawall/projectFolder', ({ uri }) => {
    const file = session.fileOf(uri);
    const folder = file && session.folderAround(file);
    if (!file || !folder) return null;
    const { root } = session.reviewerOf(file).workspace;
    return session.uriOf(root.length > folder.length ? root : folder);
  });

  onRequest(session, 'seawall/fileStatus', ({ uri }) => {
    const file = session.fileOf(uri);
    if (file === undefined) return null;
    const { findings, accepted, inventory, notes } = session.review(file);
    return {
      role: session.reviewerOf(file).workspace.role(file),
      isDeleted: session.isDeleted(file),
      calls: inventory?.calls.length ?? 0,
      stores: inventory?.stores.length ?? 0,
      findings: findings.length,
      accepted: accepted.length,
      blindSpots: inventory?.blindSpots.flatMap(({ module, limit }) => (limit ? [] : module)) ?? [],
      notes: notes.map((note) => `${note.file} ${note.message}`),
    };
  });
}
