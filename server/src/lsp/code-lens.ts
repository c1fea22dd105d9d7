import { CodeLensRefreshRequest, DidChangeConfigurationNotification } from 'vscode-languageserver';
import { uniqueBy } from '../collections';
import { supportOf } from './client-support';
import type { Session } from './session';

export function registerCodeLens(session: Session): void {
  const { connection } = session;
  session.capabilities.codeLensProvider = {};
  const supports = (): { configuration?: boolean; codeLens?: { refreshSupport?: boolean } } =>
    session.client?.capabilities.workspace ?? {};

  session.onInitialised(() => {
    if (session.client?.capabilities.workspace?.didChangeConfiguration?.dynamicRegistration) {
      void connection.client.register(DidChangeConfigurationNotification.type, { section: 'seawall' });
    }
  });
  connection.onDidChangeConfiguration(() => {
    if (supports().codeLens?.refreshSupport) void connection.sendRequest(CodeLensRefreshRequest.type);
  });

  connection.onCodeLens(async ({ textDocument: { uri } }) => {
    const file = session.fileOf(uri);
    // Only Seawall's own extension has the page that a lens opens.
    if (file === undefined || !supportOf(session).ownMessages) return [];
    const isOn: unknown = supports().configuration
      ? await connection.workspace.getConfiguration({ scopeUri: uri, section: 'seawall.codeLens' })
      : true;
    const calls = isOn === false ? [] : (session.review(file).inventory?.calls ?? []);
    const lenses = calls.map(({ at }) => {
      const range = session.rangeOf(at);
      return {
        range,
        command: {
          title: 'Simulate cascade',
          command: 'seawall.simulateCascade',
          arguments: [uri, range.start],
        },
      };
    });
    return uniqueBy(lenses, ({ range }) => range.start.line);
  });
}
