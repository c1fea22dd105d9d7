import picomatch from 'picomatch';
import type { Folders } from '../disk';
import { folderOf, foldersUpFrom, inFolder, relativePath } from '../paths';
import type { FileConfig } from '../workspace';
import { DEFAULT_CONFIG, parseConfig } from './parse-config';

export const CONFIG_NAME = 'seawall.json';

/** The seawall.json that applies to each file. */
export class Configs {
  private readonly byFolder = new Map<string, FileConfig>();
  private readonly byFile = new Map<string, FileConfig>();
  private readonly matchers = new Map<string[], picomatch.Matcher>();

  constructor(
    private readonly root: string,
    private readonly folders: Folders,
    private readonly textOf: (file: string) => string | undefined,
    private readonly ruleIds: readonly string[],
  ) {}

  of(file: string): FileConfig {
    const found = this.byFile.get(file) ?? this.withOverrides(this.nearest(folderOf(file)), file);
    this.byFile.set(file, found);
    return found;
  }

  /** Whether `include` or `exclude` leaves a file out. */
  excludes(file: string): boolean {
    const { folder, config } = this.of(file);
    const matches = (globs: string[] | undefined): boolean | undefined =>
      globs && this.matches(globs, folder, file);
    return matches(config.exclude) === true || matches(config.include) === false;
  }

  private nearest(folder: string): FileConfig {
    const found = this.byFolder.get(folder) ?? this.read(folder);
    this.byFolder.set(folder, found);
    return found;
  }

  private read(folder: string): FileConfig {
    if (this.folders.has(folder, CONFIG_NAME)) {
      const file = inFolder(folder, CONFIG_NAME);
      const text = this.textOf(file);
      const unreadable = [{ start: 0, end: 0, message: 'cannot be read as text; save it as UTF-8' }];
      return {
        file,
        folder,
        ...(text === undefined
          ? { config: DEFAULT_CONFIG, problems: unreadable }
          : parseConfig(text, this.ruleIds)),
      };
    }
    const parent = this.folders.has(folder, '.git') ? undefined : foldersUpFrom(folder)[1];
    return parent
      ? this.nearest(parent)
      : { file: undefined, folder: this.root, config: DEFAULT_CONFIG, problems: [] };
  }

  private withOverrides(base: FileConfig, file: string): FileConfig {
    const { folder, config } = base;
    const overrides = config.overrides.filter(({ files }) => this.matches(files, folder, file));
    if (overrides.length === 0) return base;
    return {
      ...base,
      config: { ...config, rules: Object.assign({}, config.rules, ...overrides.map(({ rules }) => rules)) },
    };
  }

  /** A pattern that names a folder covers what is in it, and one with no slash applies at any depth. */
  private matches(globs: string[], folder: string, file: string): boolean {
    let matcher = this.matchers.get(globs);
    if (!matcher) {
      const expand = (glob: string): string[] => {
        const pattern = glob.replace(/\/$/, '');
        const anchored = pattern.includes('/') ? pattern.replace(/^\.?\//, '') : `**/${pattern}`;
        return pattern === '.' ? ['**'] : [anchored, `${anchored}/**`];
      };
      const wanted = globs.filter((glob) => !glob.startsWith('!')).flatMap(expand);
      const ignore = globs.filter((glob) => glob.startsWith('!')).flatMap((glob) => expand(glob.slice(1)));
      this.matchers.set(globs, (matcher = picomatch(wanted, { dot: true, ignore })));
    }
    return matcher(relativePath(folder, file));
  }
}
