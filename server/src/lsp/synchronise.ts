import { DidChangeWatchedFilesNotification } from 'vscode-languageserver';
import { watchDiskReads } from '../workspace/disk';
import type { Session } from './session';
import { pollUnwatchedFiles } from './unwatched-files';

/** Keeps the session in step with the client's folders, documents and files. */
export function registerSynchronisation(session: Session): void {
  const { connection, documents } = session;
  const watch = watchDiskReads();
  session.capabilities.workspace = { workspaceFolders: { supported: true, changeNotifications: true } };
  documents.onDidChangeContent(({ document }) => session.setText(document.uri, document.getText()));
  documents.onDidClose(({ document }) => session.setText(document.uri, undefined));
  documents.onDidSave(({ document }) => session.changedOnDisk([document.uri]));
  connection.onDidChangeWatchedFiles(({ changes }) => session.changedOnDisk(changes.map(({ uri }) => uri)));
  documents.listen(connection);

  session.onInitialised(() => {
    const { workspaceFolders, rootUri, capabilities } = session.client ?? {};
    let folders = workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []);
    session.setFolders(folders);
    if (capabilities?.workspace?.workspaceFolders) {
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        folders = [
          ...folders.filter((folder) => !removed.some(({ uri }) => uri === folder)),
          ...added.map(({ uri }) => uri),
        ];
        session.setFolders(folders);
      });
    }
    const clientWatches = capabilities?.workspace?.didChangeWatchedFiles?.dynamicRegistration === true;
    pollUnwatchedFiles(session, watch, clientWatches);
    if (clientWatches) {
      // A folder that is renamed or deleted is reported once, by its own name, so every name is watched.
      void connection.client.register(DidChangeWatchedFilesNotification.type, {
        watchers: [{ globPattern: '**/*' }],
      });
    }
  });
}
