import { isBuiltin } from 'node:module';
import ts from 'typescript';
import { isCataloguedModule, packageNameOf } from '../catalog/lookup';
import type { Folders } from './disk';
import { entryCandidates } from './package-entries';
import type { Package } from './packages';
import { folderOf, inFolder, isWithin } from './paths';
import type { Tsconfigs } from './tsconfigs';
import type { Resolution } from './workspace';

interface ResolverHost {
  folders: Folders;
  tsconfigs: Tsconfigs;
  textOf(file: string): string | undefined;
  packageOf(file: string): Package | undefined;
  packagesNamed(name: string): Package[];
}

const ASSET = /\.(json|s?css|less|svg|png|jpe?g|gif|webp|html?|mdx?|ya?ml|txt|graphql|gql|sql|wasm|node)$|\?/;
const CONVENTIONAL_ALIAS = /^(?:[@~#]|(?=src\/))\/?/;
const PACKAGE_NAME = /^(@\w[\w.-]*\/)?\w[\w.:-]*(\/|$)/;

/** TypeScript's module resolution, blind to node_modules and told about the repository's own packages. */
export class Resolver {
  private readonly known = new Map<string, Resolution>();
  private readonly caches = new Map<ts.CompilerOptions, ts.ModuleResolutionCache>();
  private readonly files: ts.ModuleResolutionHost;

  constructor(private readonly host: ResolverHost) {
    const { folders } = host;
    const isFile = (path: string): boolean => folders.kindOf(path) === 'file';
    this.files = {
      directoryExists: (path) =>
        !path.includes('/node_modules') && folders.entries(path.replace(/(?<=.)\/$/, '')).size > 0,
      // The code beside a declaration file says more than the declarations do.
      fileExists: (path) =>
        isFile(path) && !(/\.d\.[cm]?ts$/.test(path) && isFile(path.replace(/d\.([cm]?)ts$/, '$1js'))),
      readFile: host.textOf,
    };
  }

  resolve(specifier: string, importer: string): Resolution {
    const folder = folderOf(importer);
    // A name means the same wherever the tsconfig and the package are the same.
    const scope = specifier.startsWith('.')
      ? folder
      : `${this.host.tsconfigs.nearest(folder).file}\0${this.host.packageOf(importer)?.folder}`;
    const key = `${scope}\0${specifier}`;
    const resolution = this.known.get(key) ?? this.find(specifier, importer);
    this.known.set(key, resolution);
    return resolution;
  }

  sharesAlias(specifier: string, file: string, example: string, importer: string): boolean {
    const isSamePattern = this.matchesAlias(specifier, importer) === this.matchesAlias(example, importer);
    // Under a bare `baseUrl`, tools map each top folder by its name.
    const isSameRoot =
      specifier.split('/')[0] === example.split('/')[0] ||
      (/^[#~@]\w/.test(specifier) && specifier[0] === example[0]);
    return isSamePattern && isSameRoot && this.sourceFor(specifier, importer) === file;
  }

  private find(specifier: string, importer: string): Resolution {
    const module = specifier.replace(/^(node|npm):/, '');
    const name = packageNameOf(module);
    const subpath = module.slice(name.length + 1);
    if (module !== specifier || isBuiltin(module)) return { kind: 'package', name, subpath };
    const file =
      this.sourceFor(specifier, importer) ??
      this.inOwnPackage(name, subpath, importer) ??
      this.byConvention(specifier, importer);
    if (file) return { kind: 'file', file };
    if (ASSET.test(specifier)) return { kind: 'asset' };
    const isAlias = (this.matchesAlias(specifier, importer) ?? '*') !== '*' && !isCataloguedModule(specifier);
    const isPackage = PACKAGE_NAME.test(specifier) && !isAlias;
    return isPackage ? { kind: 'package', name, subpath } : { kind: 'missing' };
  }

  private sourceFor(specifier: string, importer: string): string | undefined {
    const { options } = this.host.tsconfigs.nearest(folderOf(importer));
    const isBare = PACKAGE_NAME.test(specifier) && !/^\w:/.test(specifier);
    // The search for a package that is not an alias would only wander through node_modules.
    if (isBare && !this.matchesAlias(specifier, importer) && !this.isUnderBaseUrl(specifier, options))
      return undefined;
    const cache = this.caches.get(options) ?? ts.createModuleResolutionCache('/', (name) => name, options);
    this.caches.set(options, cache);
    return ts.resolveModuleName(specifier, importer, options, this.files, cache).resolvedModule
      ?.resolvedFileName;
  }

  private isUnderBaseUrl(specifier: string, { baseUrl }: ts.CompilerOptions): boolean {
    const [first] = specifier.split('/');
    const names = baseUrl ? [...this.host.folders.entries(baseUrl.replace(/(?<=.)\/$/, '')).keys()] : [];
    return names.some((name) => name === first || name.startsWith(`${first}.`));
  }

  private firstSourceIn(folder: string, paths: string[], importer: string): string | undefined {
    return paths.reduce<string | undefined>(
      (found, path) => found ?? this.sourceFor(inFolder(folder, path), importer),
      undefined,
    );
  }

  private inOwnPackage(name: string, subpath: string, importer: string): string | undefined {
    // A repository's own `packages/stripe` does not hide the SDK that it wraps.
    const owner = this.host.packageOf(importer);
    const isInstalled = isCataloguedModule(name) && !owner?.dependencies[name]?.startsWith('workspace:');
    const candidates = isInstalled ? [] : this.host.packagesNamed(name);
    const target = candidates.find(({ folder }) => isWithin(folderOf(folder), importer)) ?? candidates[0];
    return target && this.firstSourceIn(target.folder, entryCandidates(target, subpath), importer);
  }

  /** Bundlers and frameworks set up `@/`, `~/` and `src/` with no word of them in a tsconfig. */
  private byConvention(specifier: string, importer: string): string | undefined {
    const folder = this.host.packageOf(importer)?.folder;
    if (!folder || !/^([@~#]|src)\//.test(specifier)) return undefined;
    const path = specifier.replace(CONVENTIONAL_ALIAS, '');
    return this.firstSourceIn(folder, [`src/${path}`, path], importer);
  }

  private matchesAlias(specifier: string, importer: string): string | undefined {
    const { paths = {} } = this.host.tsconfigs.nearest(folderOf(importer)).options;
    return Object.keys(paths).findLast((pattern) =>
      pattern.includes('*')
        ? specifier.startsWith(pattern.slice(0, pattern.indexOf('*')))
        : specifier === pattern,
    );
  }
}
