import { append, getOrCreate } from '../collections';
import { Reviewer } from '../reviewer';
import type { CacheFolder } from '../workspace/cache-folder';
import { kindOnDisk } from '../workspace/disk';
import { findRoots, openWorkspace } from '../open-workspace';
import { folderOf, isSourcePath, isWithin, normalisePath, relativePath } from '../workspace/paths';
import type { ProjectRoots, Scope } from '../workspace/project-root';
import type { Workspace } from '../workspace/workspace';
import { UsageError } from './usage-error';

/** A source file that the command was asked about, with the reviewer of its project. */
export interface Target {
  file: string;
  reviewer: Reviewer;
  /** The path on the command line that brought it in. */
  scope: Scope;
}

/** A root that the command was asked about, with the paths on the command line that lie in it. */
export interface Project {
  reviewer: Reviewer;
  paths: string[];
}

export interface ReviewOptions {
  baseline?: boolean;
  /** Absent with `--no-cache`. */
  cache?: CacheFolder;
}

/** As results give it: from the working directory, with `/`. */
export function shownPath(file: string): string {
  return relativePath(normalisePath('.'), file);
}

export function shownPlace(workspace: Workspace, { file, start }: { file: string; start: number }): string {
  const { line, column } = workspace.position(file, start);
  return `${shownPath(file)}:${line}:${column}`;
}

/** The source files under the paths, each once, sorted. Refuses a wrong path or a bad seawall.json or baseline. */
export function openTargets(paths: readonly string[], options?: ReviewOptions): Target[] {
  return openProjects(paths, options).targets;
}

/** A project is listed even if the paths hold none of its source files. */
export function openProjects(
  paths: readonly string[],
  { baseline = true, cache }: ReviewOptions = {},
): { projects: Project[]; targets: Target[] } {
  const asked = new Map<Reviewer, string[]>();
  const roots = findRoots();
  const reviewers = new Map<string, Reviewer>();
  const reviewerAt = (root: string): Reviewer =>
    getOrCreate(reviewers, root, () => new Reviewer(openWorkspace(root, cache), baseline, cache));
  const targets = new Map<string, Target>();
  for (const given of paths.length > 0 ? paths : ['.']) {
    const { scope, path } = scopeOf(given, roots);
    const reviewer = reviewerAt(roots.ofScope(scope));
    const { workspace } = reviewer;
    append(asked, reviewer, path);
    const files = scope.isFile ? [path] : workspace.sourceFiles().filter((file) => isWithin(path, file));
    refuseBadConfiguration(workspace, scope.isFile ? files : [`${path}/`, ...files]);
    for (const file of files) {
      const root = roots.ofFile(file, scope);
      // Of two roots, the outer is one that skips the file.
      if (root.length > (targets.get(file)?.reviewer.workspace.root.length ?? 0))
        targets.set(file, { file, reviewer: reviewerAt(root), scope });
    }
  }
  return {
    projects: [...asked].map(([reviewer, own]) => ({ reviewer, paths: own })),
    targets: [...targets.values()].sort((first, second) => (first.file < second.file ? -1 : 1)),
  };
}

function scopeOf(given: string, roots: ProjectRoots): { scope: Scope; path: string } {
  const written = normalisePath(given);
  const kind = kindOnDisk(written);
  if (!kind) throw new UsageError(`no such file or folder: ${given}`);
  const isFile = kind === 'file';
  if (isFile && !isSourcePath(written)) throw new UsageError(`not a TypeScript or JavaScript file: ${given}`);
  const path = isFile ? roots.listedFile(written) : roots.listedFolder(written);
  return {
    path,
    scope: { folder: isFile ? folderOf(path) : path, isFile, workingFolder: normalisePath('.') },
  };
}

function refuseBadConfiguration(workspace: Workspace, files: string[]): void {
  const lines = files.flatMap((source) => {
    const { file = '', problems = [] } =
      [workspace.configFor(source), workspace.baselineFor(source)].find((each) => each?.problems.length) ??
      {};
    return problems.map(({ start, message }) => `${shownPlace(workspace, { file, start })}: ${message}`);
  });
  if (lines.length > 0) throw new UsageError([...new Set(lines)].join('\n'));
}
