import { homedir, tmpdir } from 'node:os';
import { posix } from 'node:path';
import { getOrCreate } from '../collections';
import { Configs } from './config/configs';
import { Folders, kindOnDisk, readContents, realPathOf } from './disk';
import { isEntered } from './listing';
import { Packages } from './packages';
import { folderOf, foldersUpFrom, inFolder, isWithin, normalisePath, relativePath } from './paths';
import { roleByPath } from './roles';
import type { FileRole } from './workspace';

/** These make a project of a folder even inside one that is skipped. A tsconfig does not: test folders have them. */
const MANIFESTS = ['package.json', 'seawall.json'];
const MONOREPO_MARKERS = ['pnpm-workspace.yaml', 'nx.json', 'lerna.json', 'rush.json'];
const MARKERS = [...MANIFESTS, ...MONOREPO_MARKERS, 'tsconfig.json', 'tsconfig.base.json', 'jsconfig.json'];

/** To ask what the name of a folder says. No rule for the names of files fits it. */
const ANY_FILE = 'any.tsx';

/** A folder that its project does not review, and why. */
interface Skipped {
  folder: string;
  role: FileRole;
}

/** What was asked for: a path on the command line, or a folder or file that is open in the editor. */
export interface Scope {
  /** The folder, or the folder of the file. */
  folder: string;
  isFile: boolean;
  /** Stands in for the project where nothing on disk marks one. */
  workingFolder: string;
}

/** Whether a change on disk calls for new `ProjectRoots`. A folder that is moved is reported by its name alone. */
export function mayMoveRoots(path: string): boolean {
  if (/\/(\.git|node_modules)(\/|$)/.test(path)) return false;
  return [...MARKERS, '.gitignore'].includes(posix.basename(path)) || kindOnDisk(path) === 'folder';
}

/**
 * The folder that each file is reviewed from: its repository or, outside one, the outermost project around it.
 * That depends on where the file is and not on what was asked for, so a part gets the answers of the whole.
 * The scope decides only whether a project inside a skipped folder, which the whole leaves out, is reviewed.
 */
export class ProjectRoots {
  private readonly folders = new Folders();
  private readonly packages = new Packages(this.folders, (file) => readContents(file).text);
  private readonly configs: Configs;
  private readonly shared = [homedir(), tmpdir()].flatMap((each) => [normalisePath(each), realPath(each)]);
  private readonly realFolders = new Map<string, string>();
  private readonly tops = new Map<string, string | undefined>();
  private readonly skipped = new Map<string, Skipped | undefined>();

  constructor(ruleIds: readonly string[]) {
    this.configs = new Configs('/', this.folders, (file) => readContents(file).text, ruleIds);
  }

  /** The root whose listing holds the scope's files. */
  ofScope(scope: Scope): string {
    return this.ofFile(inFolder(scope.folder, ANY_FILE), scope);
  }

  ofFile(file: string, scope: Scope): string {
    let root = this.topOf(folderOf(file)) ?? this.unmarkedRoot(scope);
    if (!isWithin(root, scope.folder)) {
      // The scope holds several projects, and leaves out those in its skipped folders.
      const outer = this.ofScope(scope);
      const skipped = this.skippedAround(outer, root);
      if (skipped && this.skips(outer, file, skipped)) return outer;
    }
    for (let inner; (inner = this.projectSkippedBy(root, file, scope));) root = inner;
    return root;
  }

  listedFile(file: string): string {
    const folder = folderOf(file);
    return inFolder(this.listedFolder(folder), relativePath(folder, file));
  }

  /** The path as its project lists it. A link into a project, or within one, is listed by its target. */
  listedFolder(folder: string): string {
    const real = getOrCreate(this.realFolders, folder, () => realPath(folder));
    const top = real === folder ? undefined : this.topOf(folder);
    if (top === undefined) return real;
    const realTop = realPath(top);
    if (this.topOf(realTop) !== realTop) return real;
    return isWithin(realTop, real) ? top + real.slice(realTop.length) : folder;
  }

