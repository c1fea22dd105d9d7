import { parse, type ParseError } from 'jsonc-parser';
import { z } from 'zod';
import type { Folders } from './disk';
import { foldersUpFrom, inFolder } from './paths';
import type { Note, PackageInfo } from './workspace';

const word = z.string().optional().catch(undefined);
const ranges = z.record(z.string(), z.string()).catch({});
const manifestSchema = z.looseObject({
  name: word,
  version: word,
  type: word,
  bin: z.union([z.string(), ranges]),
  dependencies: ranges,
  devDependencies: ranges,
  peerDependencies: ranges,
  optionalDependencies: ranges,
});

export interface Package extends PackageInfo {
  version: string | undefined;
  /** The manifest as it is written. */
  fields: Record<string, unknown>;
  note?: Note;
}

/** The package.json files that source files belong to. */
export class Packages {
  private readonly byFolder = new Map<string, Package | undefined>();

  constructor(
    private readonly folders: Folders,
    private readonly textOf: (file: string) => string | undefined,
  ) {}

  nearest(folder: string): Package | undefined {
    if (!this.byFolder.has(folder)) {
      const parent = foldersUpFrom(folder)[1];
      const own = this.folders.has(folder, 'package.json') ? this.read(folder) : undefined;
      this.byFolder.set(folder, own ?? (parent === undefined ? undefined : this.nearest(parent)));
    }
    return this.byFolder.get(folder);
  }

  /** The package of a folder, and each one around it. */
  around(folder: string): Package[] {
    const own = this.nearest(folder);
    const parent = own && foldersUpFrom(own.folder)[1];
    return own ? [own, ...(parent === undefined ? [] : this.around(parent))] : [];
  }

  /** The one in the node_modules that an import from the folder would find. */
  installed(name: string, from: string): Package | undefined {
    const folder = foldersUpFrom(from)
      .filter((each) => this.folders.has(each, 'node_modules'))
      .map((each) => inFolder(each, `node_modules/${name}`))
      .find((each) => this.folders.has(each, 'package.json'));
    return folder === undefined ? undefined : this.nearest(folder);
  }

  private read(folder: string): Package {
    const manifest = inFolder(folder, 'package.json');
    const errors: ParseError[] = [];
    const fields = manifestSchema.parse({ ...parse(this.textOf(manifest) ?? '', errors) });
    return {
      manifest,
      folder,
      fields,
      name: fields.name,
      version: fields.version,
      commands:
        typeof fields.bin === 'string' ? { [fields.name?.split('/').at(-1) ?? '']: fields.bin } : fields.bin,
      isModule: fields.type === 'module',
      hasWorkspaces: 'workspaces' in fields || this.folders.has(folder, 'pnpm-workspace.yaml'),
      dependencies: {
        ...fields.peerDependencies,
        ...fields.optionalDependencies,
        ...fields.devDependencies,
        ...fields.dependencies,
      },
      note: errors[0] && { file: manifest, message: 'is not valid JSON, so it is read only in part' },
    };
  }
}
