import { posix } from 'node:path';
import type ts from 'typescript';
import { getOrCreate } from '../collections';
import { ROOM_FOR_SYNTAX } from '../limits';
import type { Baseline } from './config/baseline-file';
import { unusableHostsIn } from './config/hosts';
import type { StoredMeasurements } from './config/measurements-file';
import { checkText, Folders, kindOnDisk, readContents } from './disk';
import { FileVersion } from './file-version';
import { Layout } from './layout';
import type { Digests } from './lock-files/digests';
import { LOCK_FILE_NAMES } from './lock-files/lock-files';
import { folderOf, isSourcePath, isWithin, relativePath } from './paths';
import { isUnderManifest } from './extension-code';
import { isBundle, roleByPath, roleByText } from './roles';
import type {
  CompilerSettings,
  FileConfig,
  FileRole,
  Note,
  PackageInfo,
  Position,
  Resolution,
  Workspace,
} from './workspace';

const SETTINGS_FILE = /\/((package|manifest|seawall.*|[jt]sconfig.*)\.json|\.gitignore|[^/]+\.ya?ml)$/;

export class DiskWorkspace implements Workspace {
  revision = 0;
  private parsedCharacters = 0;
  private layout: Layout;
  private readonly unsaved = new Map<string, string>();
  private readonly versions = new Map<string, FileVersion>();
  private readonly roles = new Map<string, FileRole>();
  private readonly searches = new Map<string, string[]>();
  private layoutRevision = 0;
  /** The revision of each file's last edit, since the layout changed. */
  private readonly edits = new Map<string, number>();

  /** `ruleIds` are those that a seawall.json may name. */
  constructor(
    readonly root: string,
    private readonly ruleIds: readonly string[],
    private readonly digests: Digests,
  ) {
    this.layout = this.freshLayout();
  }

  sourceFiles(): readonly string[] {
    return this.layout.listing.sources;
  }

  configFiles(): readonly string[] {
    return this.layout.listing.configs;
  }

  yamlFiles(): readonly string[] {
    return this.layout.listing.yaml;
  }

  text(file: string): string | undefined {
    return this.version(file).text;
  }

  contentHash(file: string): string {
    return this.version(file).hash;
  }

  editedSince(revision: number): readonly string[] | undefined {
    if (revision < this.layoutRevision) return undefined;
    return [...this.edits].flatMap(([file, editedAt]) => (editedAt > revision ? file : []));
  }

  syntax(file: string, keep?: 'if-room'): ts.SourceFile | undefined {
    const version = this.version(file);
    if (version.tree || this.role(file) === 'bundle') return version.tree;
    const tree = version.parse();
    if (keep && this.parsedCharacters > ROOM_FOR_SYNTAX) version.tree = undefined;
    else this.parsedCharacters += tree?.text.length ?? 0;
    return tree;
  }

  releaseSyntax(): void {
    this.versions.forEach((version) => (version.tree = undefined));
    this.parsedCharacters = 0;
  }

  role(file: string): FileRole {
    const role = this.roles.get(file) ?? this.judgeRole(file);
    this.roles.set(file, role);
    return role;
  }

  filesContaining(text: string): readonly string[] {
    return getOrCreate(this.searches, text, () =>
      this.sourceFiles().filter((file) => this.role(file) === 'server' && this.text(file)?.includes(text)),
    );
  }

  resolve(specifier: string, importer: string): Resolution {
    return this.layout.resolver.resolve(specifier, importer);
  }

  sharesAlias(specifier: string, file: string, example: string, importer: string): boolean {
    return this.layout.resolverWith(file).sharesAlias(specifier, file, example, importer);
  }

  position(file: string, offset: number): Position {
    return this.version(file).position(offset);
  }

  packageOf(file: string): PackageInfo | undefined {
    return this.layout.packages.nearest(folderOf(file));
  }

  openRangeOf(packageName: string, importer: string): string | undefined {
    return this.layout.versions.openRangeOf(packageName, folderOf(importer));
  }

  versionOf(packageName: string, importer: string): string | undefined {
    return this.layout.versions.versionOf(packageName, folderOf(importer));
  }

  networkClientOf(packageName: string, importer: string): string | undefined {
    return this.layout.versions.networkClientOf(packageName, folderOf(importer));
  }

  compilerSettingsFor(file: string): CompilerSettings {
    return this.layout.tsconfigs.settingsOf(folderOf(file));
  }

  configFor(file: string): FileConfig {
    return this.layout.configs.of(file);
  }

  baselineFor(file: string): Baseline | undefined {
    return this.layout.baselineIn(folderOf(file));
  }

  measurementsFor(file: string): StoredMeasurements | undefined {
    return this.layout.measurementsIn(folderOf(file));
  }

