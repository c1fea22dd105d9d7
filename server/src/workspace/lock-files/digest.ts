/** What a review needs of a lock file, whatever its format, as plain data. */
export interface Digest {
  /** By an id that means something only within the digest. */
  packages: Map<string, LockedPackage>;
  /** The ids of what each package of the repository depends on, by its folder from the lock file, and then by name. */
  importers: Map<string, Map<string, string>>;
  /** The id for each `name@range`, where the format goes by those and has no importers. */
  ranges?: Map<string, string>;
  /** The ids of what lies in the top node_modules, by name, where the format says so. */
  hoisted?: Map<string, string>;
  /** The overrides that only the lock file records, as written. */
  overrides?: string[];
}

export interface LockedPackage {
  /** As it is published, which an alias is not. */
  name: string;
  version: string | undefined;
  /** The ids of its dependencies. */
  needs: string[];
}

/** The folder of the lock file itself, among the importers. */
export const ROOT_IMPORTER = '';

/** Thrown for a file that is well-formed and still cannot be used. The message ends the sentence "it …". */
export class Unusable extends Error {}

export type Fields = Record<string, unknown>;

/** Lock files are too large to check against a schema, so each part is read for what it is. */
export function fieldsOf(value: unknown): Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Fields) : {};
}

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export const RUN_TIME_KINDS = ['dependencies', 'optionalDependencies', 'peerDependencies'];
export const ALL_KINDS = [...RUN_TIME_KINDS, 'devDependencies'];

export function dependenciesIn(entry: unknown, kinds: string[]): [name: string, value: unknown][] {
  return kinds.flatMap((kind) => Object.entries(fieldsOf(fieldsOf(entry)[kind])));
}

/** `@scope/name` and `^1` for `@scope/name@^1`. */
export function splitDescriptor(descriptor: string): [name: string, rest: string] {
  const at = descriptor.indexOf('@', 1);
  return at < 0 ? [descriptor, ''] : [descriptor.slice(0, at), descriptor.slice(at + 1)];
}

/** The package and the range behind `npm:name@range`. Nothing for any other range. */
export function aliasedBy(range: string): [name: string, range: string] | undefined {
  return /^npm:(@|[a-z][\w.-]*(@|$)|\d[\w.-]*@)/i.test(range) ? splitDescriptor(range.slice(4)) : undefined;
}

/** The importer's dependencies that lead to an id. */
export function idsByName(
  dependencies: [string, unknown][],
  idOf: (name: string, value: unknown) => string | undefined,
): Map<string, string> {
  return new Map(
    dependencies.flatMap(([name, value]): [string, string][] => {
      const id = idOf(name, value);
      return id === undefined ? [] : [[name, id]];
    }),
  );
}
