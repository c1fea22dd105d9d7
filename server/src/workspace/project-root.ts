import { Folders, kindOnDisk, readContents } from './disk';
import { Packages } from './packages';
import { folderOf, foldersUpFrom, inFolder, isWithin, relativePath } from './paths';
import { roleByPath } from './roles';

const PROJECT_MARKERS = ['package.json', 'tsconfig.json', 'jsconfig.json', 'seawall.json'];

/**
 * The folder to review a path from: its project, or the monorepo around that, so that a part of a project gets
 * the findings that it has in the whole. A folder that the project would skip is a project of its own.
 */
export function projectRootOf(path: string, workingFolder: string): string {
  const folders = new Folders();
  const packages = new Packages(folders, (file) => readContents(file).text);
  const isFolder = kindOnDisk(path) === 'folder';
  const start = isFolder ? path : folderOf(path);
  const all = foldersUpFrom(start);
  const top = all.findIndex((folder) => folders.has(folder, '.git'));
  const above = top < 0 ? all : all.slice(0, top + 1);
  const marked = above.filter((folder) => PROJECT_MARKERS.some((name) => folders.has(folder, name)));
  const project = marked.find((folder) => folders.has(folder, 'package.json')) ?? marked[0];
  const own = isFolder ? start : (marked[0] ?? start);
  const candidates = [
    ...marked.filter(
      (folder) => packages.nearest(folder)?.folder === folder && packages.nearest(folder)?.hasWorkspaces,
    ),
    ...marked.filter((folder) => folders.has(folder, 'seawall.json')).slice(0, 1),
    ...(project ? [project] : [isWithin(workingFolder, start) && !isFolder ? workingFolder : start]),
  ];
  const reviewsIt = (root: string): boolean => {
    const between = relativePath(root, inFolder(own, 'index.js'));
    return !/(^|\/)(node_modules\/|\.\w)/.test(between) && !roleByPath(root, between, folders);
  };
  return candidates.sort((first, second) => first.length - second.length).find(reviewsIt) ?? own;
}
