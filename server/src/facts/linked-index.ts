import { isDeepStrictEqual } from 'node:util';
import { append, getOrCreate } from '../collections';
import type { Workspace } from '../workspace/workspace';
import { isImportedByBrowser, loadsAtRunTime } from './browser-imports';
import type { FactStore } from './fact-store';
import type { FileFacts } from './file-facts';
import type { IndexedFile, LinkedFiles } from './indexed-file';
import { PackageGroups } from './package-groups';
import { defaultNamesIn, keysOf, linked, type Posting, type ProjectIndex } from './project-index';
import { Reach, type FileReach } from './reach';
import { seedsOf } from './seeds';

const POSTINGS: readonly Posting[] = ['name', 'heritage', 'package'];

/** The server files, and the files that they lead to, under one layout of the workspace. */
export class LinkedIndex implements ProjectIndex, LinkedFiles {
  private readonly files = new Map<string, IndexedFile>();
  private readonly serverFiles = new Set<string>();
  private readonly postings = {
    name: table(),
    heritage: table(),
    package: table(),
    importer: table(),
    method: table(),
  };
  private readonly reach: Reach;
  private readonly browserImports = new Map<string, boolean>();
  private groups?: PackageGroups;

  constructor(
    private readonly workspace: Workspace,
    private readonly store: FactStore,
  ) {
    this.reach = new Reach(this, seedsOf(workspace));
    this.add(workspace.sourceFiles().filter((file) => workspace.role(file) === 'server'));
  }

  /** For edits of source files, which leave every import leading where it did. */
  update(edited: readonly string[]): void {
    const changed = edited.filter((file) => {
      const role = this.workspace.role(file);
      const before = this.files.get(file);
      if (role !== 'server' || !this.serverFiles.has(file)) this.browserImports.clear();
      if (!before && role !== 'server' && !this.postings.importer.has(file)) return false;
      const facts = this.store.of(file);
      const keepsRole = this.serverFiles.has(file) === (role === 'server');
      if (keepsRole && isDeepStrictEqual(before?.facts, facts)) return false;
      if (!keepsRole || !isDeepStrictEqual(before?.facts.imports, facts?.imports)) this.groups = undefined;
      if (before) this.remove(before);
      return true;
    });
    this.add(changed);
  }

  factsOf(file: string): FileFacts | undefined {
    return this.store.of(file);
  }

  filesWith(posting: Posting, key: string): readonly string[] {
    return (this.postings[posting].get(key) ?? [])
      .flatMap(({ file }) => (this.serverFiles.has(file) ? file : []))
      .sort();
  }

  defaultNamesOf(file: string): readonly string[] {
    const importers = this.importersOf(file).filter((importer) => this.serverFiles.has(importer.file));
    return [...new Set(importers.flatMap((importer) => defaultNamesIn(importer, file)))].sort();
  }

  groupOf(file: string): string {
    return (this.groups ??= new PackageGroups(this.workspace, this.filesInUse())).of(file);
  }

  reachOf(file: string): FileReach | undefined {
    return this.reach.of(file);
  }

  isImportedOnlyByBrowser(file: string): boolean {
    const isServerSide = (importer: IndexedFile): boolean =>
      this.serverFiles.has(importer.file) && loadsAtRunTime(importer, file);
    return (
      this.factsOf(file)?.isServerOnly === false &&
      !this.importersOf(file).some(isServerSide) &&
      getOrCreate(this.browserImports, file, () => isImportedByBrowser(this.workspace, this.store, file))
    );
  }

  get(file: string): IndexedFile | undefined {
    return this.files.get(file);
  }

  importersOf(file: string): readonly IndexedFile[] {
    return this.postings.importer.get(file) ?? [];
  }

  definersOf(method: string): readonly IndexedFile[] {
    return this.postings.method.get(method) ?? [];
  }

  /** After edits the index may hold files that nothing imports any longer. */
  private filesInUse(): IndexedFile[] {
    const used = new Set(this.serverFiles);
    const files: IndexedFile[] = [];
    for (const file of used) {
      const indexed = this.files.get(file);
      if (!indexed) continue;
      files.push(indexed);
      importedFiles(indexed).forEach((target) => used.add(target));
    }
    return files;
  }

  private add(files: readonly string[]): void {
    const pending = new Set(files);
    const added: IndexedFile[] = [];
    for (const file of pending) {
      const facts = this.store.of(file);
      if (!facts) continue;
      const indexed = linked(this.workspace, file, facts);
      added.push(indexed);
      this.files.set(file, indexed);
      if (this.workspace.role(file) === 'server') this.serverFiles.add(file);
      this.forEachPosting(indexed, (postings, key) => append(postings, key, indexed));
      for (const target of importedFiles(indexed)) if (!this.files.has(target)) pending.add(target);
    }
    this.reach.add(added);
  }

  private remove(indexed: IndexedFile): void {
    this.files.delete(indexed.file);
    this.serverFiles.delete(indexed.file);
    this.forEachPosting(indexed, (postings, key) =>
      postings.set(key, postings.get(key)?.filter((each) => each !== indexed) ?? []),
    );
  }

  private forEachPosting(indexed: IndexedFile, act: (postings: Table, key: string) => void): void {
    for (const posting of POSTINGS)
      keysOf(indexed, posting).forEach((key) => act(this.postings[posting], key));
    importedFiles(indexed).forEach((file) => act(this.postings.importer, file));
    new Set(indexed.facts.summaries.flatMap(({ methods }) => methods)).forEach((name) =>
      act(this.postings.method, name),
    );
  }
}

type Table = Map<string, IndexedFile[]>;

function table(): Table {
  return new Map();
}

function importedFiles({ targets }: IndexedFile): Set<string> {
  const files = new Set<string>();
  for (const target of targets.values()) if (target.kind === 'file') files.add(target.file);
  return files;
}