  notesFor(file: string): readonly Note[] {
    const role = this.role(file);
    if (role !== 'server' && role !== 'unreadable') return [];
    const { problem } = this.version(file);
    if (problem) return [{ file, message: `was not reviewed: it ${problem}` }];
    const { tsconfigs, packages, lockFiles } = this.layout;
    const folder = folderOf(file);
    const { file: configFile = '', config } = this.configFor(file);
    const stored = this.measurementsFor(file);
    return [
      ...tsconfigs.nearest(folder).notes,
      packages.nearest(folder)?.note,
      lockFiles.noteFor(folder),
      stored?.problem === undefined
        ? undefined
        : { file: stored.file, message: `is not used: it ${stored.problem}` },
      ...unusableHostsIn(config.dependencies).map((message) => ({ file: configFile, message })),
    ].filter((note) => note !== undefined);
  }

  setUnsaved(file: string, text: string | undefined): void {
    const before = this.text(file);
    if (text === undefined) this.unsaved.delete(file);
    else this.unsaved.set(file, text.replace(/^\uFEFF/, ''));
    if (text !== undefined && before === this.unsaved.get(file)) return;
    const comesOrGoes = text === undefined ? !kindOnDisk(file) : before === undefined;
    this.forget([file], comesOrGoes || !isSourcePath(file));
  }

  changedOnDisk(reported: readonly string[]): void {
    const paths = reported.filter((path) => this.mayMatter(path));
    const isEdit = (path: string): boolean =>
      isSourcePath(path) && this.layout.folders.kindOf(path) === 'file' && kindOnDisk(path) === 'file';
    const others = paths.filter((path) => !isEdit(path));
    const folders = others.filter((path) => !isSourcePath(path));
    const inside = [...this.versions.keys()].filter((file) =>
      folders.some((folder) => isWithin(folder, file)),
    );
    const stale = [...paths, ...inside].filter((file) => !this.unsaved.has(file));
    if (stale.length + others.length > 0) this.forget(stale, others.length > 0);
  }

  /** Logs, images and git's own files change often and alter no answer. */
  private mayMatter(path: string): boolean {
    // Whatever was read matters, such as a tsconfig's base in node_modules.
    if (this.versions.has(path)) return true;
    if (/(^|\/)(\.git\/|node_modules\/(?!.*package\.json$))/.test(relativePath(this.root, path)))
      return false;
    const { folders } = this.layout;
    const name = posix.basename(path);
    const isInput = isSourcePath(path) || SETTINGS_FILE.test(path) || LOCK_FILE_NAMES.includes(name);
    // Nothing is listed outside the root, so a neighbour that comes or goes changes nothing.
    if (!isWithin(this.root, path))
      return isInput ? folders.wasRead(folderOf(path)) : folders.wasReadWithin(path);
    return isInput || folders.wasRead(path) || kindOnDisk(path) === 'folder';
  }

  private forget(files: readonly string[], changesLayout: boolean): void {
    this.revision++;
    for (const file of files) {
      this.parsedCharacters -= this.versions.get(file)?.tree?.text.length ?? 0;
      this.versions.delete(file);
      this.roles.delete(file);
    }
    this.searches.clear();
    if (!changesLayout) return files.forEach((file) => this.edits.set(file, this.revision));
    this.edits.clear();
    this.layoutRevision = this.revision;
    this.layout = this.freshLayout();
    this.roles.clear();
  }

  private freshLayout(): Layout {
    return new Layout(
      this.root,
      (file) => this.text(file),
      new Folders([...this.unsaved.keys()]),
      this.ruleIds,
      this.digests,
    );
  }

  private version(file: string): FileVersion {
    let version = this.versions.get(file);
    if (!version) {
      const unsaved = this.unsaved.get(file);
      version = new FileVersion(file, unsaved === undefined ? readContents(file) : checkText(unsaved));
      this.versions.set(file, version);
    }
    return version;
  }

  private judgeRole(file: string): FileRole {
    const { configs, folders, listing } = this.layout;
    const isNew = this.unsaved.has(file) && isSourcePath(file) && !kindOnDisk(file);
    if (!(listing.isListed.has(file) || isNew) || configs.excludes(file)) return 'excluded';
    const alsoReviewed: readonly FileRole[] = configs.of(file).config.alsoReview;
    const byPath = roleByPath(this.root, relativePath(this.root, file), folders);
    if (byPath && !alsoReviewed.includes(byPath)) return byPath;
    const text = this.text(file);
    if (text === undefined) return 'unreadable';
    if (isBundle(file, text)) return 'bundle';
    const owner = this.packageOf(file);
    const top = owner?.folder ?? this.root;
    const byText = roleByText(
      text,
      owner,
      isUnderManifest(folderOf(file), top, folders, (each) => this.text(each)),
    );
    return alsoReviewed.includes(byText) ? 'server' : byText;
  }
}
