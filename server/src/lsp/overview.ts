import { LSPErrorCodes, ResponseError } from 'vscode-languageserver';
import type { OutboundCall } from '../analysis/inventory';
import { calleeOf, coverageOf, dependenciesByNeed } from '../summary/coverage';
import { inTurn } from './in-turn';
import type { CallOverview } from './protocol';
import { onRequest } from './requests';
import type { Session } from './session';

/** What the side bar and the status item show. */
export function registerOverview(session: Session): void {
  onRequest(session, 'seawall/dependencies', async (_, token) => {
    const found: { call: OutboundCall; overview: CallOverview }[] = [];
    const isComplete = await inTurn(
      session.workspaceFiles(),
      () => token.isCancellationRequested,
      (file) => {
        for (const call of session.review(file).inventory?.calls ?? []) {
          const callee = calleeOf(call, session.reviewerOf(file).workspace);
          found.push({
            call,
            overview: { ...session.locationOf(call.at), callee, coverage: coverageOf(call) },
          });
        }
      },
    );
    if (!isComplete) throw new ResponseError(LSPErrorCodes.RequestCancelled, 'Cancelled.');
    return dependenciesByNeed(found, ({ call }) => call).map(({ name, calls }) => ({
      name,
      calls: calls.map(({ overview }) => overview),
    }));
  });

  onRequest(session, 'seawall/fileStatus', ({ uri }) => {
    const file = session.fileOf(uri);
    if (file === undefined) return null;
    const { findings, inventory, notes } = session.review(file);
    return {
      role: session.reviewerOf(file).workspace.role(file),
      calls: inventory?.calls.length ?? 0,
      findings: findings.length,
      blindSpots: inventory?.blindSpots.flatMap(({ module, limit }) => (limit ? [] : module)) ?? [],
      notes: notes.map((note) => `${note.file} ${note.message}`),
    };
  });
}
