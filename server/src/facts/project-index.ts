import { packageNameOf } from '../catalog/lookup';
import type { Resolution, Workspace } from '../workspace/workspace';
import type { FileFacts } from './file-facts';
import type { IndexedFile } from './indexed-file';
import type { FileReach } from './reach';

/** What a file can be looked up by: a name that it uses, one that it inherits from, or a package that it imports. */
export type Posting = 'name' | 'heritage' | 'package';

/** The facts of a workspace's files, linked by their imports. It follows the workspace's changes by itself. */
export interface ProjectIndex {
  factsOf(file: string): FileFacts | undefined;
  /** The files of role `server`, sorted. */
  filesWith(posting: Posting, key: string): readonly string[];
  /** What server files call this file's default export. */
  defaultNamesOf(file: string): readonly string[];
  groupOf(file: string): string;
  /** Nothing where any of its code may reach a client. */
  reachOf(file: string): FileReach | undefined;
  /** A browser file imports it, and no server file does. */
  isImportedOnlyByBrowser(file: string): boolean;
}

export function linked(workspace: Workspace, file: string, facts: FileFacts): IndexedFile {
  const targets = new Map<string, Resolution>();
  for (const { specifier } of facts.imports) targets.set(specifier, workspace.resolve(specifier, file));
  return { file, facts, targets };
}

export function keysOf({ facts, targets }: IndexedFile, posting: Posting): readonly string[] {
  if (posting !== 'package') return posting === 'name' ? facts.names : facts.heritage;
  const names = [...targets].flatMap(([specifier, target]) =>
    target.kind === 'package' ? target.name : target.kind === 'missing' ? packageNameOf(specifier) : [],
  );
  return [...new Set(names)];
}

export function leadsTo({ targets }: IndexedFile, specifier: string, file: string): boolean {
  const target = targets.get(specifier);
  return target?.kind === 'file' && target.file === file;
}

export function defaultNamesIn(importer: IndexedFile, file: string): string[] {
  return importer.facts.defaultNames.flatMap(({ specifier, name }) =>
    leadsTo(importer, specifier, file) ? name : [],
  );
}
