import { Reviewer } from '../reviewer';
import { kindOnDisk } from '../workspace/disk';
import { openWorkspace } from '../open-workspace';
import { isSourcePath, isWithin, normalisePath, relativePath } from '../workspace/paths';
import { projectRootOf } from '../workspace/project-root';
import type { Workspace } from '../workspace/workspace';
import { UsageError } from './usage-error';

/** A source file that the command was asked about, with the reviewer of its project. */
export interface Target {
  file: string;
  reviewer: Reviewer;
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
export function openTargets(paths: readonly string[], usesBaseline = true): Target[] {
  const reviewers = new Map<string, Reviewer>();
  const targets = new Map<string, Target>();
  for (const given of paths.length > 0 ? paths : ['.']) {
    const path = normalisePath(given);
    const kind = kindOnDisk(path);
    if (!kind) throw new UsageError(`no such file or folder: ${given}`);
    if (kind === 'file' && !isSourcePath(path))
      throw new UsageError(`not a TypeScript or JavaScript file: ${given}`);
    const root = projectRootOf(path, normalisePath('.'));
    const reviewer = reviewers.get(root) ?? new Reviewer(openWorkspace(root), usesBaseline);
    reviewers.set(root, reviewer);
    const files =
      kind === 'file' ? [path] : reviewer.workspace.sourceFiles().filter((file) => isWithin(path, file));
    refuseBadConfiguration(reviewer.workspace, kind === 'file' ? files : [`${path}/`, ...files]);
    files.forEach((file) => targets.set(file, targets.get(file) ?? { file, reviewer }));
  }
  return [...targets.values()].sort((first, second) => (first.file < second.file ? -1 : 1));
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
