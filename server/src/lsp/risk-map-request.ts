import { LSPErrorCodes, ResponseError } from 'vscode-languageserver';
import { riskMapOf } from '../risks/risk-map-of';
import { inTurn } from './in-turn';
import { onRequest } from './requests';
import type { Session } from './session';

export function registerRiskMap(session: Session): void {
  onRequest(session, 'seawall/riskMap', async (_, token) => {
    // Reviewed in turns first, so that typing is answered meanwhile.
    const isComplete = await inTurn(
      session.workspaceFiles(),
      () => token.isCancellationRequested,
      (file) => session.review(file),
    );
    if (!isComplete) throw new ResponseError(LSPErrorCodes.RequestCancelled, 'Cancelled.');
    const files = session.workspaceFiles().map((file) => ({ file, reviewer: session.reviewerOf(file) }));
    return riskMapOf(files, (file) => session.uriOf(file));
  });
}
