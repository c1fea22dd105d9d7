import { posix } from 'node:path';
import satisfies from 'semver/functions/satisfies';
import valid from 'semver/functions/valid';
import validRange from 'semver/ranges/valid';
import { getOrCreate, uniqueBy } from '../../collections';
import type { Declaration } from '../declarations';
import { nearestFile, type Folders } from '../disk';
import type { Packages } from '../packages';
import { folderOf, inFolder, relativePath } from '../paths';
import type { Note } from '../workspace';
import { fieldsOf, textOf, type Digest } from './digest';
import { FORMATS, type Digests, type Reading } from './digests';
import { rangeKey } from './yarn';

const BINARY_LOCK_FILE = 'bun.lockb';
export const LOCK_FILE_NAMES = [...FORMATS.keys(), BINARY_LOCK_FILE];

/** One package in one lock file. */
export interface Locked {
  digest: Digest;
  id: string;
  /** Nothing for one that has no released version, such as a package of the repository. */
  version: string | undefined;
}

/** Finds the lock file of each package, and reads none until it is asked about. */
export class LockFiles {
  private readonly files = new Map<string, string | undefined>();
  private readonly readings = new Map<string, Reading>();

  constructor(
    private readonly folders: Folders,
    private readonly packages: Packages,
    private readonly digests: Digests,
  ) {}

  /** Nothing where package.json has since asked for another version. */
  find(name: string, from: string, declaration: Declaration | undefined): Locked | undefined {
    const importer = declaration?.owner.folder ?? this.packages.nearest(from)?.folder ?? from;
    const file = this.fileFor(importer);
    const digest = file === undefined ? undefined : this.read(file).digest;
    if (file === undefined || !digest) return undefined;
    const { installedAs = name, written = '', range = '' } = declaration ?? {};
    const direct = digest.importers.get(relativePath(folderOf(file), importer));
    const exact = direct?.get(installedAs) ?? digest.ranges?.get(rangeKey(installedAs, written));
    const isCovered = direct !== undefined || this.isMeantFor(file, importer);
    const id = exact ?? (isCovered ? (digest.hoisted?.get(installedAs) ?? onlyId(digest, name)) : undefined);
    if (id === undefined) return undefined;
    const version = valid(digest.packages.get(id)?.version) ?? undefined;
    const isStale = version && validRange(range) && !satisfies(version, range, { includePrerelease: true });
    return isStale && !this.isOverridden(installedAs, file, digest) ? undefined : { digest, id, version };
  }

  noteFor(folder: string): Note | undefined {
    const importer = this.packages.nearest(folder)?.folder ?? folder;
    const file = this.fileFor(importer);
    if (file === undefined || !this.isMeantFor(file, importer)) return undefined;
    const { problem } = this.read(file);
    if (problem === undefined) return undefined;
    return { file, message: `${problem}, so versions come from node_modules or package.json` };
  }

  private fileFor(importer: string): string | undefined {
    return getOrCreate(this.files, importer, () => {
      const nearest = nearestFile(this.folders, importer, LOCK_FILE_NAMES);
      if (nearest === undefined) return undefined;
      const folder = folderOf(nearest);
      const manager = textOf(this.packages.nearest(folder)?.fields.packageManager)?.split('@')[0];
      const [chosen] =
        [...FORMATS].find(([name, format]) => format.manager === manager && this.folders.has(folder, name)) ??
        [];
      return chosen === undefined ? nearest : inFolder(folder, chosen);
    });
  }

  private read(file: string): Reading {
    return getOrCreate(this.readings, file, () =>
      posix.basename(file) === BINARY_LOCK_FILE
        ? { problem: 'is binary (the bun.lock of "bun install --save-text-lockfile" can be read)' }
        : this.digests.of(file),
    );
  }

  /** A package below a lock file is installed apart from it, unless the two are one monorepo. */
  private isMeantFor(file: string, importer: string): boolean {
    const folder = folderOf(file);
    return importer === folder || this.packages.nearest(folder)?.hasWorkspaces === true;
  }

  private isOverridden(name: string, file: string, { overrides = [] }: Digest): boolean {
    const fields = this.packages.nearest(folderOf(file))?.fields ?? {};
    const written = [fields.overrides, fields.resolutions, fieldsOf(fields.pnpm).overrides];
    return [...overrides, ...written.flatMap((each) => Object.keys(fieldsOf(each)))].some((selector) =>
      selector
        .replace(/(?<=[^/>])@[^/]*$/, '')
        .split(/\*\*\/|>/)
        .includes(name),
    );
  }
}

/** For a package that is imported and not declared, or whose range was replaced. */
function onlyId({ packages }: Digest, name: string): string | undefined {
  const named = [...packages].filter(([, each]) => each.name === name);
  const [only, other] = uniqueBy(named, ([, { version }]) => version);
  return other ? undefined : only?.[0];
}
