import { getOrCreate } from '../collections';
import { aliasedBy, fieldsOf, textOf, Unusable, type Fields } from './lock-files/digest';
import { parseYaml } from './lock-files/syntax';
import type { Package, Packages } from './packages';
import { inFolder } from './paths';

/** What a package.json says of one of its dependencies. */
export interface Declaration {
  owner: Package;
  /** The name that it is imported by. */
  installedAs: string;
  written: string;
  /** The name and the range behind an alias or a `catalog:`, or else as they are written. */
  name: string;
  range: string;
}

export class Declarations {
  private readonly workspaceFiles = new Map<string, Fields>();

  constructor(
    private readonly packages: Packages,
    private readonly textOf: (file: string) => string | undefined,
  ) {}

  /** The nearest one of this name. */
  of(installedAs: string, folder: string): Declaration | undefined {
    const owner = this.packages
      .around(folder)
      .find(({ dependencies }) => Object.hasOwn(dependencies, installedAs));
    if (!owner) return undefined;
    const written = owner.dependencies[installedAs] ?? '';
    const meant = written.startsWith('catalog:') ? this.inCatalog(installedAs, written, owner) : written;
    const [name, range] = aliasedBy(meant) ?? [installedAs, meant.replace(/^npm:/, '')];
    return { owner, installedAs, written, name, range };
  }

  /** The nearest one that installs the package under another name. */
  aliasOf(name: string, folder: string): Declaration | undefined {
    const [alias] =
      this.packages
        .around(folder)
        .flatMap(({ dependencies }) => Object.entries(dependencies))
        .find(([, range]) => aliasedBy(range)?.[0] === name) ?? [];
    return alias === undefined ? undefined : this.of(alias, folder);
  }

  private inCatalog(name: string, written: string, owner: Package): string {
    const catalog = written.slice('catalog:'.length) || 'default';
    const ranges = this.packages
      .around(owner.folder)
      .flatMap(({ folder, fields }) => [this.workspaceFileIn(folder), fieldsOf(fields.workspaces), fields])
      .map((holder) => fieldsOf(holder.catalogs)[catalog] ?? (catalog === 'default' && holder.catalog))
      .map((each) => textOf(fieldsOf(each)[name]));
    return ranges.find(Boolean) ?? written;
  }

  private workspaceFileIn(folder: string): Fields {
    return getOrCreate(this.workspaceFiles, folder, () => {
      try {
        return fieldsOf(parseYaml(this.textOf(inFolder(folder, 'pnpm-workspace.yaml')) ?? '')[0]);
      } catch (error) {
        if (error instanceof Unusable) return {};
        throw error;
      }
    });
  }
}
