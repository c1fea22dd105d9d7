import { posix } from 'node:path';
import type { Workspace } from '../../workspace/workspace';

/** The folder whose files share one policy module. */
export function projectFolderOf(workspace: Workspace, file: string): string {
  return workspace.packageOf(file)?.folder ?? workspace.root;
}

/** Frameworks make a route or a function of every file in these. */
const ROUTED_FOLDER = /^(pages|app|api|routes|functions)$/;

/** Beside the package's other source, so that its build takes the module in. */
export function homeFolder(workspace: Workspace, caller: string, folder: string): string {
  const [first = '', second, third] = posix.relative(folder, caller).split('/');
  if (second === undefined || ROUTED_FOLDER.test(first)) return folder;
  if (second === 'server' && third !== undefined) return `${folder}/${first}/server`;
  const hasSourceAtTop = workspace
    .sourceFiles()
    .some(
      (file) =>
        posix.dirname(file) === folder &&
        posix.extname(file) === posix.extname(caller) &&
        !/\..*\./.test(posix.basename(file)),
    );
  return hasSourceAtTop && !/^(src|lib|source|server|dist)$/.test(first) ? folder : `${folder}/${first}`;
}