  /** Where a new baseline goes: the monorepo, configured folder or package around the scope, within the root. */
  homeOf({ folder, isFile }: Scope, root: string): string {
    if (!isWithin(root, folder)) return folder;
    const above = foldersUpFrom(folder).filter((each) => isWithin(root, each));
    const nearest = (names: string[]): string | undefined => above.find((each) => this.has(each, names));
    const homes = [
      above.findLast((each) => this.isMonorepo(each)),
      nearest(['seawall.json']),
      nearest(['package.json']) ?? nearest(MARKERS),
    ];
    return above.findLast((each) => homes.includes(each)) ?? (isFile ? root : folder);
  }

  private topOf(folder: string): string | undefined {
    return getOrCreate(this.tops, folder, () => {
      if (this.isRepository(folder)) return folder;
      const parent = folderOf(folder);
      const outer = this.isShared(parent) ? undefined : this.topOf(parent);
      return outer ?? (this.has(folder, [...MARKERS, '.git']) ? folder : undefined);
    });
  }

  private unmarkedRoot({ folder, workingFolder }: Scope): string {
    return isWithin(workingFolder, folder) && !this.isShared(workingFolder) ? workingFolder : folder;
  }

  /** It holds unrelated projects, whatever stray package.json or repository of dotfiles is in it. */
  private isShared(folder: string): boolean {
    return folder.endsWith('/') || this.shared.includes(folder);
  }

  /** The project of its own that a file is in, where the root skips the file and the scope is in what it skips. */
  private projectSkippedBy(root: string, file: string, scope: Scope): string | undefined {
    const skipped = this.skippedAround(root, scope.folder);
    if (!skipped || !this.skips(root, file, skipped)) return undefined;
    const { folder, role } = skipped;
    const inside = foldersUpFrom(role === 'example' ? folderOf(file) : scope.folder).filter((each) =>
      // A package that is itself named like a test folder is the project's tests.
      isWithin(folder, role === 'test' ? folderOf(each) : each),
    );
    const marked = inside.findLast((each) => this.has(each, role === 'excluded' ? MARKERS : MANIFESTS));
    const isInProject = foldersUpFrom(folder).some((each) => isWithin(root, each) && this.has(each, MARKERS));
    const isProgram = role === 'example' || /\/\.[^/]+$/.test(folder);
    const standsAlone = (isProgram && !scope.isFile) || (role === 'excluded' && !isInProject);
    return marked ?? (standsAlone ? folder : undefined);
  }

  private skips(root: string, file: string, { role }: Skipped): boolean {
    if (role === 'excluded') return true;
    const byPath = roleByPath(root, relativePath(root, file), this.folders);
    const alsoReviewed: readonly FileRole[] = this.configs.of(inFolder(root, ANY_FILE)).config.alsoReview;
    return byPath !== undefined && !alsoReviewed.includes(byPath);
  }

  /** The outermost skipped folder from the root down to this one, or else the first that is not even listed. */
  private skippedAround(root: string, folder: string): Skipped | undefined {
    if (folder === root || !isWithin(root, folder)) return undefined;
    return getOrCreate(this.skipped, `${root}\0${folder}`, () => {
      const outer = this.skippedAround(root, folderOf(folder));
      if (outer?.role === 'excluded') return outer;
      if (!isEntered(root, folder, this.folders)) return { folder, role: 'excluded' };
      const role = roleByPath(root, relativePath(root, inFolder(folder, ANY_FILE)), this.folders);
      return outer ?? (role && { folder, role });
    });
  }

  /** A submodule is part of the repository around it, whose code it often imports. */
  private isRepository(folder: string): boolean {
    if (!this.folders.has(folder, '.git')) return false;
    return !/^gitdir: \.\..*\/modules\//.test(readContents(inFolder(folder, '.git')).text ?? '');
  }

  private isMonorepo(folder: string): boolean {
    const own = this.has(folder, ['package.json']) ? this.packages.nearest(folder) : undefined;
    return own?.hasWorkspaces === true;
  }

  private has(folder: string, names: string[]): boolean {
    return names.some((name) => this.folders.has(folder, name));
  }
}

/** Of the part that exists, as the editor also reports folders that have been deleted. */
function realPath(path: string): string {
  try {
    return realPathOf(path);
  } catch {
    const parent = folderOf(path);
    return parent === path ? path : inFolder(realPath(parent), relativePath(parent, path));
  }
}
