import minVersion from 'semver/ranges/min-version';
import validRange from 'semver/ranges/valid';
import { getOrCreate } from '../collections';
import type { Declaration, Declarations } from './declarations';
import type { LockFiles, Locked } from './lock-files/lock-files';
import { networkClientBehind } from './lock-files/network-client';
import type { Packages } from './packages';

/** What is known of the packages that a folder's code imports. */
export class Versions {
  private readonly versions = new Map<string, string | undefined>();
  private readonly networkClients = new Map<string, string | undefined>();

  constructor(
    private readonly packages: Packages,
    private readonly declarations: Declarations,
    private readonly lockFiles: LockFiles,
  ) {}

  /** The lock file comes first, so that the answer is the same whatever is installed. */
  versionOf(name: string, folder: string): string | undefined {
    return getOrCreate(this.versions, `${name}\0${folder}`, () => {
      const range = this.openRangeOf(name, folder);
      return range === undefined ? this.settled(name, folder) : minVersion(range)?.version;
    });
  }

  networkClientOf(name: string, folder: string): string | undefined {
    return getOrCreate(this.networkClients, `${name}\0${this.packages.nearest(folder)?.folder}`, () => {
      const locked = this.locked(name, folder);
      return locked && networkClientBehind(locked);
    });
  }

  /** What package.json allows, where nothing says which of those versions is in use. */
  openRangeOf(name: string, folder: string): string | undefined {
    const { range = '' } = this.declarationOf(name, folder) ?? {};
    return /\d/.test(range) && validRange(range) && !this.settled(name, folder) ? range : undefined;
  }

  private settled(name: string, folder: string): string | undefined {
    const { installedAs = name } = this.declarationOf(name, folder) ?? {};
    return this.locked(name, folder)?.version ?? this.packages.installed(installedAs, folder)?.version;
  }

  private locked(name: string, folder: string): Locked | undefined {
    return this.lockFiles.find(name, folder, this.declarationOf(name, folder));
  }

  private declarationOf(name: string, folder: string): Declaration | undefined {
    return this.declarations.of(name, folder) ?? this.declarations.aliasOf(name, folder);
  }
}
