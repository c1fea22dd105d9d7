import { posix } from 'node:path';
import type { Workspace } from '../workspace/workspace';
import type { FactStore } from './fact-store';
import type { IndexedFile } from './indexed-file';
import { leadsTo, linked, type ProjectIndex } from './project-index';

/** A browser file that imports this one, directly or through others. */
export function browserImporterOf(
  workspace: Workspace,
  index: ProjectIndex,
  file: string,
): string | undefined {
  const origins = new Map(browserFiles(workspace).map((root) => [root, root]));
  for (const [current, origin] of origins) {
    const facts = index.factsOf(current);
    if (!facts || facts.isServerOnly) continue;
    if (current === file) return origin;
    for (const { specifier, isTypeOnly } of facts.imports) {
      const target = isTypeOnly ? undefined : workspace.resolve(specifier, current);
      if (target?.kind === 'file' && !origins.has(target.file)) origins.set(target.file, origin);
    }
  }
  return undefined;
}

/** Only browser files that hold the file's name are parsed. An index is imported by other names, so it never counts. */
export function isImportedByBrowser(workspace: Workspace, store: FactStore, file: string): boolean {
  const stem = posix.parse(file).name;
  if (stem === 'index') return false;
  return browserFiles(workspace).some((other) => {
    const facts = store.known(other) ?? (workspace.text(other)?.includes(stem) ? store.of(other) : undefined);
    if (!facts || facts.isServerOnly) return false;
    const imports = facts.imports.filter(({ specifier }) => specifier.includes(stem));
    return imports.length > 0 && loadsAtRunTime(linked(workspace, other, { ...facts, imports }), file);
  });
}

export function loadsAtRunTime(importer: IndexedFile, file: string): boolean {
  return importer.facts.imports.some(
    ({ specifier, isTypeOnly }) => !isTypeOnly && leadsTo(importer, specifier, file),
  );
}

function browserFiles(workspace: Workspace): string[] {
  return workspace.sourceFiles().filter((file) => workspace.role(file) === 'browser');
}
