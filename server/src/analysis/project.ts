import type ts from 'typescript';
import { WHOLE_MODULE } from '../facts/file-facts';
import type { Posting } from '../facts/project-index';
import type { FileReach } from '../facts/reach';
import { Memo } from '../queries/memo';
import { Tracker } from '../queries/reads';
import type { Workspace } from '../workspace/workspace';
import { ANY_GROUP, inputKey, INPUTS, inputsOf, type InputName } from './inputs';
import { query } from './query';

type TrackedWorkspace = Pick<
  Workspace,
  'root' | 'syntax' | 'resolve' | 'configFor' | 'packageOf' | 'versionOf' | 'openRangeOf'
>;
type Reader<Name extends InputName> = (typeof INPUTS)[Name]['read'];
type Given<Name extends InputName> =
  Parameters<Reader<Name>> extends [Workspace, ...infer Rest] ? Rest : never;

/** The answers about a workspace, or about one group of its packages. It notes every read that they rest on. */
export class Project {
  readonly project = this;
  readonly memo: Memo;
  readonly tables = new Map<unknown, unknown>();
  readonly workspace: TrackedWorkspace;
  /** How much text it holds as syntax trees of files that have been edited since. */
  supersededCharacters = 0;
  private readonly treeSizes = new Map<string, number>();

  constructor(
    private readonly files: Workspace,
    private readonly tracker = new Tracker(inputsOf(files)),
    private readonly group = ANY_GROUP,
  ) {
    this.memo = new Memo(tracker);
    // Answers hold nodes, so a file must keep one tree for as long as its content stays the same.
    const syntax = query((_: Project, file: string) => this.parse(file));
    this.workspace = {
      root: files.root,
      syntax: (file) => syntax(this, file),
      resolve: (specifier, importer) => this.read('resolution', specifier, importer),
      configFor: (file) => this.read('config', file),
      packageOf: (file) => this.read('package', file),
      versionOf: (name, importer) => this.read('version', name, importer),
      openRangeOf: (name, importer) => this.read('openRange', name, importer),
    };
  }

  /** The server files that may refer to something by this name and, if a pattern is given, match it. */
  sourcesUsing(name: string, pattern?: RegExp): readonly ts.SourceFile[] {
    return this.sourcesWith('name', name, pattern);
  }

  sourcesInheritingFrom(name: string): readonly ts.SourceFile[] {
    return this.sourcesWith('heritage', name);
  }

  sourcesImporting(packageName: string): readonly ts.SourceFile[] {
    return this.sourcesWith('package', packageName);
  }

  /** The names that other files give to a file's default export, or to its whole `module.exports`. */
  defaultNamesOf(file: string): readonly string[] {
    return this.read('defaultNames', file);
  }

  /** Told without parsing the file. */
  mayExport(file: string, name: string): boolean {
    const names = exportedNames(this, file);
    return names.has(name) || names.has(WHOLE_MODULE);
  }

  reachOf(file: string): FileReach | undefined {
    return this.read('reach', file);
  }

  read<Name extends InputName>(name: Name, ...given: Given<Name>): ReturnType<Reader<Name>> {
    this.tracker.readInput(inputKey(name, given as string[]));
    const read = INPUTS[name].read as (workspace: Workspace, ...given: unknown[]) => ReturnType<Reader<Name>>;
    return read(this.files, ...given);
  }

  private sourcesWith(posting: Posting, key: string, pattern?: RegExp): readonly ts.SourceFile[] {
    return sourcesWith(this, this.group, posting, key, pattern?.source ?? '', pattern?.flags ?? '');
  }

  private parse(file: string): ts.SourceFile | undefined {
    this.read('content', file);
    const source = this.files.syntax(file);
    this.supersededCharacters += this.treeSizes.get(file) ?? 0;
    this.treeSizes.set(file, source?.text.length ?? 0);
    return source;
  }
}

const sourcesWith = query(
  (project: Project, group: string, posting: Posting, key: string, pattern: string, flags: string) =>
    project
      .read('files', group, posting, key, pattern, flags)
      .flatMap((file) => project.workspace.syntax(file) ?? []),
);

const exportedNames = query((project: Project, file: string) => new Set(project.read('exports', file)));
