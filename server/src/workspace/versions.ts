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
      const { installedAs = name, range = '' } = this.declarationOf(name, folder) ?? {};
      const lowest = /\d/.test(range) && validRange(range) ? minVersion(range)?.version : undefined;
      return (
        this.locked(name, folder)?.version ?? this.packages.installed(installedAs, folder)?.version ?? lowest
      );
    });
  }

  networkClientOf(name: string, folder: string): string | undefined {
    return getOrCreate(this.networkClients, `${name}\0${this.packages.nearest(folder)?.folder}`, () => {
      const locked = this.locked(name, folder);
      return locked && networkClientBehind(locked);
    });
  }

  private locked(name: string, folder: string): Locked | undefined {
    return this.lockFiles.find(name, folder, this.declarationOf(name, folder));
  }

  private declarationOf(name: string, folder: string): Declaration | undefined {
    return this.declarations.of(name, folder) ?? this.declarations.aliasOf(name, folder);
  }
}
