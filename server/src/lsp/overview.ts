import { LSPErrorCodes, ResponseError } from 'vscode-languageserver';
import type { OutboundCall } from '../analysis/inventory';
import type { StoreClient } from '../analysis/store-client';
import { calleeOf, coverageOf, dependenciesByNeed } from '../summary/coverage';
import { factsAboutStore, storeCoverageOf, storesByNeed, storeSummaryOf } from '../summary/store-facts';
import { inTurn } from './in-turn';
import type { CallOverview, ClientOverview } from './protocol';
import { onRequest } from './requests';
import type { Session } from './session';

/** What the side bar and the status item show. */
export function registerOverview(session: Session): void {
  onRequest(session, 'seawall/dependencies', async (_, token) => {
    const found: { call: OutboundCall; overview: CallOverview }[] = [];
    const made: { client: StoreClient; overview: ClientOverview }[] = [];
    const isComplete = await inTurn(
      session.workspaceFiles(),
      () => token.isCancellationRequested,
      (file) => {
        for (const client of session.review(file).inventory?.stores ?? [])
          made.push({ client, overview: overviewOf(session, client) });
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
    const services = dependenciesByNeed(found, ({ call }) => call).map(({ name, calls }) => ({
      name,
      calls: calls.map(({ overview }) => overview),
    }));
    const stores = storesByNeed(made, ({ client }) => client).map(({ name, kind, clients }) => ({
      name,
      kind,
      clients: clients.map(({ overview }) => overview),
    }));
    return [...services, ...stores];
  });

  onRequest(session, 'seawall/fileStatus', ({ uri }) => {
    const file = session.fileOf(uri);
    if (file === undefined) return null;
    const { findings, inventory, notes } = session.review(file);
    return {
      role: session.reviewerOf(file).workspace.role(file),
      calls: inventory?.calls.length ?? 0,
      stores: inventory?.stores.length ?? 0,
      findings: findings.length,
      blindSpots: inventory?.blindSpots.flatMap(({ module, limit }) => (limit ? [] : module)) ?? [],
      notes: notes.map((note) => `${note.file} ${note.message}`),
    };
  });
}

function overviewOf(session: Session, client: StoreClient): ClientOverview {
  return {
    ...session.locationOf(client.at),
    callee: calleeOf(client, session.reviewerOf(client.at.file).workspace),
    bounded: storeCoverageOf(client),
    summary: storeSummaryOf(client),
    facts: factsAboutStore(client).map(({ label, text }) => `${label}: ${text}`),
  };
}
