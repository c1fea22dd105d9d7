import { setFlagsFromString } from 'node:v8';
import { createConnection, ProposedFeatures, TextDocumentSyncKind } from 'vscode-languageserver/node';
import { version } from '../../../package.json';
import type { CacheFolder } from '../workspace/cache-folder';
import { registerCascade } from './cascade-requests';
import { registerCodeLens } from './code-lens';
import { Publisher } from './diagnostics';
import { codeActionProviderOf, registerFixes } from './fix-actions';
import type { WriteFiles } from './fix-delivery';
import { registerHover } from './hover';
import { registerImport } from './import-request';
import { registerOverview } from './overview';
import { registerRiskMap } from './risk-map-request';
import { Session } from './session';
import { registerSynchronisation } from './synchronise';
import { registerWorkspaceReview } from './workspace-review';

export function startServer(cache: CacheFolder | undefined, write: WriteFiles): void {
  // Each edit leaves garbage, and on a large machine V8 would let the heap grow fourfold before collecting it.
  setFlagsFromString('--heap-growing-percent=20');
  const connection = createConnection(ProposedFeatures.all, process.stdin, process.stdout);
  const session = new Session(connection, cache);
  registerSynchronisation(session);
  registerWorkspaceReview(session, new Publisher(session));
  registerFixes(session, write);
  registerHover(session);
  registerCodeLens(session);
  registerOverview(session);
  registerImport(session);
  registerCascade(session);
  registerRiskMap(session);
  connection.onInitialize((params) => {
    session.client = params;
    const textDocumentSync = {
      openClose: true,
      change: TextDocumentSyncKind.Incremental,
      save: true,
    } as const;
    return {
      serverInfo: { name: 'Seawall', version },
      capabilities: {
        textDocumentSync,
        ...session.capabilities,
        codeActionProvider: codeActionProviderOf(session),
      },
    };
  });
  session.onInitialised(() => {
    const place = session.folders.length > 0 ? `in ${session.folders.join(', ')}` : 'without a folder';
    connection.console.info(`Seawall ${version} started on Node ${process.versions.node} ${place}.`);
  });
  connection.onShutdown(() => session.saveCaches());
  connection.listen();
}
