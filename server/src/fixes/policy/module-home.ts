import { posix } from 'node:path';
import ts from 'typescript';
import { folderOf, foldersUpFrom, inFolder, isWithin, relativePath } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';

/** Nx's, and the compiler's. */
const PROJECT_FILES = [
  'project.json',
  'tsconfig.json',
  'tsconfig.app.json',
  'tsconfig.lib.json',
  'jsconfig.json',
];
/** A part of a monorepo that has no settings of its own. */
const MONOREPO_PART = /^(apps|libs|packages|services)\/[^/]+(?=\/src\/)/;
/** Frameworks make a route or a function of every file in these. */
const ROUTED_FOLDER = /^(pages|app|api|routes|functions)$/;

/** The folder whose files share one policy module: the nearest that is built on its own. */
export function projectFolderOf(workspace: Workspace, file: string): string {
  const top = workspace.packageOf(file)?.folder ?? workspace.root;
  const project = foldersUpFrom(folderOf(file))
    .filter((folder) => folder !== top && isWithin(top, folder))
    .find((folder) => PROJECT_FILES.some((name) => workspace.text(inFolder(folder, name)) !== undefined));
  const part = MONOREPO_PART.exec(relativePath(top, file))?.[0];
  return project ?? (part === undefined ? top : inFolder(top, part));
}

/** Whether a file is the project's, or is one of its package that it imports, as version 0.1 may have placed one. */
export function isPartOf(workspace: Workspace, file: string, folder: string): boolean {
  const own = projectFolderOf(workspace, file);
  if (own === folder) return true;
  if (!isWithin(own, folder) || !isWithin(workspace.packageOf(`${folder}/package.json`)?.folder ?? own, file))
    return false;
  const importsIt = (user: string): boolean =>
    ts.preProcessFile(workspace.text(user) ?? '', true, true).importedFiles.some(({ fileName }) => {
      const found = workspace.resolve(fileName, user);
      return found.kind === 'file' && found.file === file;
    });
  return workspace
    .filesContaining(/\w+/.exec(posix.basename(file))?.[0] ?? '')
    .some((user) => projectFolderOf(workspace, user) === folder && importsIt(user));
}

/** With the project's shared code, in a folder that its build takes in. */
export function homeFolder(workspace: Workspace, caller: string, folder: string): string {
  const extension = posix.extname(caller).replace(/x$/, '');
  const top = sourceFolder(workspace, caller, folder);
  const holdsSource = (each: string): boolean =>
    workspace
      .sourceFiles()
      .some(
        (file) =>
          isWithin(each, file) && file.endsWith(extension) && projectFolderOf(workspace, file) === folder,
      );
  const usual = [`${top}/lib/server`, `${top}/lib`].filter(holdsSource);
  const towardsCaller = foldersUpFrom(folderOf(caller)).filter((each) => isWithin(top, each));
  const { builds } = workspace.compilerSettingsFor(caller);
  const isBuilt = (each: string): boolean =>
    builds.every((takesIn) => !takesIn(caller) || takesIn(`${each}/resilience${extension}`));
  return [...usual, top, ...towardsCaller.reverse()].find(isBuilt) ?? top;
}

/** The top of the source that the caller is a part of. */
function sourceFolder(workspace: Workspace, caller: string, folder: string): string {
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
