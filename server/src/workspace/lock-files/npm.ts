import { getOrCreate } from '../../collections';
import {
  aliasedBy,
  ALL_KINDS,
  dependenciesIn,
  fieldsOf,
  idsByName,
  ROOT_IMPORTER,
  RUN_TIME_KINDS,
  textOf,
  Unusable,
  type Digest,
  type Fields,
} from './digest';
import { parseJson } from './syntax';

const MODULES = 'node_modules/';

/** package-lock.json and npm-shrinkwrap.json. A package's id is the folder that it is installed in. */
export function npmDigest(text: string): Digest {
  const lock = fieldsOf(parseJson(text));
  if (!(lock.lockfileVersion ?? lock.packages ?? lock.dependencies)) throw new Unusable('lists no packages');
  const entries = new Map(
    lock.packages ? Object.entries(fieldsOf(lock.packages)) : flattened(lock, ROOT_IMPORTER),
  );
  const foundFrom = (folder: string, name: string): string | undefined => {
    const id = `${folder && `${folder}/`}${MODULES}${name}`;
    if (entries.has(id)) return id;
    return folder ? foundFrom(folder.slice(0, Math.max(0, folder.lastIndexOf('/'))), name) : undefined;
  };
  const needsOf = (folder: string, kinds: string[]): Map<string, string> =>
    idsByName(dependenciesIn(entries.get(folder), kinds), (name) => foundFrom(folder, name));

  const digest: Digest = { packages: new Map(), importers: new Map() };
  const installedFor = (folder: string): Map<string, string> =>
    getOrCreate(digest.importers, folder, () => needsOf(folder, ALL_KINDS));
  digest.hoisted = installedFor(ROOT_IMPORTER);
  for (const [id, entry] of entries) {
    const at = id.lastIndexOf(MODULES);
    if (at < 0) {
      installedFor(id);
      continue;
    }
    const installedAs = id.slice(at + MODULES.length);
    const { name, version } = fieldsOf(entry);
    const needs = [...needsOf(id, RUN_TIME_KINDS).values()];
    digest.packages.set(id, { name: textOf(name) ?? installedAs, version: textOf(version), needs });
    if (at === id.indexOf(MODULES)) installedFor(id.slice(0, Math.max(0, at - 1))).set(installedAs, id);
  }
  return digest;
}

/** Version 1 nests what later versions list by folder. */
function flattened(parent: Fields, folder: string): [string, unknown][] {
  return Object.entries(fieldsOf(parent.dependencies)).flatMap(([installedAs, value]) => {
    const entry = fieldsOf(value);
    const workspace = /^file:(.+)(?<!\.tgz|\.tar\.gz)$/.exec(textOf(entry.version) ?? '')?.[1];
    const id = workspace ?? `${folder && `${folder}/`}${MODULES}${installedAs}`;
    const [name, version] = aliasedBy(textOf(entry.version) ?? '') ?? [installedAs, entry.version];
    return [[id, { name, version, dependencies: entry.requires }], ...flattened(entry, id)];
  });
}
