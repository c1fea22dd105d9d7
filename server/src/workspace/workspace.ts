import type ts from 'typescript';
import type { Baseline } from './config/baseline-file';
import type { StoredMeasurements } from './config/measurements-file';
import type { ConfigProblem } from './config/parse-config';
import type { Config } from './config/schema';

/**
 * The files under one root, as the analysis sees them: unsaved text first, then the disk.
 * Paths are absolute and use `/`. Text has no byte-order mark, and offsets count UTF-16 units of it.
 */
export interface Workspace {
  readonly root: string;
  /** Grows whenever an answer given here may have changed. */
  readonly revision: number;
  /** Set where this is another workspace with other text in some files. */
  readonly overlays?: { base: Workspace; files: readonly string[] };
  /** The source files that were edited after a revision. Nothing if files came or went, or settings changed. */
  editedSince(revision: number): readonly string[] | undefined;

  /** Every TypeScript and JavaScript file that is not git-ignored or in node_modules, sorted. */
  sourceFiles(): readonly string[];
  /** Every seawall.json under the root. */
  configFiles(): readonly string[];
  /** Every YAML file but lock files. Some say how a service is deployed. */
  yamlFiles(): readonly string[];
  /** The text of any file, source or not. */
  text(file: string): string | undefined;
  /** Equal for equal text, and empty for a file that has none. */
  contentHash(file: string): string;
  /** The same tree, with parent pointers, until the file changes or `releaseSyntax` is called. */
  syntax(file: string, keep?: 'if-room'): ts.SourceFile | undefined;
  releaseSyntax(): void;
  /** Judged from the path and the text, without parsing. */
  role(file: string): FileRole;
  /** The files of role `server` that hold a text, sorted. It reads them all, so it is for fixes and not for reviews. */
  filesContaining(text: string): readonly string[];
  resolve(specifier: string, importer: string): Resolution;
  /** Whether a specifier would lead to a file, which may be new, through the same declared alias as an example. */
  sharesAlias(specifier: string, file: string, example: string, importer: string): boolean;
  /** Starts at 1 for both line and column. */
  position(file: string, offset: number): Position;

  /** The nearest package.json at or above the file. */
  packageOf(file: string): PackageInfo | undefined;
  /** The version in the lock file or, failing that, the installed one, or the lowest declared one. */
  versionOf(packageName: string, importer: string): string | undefined;
  /** The network client that a package depends on, at any depth, as the lock file has it. */
  networkClientOf(packageName: string, importer: string): string | undefined;
  /** The declared range, where neither a lock file nor an installation settles the version. */
  openRangeOf(packageName: string, importer: string): string | undefined;
  /** What the nearest tsconfig, and those beside it, ask of new code. */
  compilerSettingsFor(file: string): CompilerSettings;
  /** The nearest seawall.json with its overrides applied, or the defaults. */
  configFor(file: string): FileConfig;
  /** The nearest baseline at or above the file. */
  baselineFor(file: string): Baseline | undefined;
  /** The nearest seawall-measurements.json at or above the file. */
  measurementsFor(file: string): StoredMeasurements | undefined;
  /** What kept the file, or the settings and lock file that it needs, from being read in full. */
  notesFor(file: string): readonly Note[];

  /** Sets a file's unsaved text, or with `undefined` goes back to the disk. */
  setUnsaved(file: string, text: string | undefined): void;
  /** Reports files or folders that were created, changed or deleted on disk. */
  changedOnDisk(paths: readonly string[]): void;
}

/** Only `server` files get findings. Imports are followed into all but `bundle` and `unreadable` ones. */
export type FileRole =
  | 'server'
  | 'browser'
  | 'extension'
  | 'test'
  | 'example'
  | 'generated'
  | 'declaration'
  | 'excluded'
  | 'bundle'
  | 'unreadable';

/** Nothing in node_modules is ever resolved to a file, so answers do not depend on what is installed. */
export type Resolution =
  | { kind: 'file'; file: string }
  /** `name` has no `node:` prefix; `subpath` is empty or like `lib/core`. */
  | { kind: 'package'; name: string; subpath: string }
  /** A relative path or an alias that leads to no source file. */
  | { kind: 'missing' }
  /** JSON, styles, images and the like. */
  | { kind: 'asset' };

export interface Position {
  line: number;
  column: number;
}

export interface PackageInfo {
  manifest: string;
  folder: string;
  name: string | undefined;
  isModule: boolean;
  /** It is the root of a monorepo. */
  hasWorkspaces: boolean;
  /** The files of its `bin`, as they are written there, by the command's name. */
  commands: Readonly<Record<string, string>>;
  /** Declared ranges of every kind of dependency. */
  dependencies: Readonly<Record<string, string>>;
}

export interface CompilerSettings {
  /** For each tsconfig, whether its `include`, `exclude` and `rootDir` take in a file. */
  builds: ((file: string) => boolean)[];
  /** False only where every one of them says that it is off. */
  checksNulls: boolean;
}

export interface FileConfig {
  /** The seawall.json that applies, if there is one. */
  file: string | undefined;
  /** What the paths in it are relative to. */
  folder: string;
  config: Config;
  /** With any, `config` holds the defaults. */
  problems: ConfigProblem[];
}

export interface Note {
  file: string;
  message: string;
}
