import { posix } from 'node:path';
import picomatch from 'picomatch';
import ts from 'typescript';
import type { Folders } from './disk';
import { folderOf, foldersUpFrom, inFolder, isWithin, relativePath } from './paths';
import type { CompilerSettings, Note } from './workspace';

export interface Tsconfig {
  file?: string;
  /** Only what module resolution needs. */
  options: ts.CompilerOptions;
  notes: Note[];
}

interface TsconfigHost {
  folders: Folders;
  textOf(file: string): string | undefined;
  /** The folder of one of the repository's own packages. */
  folderOfPackage(name: string): string | undefined;
}

const NAMES = ['tsconfig.json', 'jsconfig.json', 'tsconfig.base.json'];
const BASE_NOT_FOUND = [5083, 6053];
/** The most lenient resolution, as an import that the project's own tools accept must never be lost. */
const LENIENT: ts.CompilerOptions = {
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  allowJs: true,
  resolveJsonModule: false,
};
const NONE: Tsconfig = { options: LENIENT, notes: [] };

export class Tsconfigs {
  private readonly byFolder = new Map<string, Tsconfig>();

  constructor(private readonly host: TsconfigHost) {}

  nearest(folder: string): Tsconfig {
    let found = this.byFolder.get(folder);
    if (!found) {
      const name = NAMES.find((each) => this.host.folders.has(folder, each));
      const parent = foldersUpFrom(folder)[1];
      const inherited =
        parent === undefined || this.host.folders.has(folder, '.git') ? NONE : this.nearest(parent);
      found = name ? this.read(inFolder(folder, name), inherited) : inherited;
      this.byFolder.set(folder, found);
    }
    return found;
  }

  settingsOf(folder: string): CompilerSettings {
    const { file } = this.nearest(folder);
    if (file === undefined) return { builds: [], checksNulls: true };
    const home = folderOf(file);
    const configs = [...this.host.folders.entries(home).keys()]
      .filter((name) => /^[jt]sconfig(\..+)?\.json$/.test(name))
      .map((name) => this.parse(inFolder(home, name)));
    return {
      builds: configs.map((config) => (source) => takesIn(config, home, source)),
      checksNulls: configs.some(({ options }) => (options.strictNullChecks ?? options.strict) !== false),
    };
  }

  private read(file: string, inherited: Tsconfig): Tsconfig {
    const { options, projectReferences = [], notes } = this.parse(file);
    // A solution-style tsconfig leaves its aliases to the projects that it refers to.
    const referenced = projectReferences
      .filter(({ path }) => folderOf(path) === folderOf(file) && path.endsWith('.json'))
      .map(({ path }) => this.parse(path).options);
    const aliased =
      [options, ...referenced].find(({ paths, baseUrl }) => paths ?? baseUrl) ?? inherited.options;
    const { paths, baseUrl, pathsBasePath, rootDirs } = aliased;
    return { file, options: { ...LENIENT, paths, baseUrl, pathsBasePath, rootDirs }, notes };
  }

  private parse(file: string): ts.ParsedCommandLine & { notes: Note[] } {
    const readFile = (path: string): string | undefined => this.host.textOf(this.withOwnPackages(path));
    const { config = {}, error } = ts.parseConfigFileTextToJson(file, readFile(file) ?? '');
    const host = {
      useCaseSensitiveFileNames: true,
      readDirectory: () => [],
      fileExists: (path: string) => readFile(path) !== undefined,
      readFile,
    };
    const parsed = ts.parseJsonConfigFileContent(config, host, folderOf(file), undefined, file);
    const missing = parsed.errors.find(({ code }) => BASE_NOT_FOUND.includes(code));
    const notes = [error, missing].flatMap((problem) => {
      const cause = problem && ts.flattenDiagnosticMessageText(problem.messageText, ' ');
      const flaw = problem === error ? 'is not valid' : 'extends a file that is missing';
      return cause ? [{ file, message: `${flaw}, so its path aliases may not be followed: ${cause}` }] : [];
    });
    return { ...parsed, notes };
  }

  /** Lets `extends` find a package of the repository that has not been linked into node_modules. */
  private withOwnPackages(path: string): string {
    const [, name, rest] = /\/node_modules\/((?:@[^/]+\/)?[^/]+)\/(.*)$/.exec(path) ?? [];
    const folder = name && this.host.folderOfPackage(name);
    return folder && rest ? inFolder(folder, rest) : path;
  }
}

function takesIn({ raw, options }: ts.ParsedCommandLine, folder: string, file: string): boolean {
  const matches = (patterns: unknown): boolean =>
    Array.isArray(patterns) &&
    patterns.some((pattern) => {
      const glob = posix.join('.', String(pattern)).replace(/\/$/, '');
      return glob === '.' || picomatch.isMatch(relativePath(folder, file), [glob, `${glob}/**`]);
    });
  const isListed =
    matches(raw.files) || (matches(raw.include ?? (raw.files ? [] : ['.'])) && !matches(raw.exclude));
  return isListed && isWithin(options.rootDir?.replace(/(?<=.)\/$/, '') ?? folder, file);
}
