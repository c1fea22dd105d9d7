import { getOrCreate } from '../collections';
import { BASELINE_NAME, parseBaseline, type Baseline } from './config/baseline-file';
import { Configs } from './config/configs';
import { MEASUREMENTS_NAME, parseMeasurements, type StoredMeasurements } from './config/measurements-file';
import { Declarations } from './declarations';
import { nearestFile, readWhole, Folders } from './disk';
import { listFiles, type Listing } from './listing';
import { Digests } from './lock-files/digests';
import { LockFiles } from './lock-files/lock-files';
import { Packages, type Package } from './packages';
import { folderOf } from './paths';
import { Resolver } from './resolver';
import { Tsconfigs } from './tsconfigs';
import { Versions } from './versions';

/** What depends on which files exist and on their settings files. Editing source code leaves it valid. */
export class Layout {
  readonly packages: Packages;
  readonly lockFiles: LockFiles;
  readonly versions: Versions;
  readonly configs: Configs;
  readonly tsconfigs: Tsconfigs;
  readonly resolver: Resolver;
  private readonly baselines = new Map<string, Baseline>();
  private readonly measurements = new Map<string, StoredMeasurements>();
  private listed?: Listing & { isListed: Set<string> };
  private byName?: Map<string | undefined, Package[]>;

  constructor(
    private readonly root: string,
    private readonly textOf: (file: string) => string | undefined,
    readonly folders: Folders,
    ruleIds: readonly string[],
    digests = new Digests(),
  ) {
    this.packages = new Packages(folders, textOf);
    this.lockFiles = new LockFiles(folders, this.packages, digests);
    this.versions = new Versions(this.packages, new Declarations(this.packages, textOf), this.lockFiles);
    this.configs = new Configs(root, folders, textOf, ruleIds);
    this.tsconfigs = new Tsconfigs({
      folders,
      textOf,
      folderOfPackage: (name) => this.packagesNamed(name)[0]?.folder,
    });
    this.resolver = this.resolverOver(folders);
  }

  /** Resolves as if the file were there, and leaves the answers of `resolver` as they are. */
  resolverWith(file: string): Resolver {
    return this.resolverOver(new Folders([file]));
  }

  get listing(): Listing & { isListed: ReadonlySet<string> } {
    if (!this.listed) {
      const listing = listFiles(this.root, this.folders);
      this.listed = { ...listing, isListed: new Set(listing.sources) };
    }
    return this.listed;
  }

  baselineIn(folder: string): Baseline | undefined {
    const file = nearestFile(this.folders, folder, [BASELINE_NAME]);
    if (file && !this.baselines.has(file)) this.baselines.set(file, parseBaseline(file, readWhole(file)));
    return file === undefined ? undefined : this.baselines.get(file);
  }

  measurementsIn(folder: string): StoredMeasurements | undefined {
    const file = nearestFile(this.folders, folder, [MEASUREMENTS_NAME]);
    return file === undefined
      ? undefined
      : getOrCreate(this.measurements, file, () => parseMeasurements(file, readWhole(file)));
  }

  private resolverOver(folders: Folders): Resolver {
    return new Resolver({
      folders,
      textOf: this.textOf,
      tsconfigs: this.tsconfigs,
      packageOf: (file) => this.packages.nearest(folderOf(file)),
      packagesNamed: (name) => this.packagesNamed(name),
    });
  }

  private packagesNamed(name: string): Package[] {
    if (!this.byName) {
      this.byName = new Map();
      for (const found of this.listing.manifests.flatMap(
        (file) => this.packages.nearest(folderOf(file)) ?? [],
      )) {
        this.byName.set(found.name, [...(this.byName.get(found.name) ?? []), found]);
      }
    }
    return this.byName.get(name) ?? [];
  }
}
