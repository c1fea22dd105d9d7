import {
  ALL_KINDS,
  dependenciesIn,
  fieldsOf,
  idsByName,
  ROOT_IMPORTER,
  RUN_TIME_KINDS,
  splitDescriptor,
  textOf,
  Unusable,
  type Digest,
  type Fields,
} from './digest';
import { parseYaml } from './syntax';

/** pnpm-lock.yaml. Its importers hold the versions that a `catalog:` range stands for. */
export function pnpmDigest(text: string): Digest {
  // An earlier document locks pnpm itself and its plug-ins.
  const lock = parseYaml(text)
    .map(fieldsOf)
    .findLast(({ lockfileVersion }) => lockfileVersion);
  if (!lock) throw new Unusable('has no "lockfileVersion"');
  const format = Number.parseInt(String(lock.lockfileVersion));
  const entries = fieldsOf(lock.snapshots ?? lock.packages);
  const idOf = (name: string, value: unknown): string | undefined => {
    const reference = textOf(value) ?? textOf(fieldsOf(value).version) ?? '';
    // An alias refers to a whole id.
    const ids = [`${name}@${reference}`, `/${name}@${reference}`, `/${name}/${reference}`, reference];
    return ids.find((id) => Object.hasOwn(entries, id));
  };
  const digest: Digest = {
    packages: new Map(),
    importers: new Map(),
    overrides: Object.keys(fieldsOf(lock.overrides)),
  };
  for (const [id, entry] of Object.entries(entries)) {
    const [name, version] = nameAndVersionIn(id, format);
    // A package from git or a tarball states what its id does not.
    const stated = fieldsOf(fieldsOf(lock.packages)[id.replace(/\(.*/, '')] ?? entry);
    digest.packages.set(id, {
      name: textOf(stated.name) ?? name,
      version: textOf(stated.version) ?? version,
      needs: [...idsByName(dependenciesIn(entry, RUN_TIME_KINDS), idOf).values()],
    });
  }
  const importers: Fields = lock.importers ? fieldsOf(lock.importers) : { '.': lock };
  for (const [folder, importer] of Object.entries(importers)) {
    const direct = idsByName(dependenciesIn(importer, ALL_KINDS), idOf);
    digest.importers.set(folder === '.' ? ROOT_IMPORTER : folder, direct);
  }
  return digest;
}

/** `/name/1.0.0_peers` in version 5, `/name@1.0.0(peers)` in 6, and `name@1.0.0(peers)` in 9. */
function nameAndVersionIn(id: string, format: number): [string, string] {
  if (format >= 6) return splitDescriptor(id.replace(/^\//, '').replace(/\(.*/, ''));
  const [, name = id, version = ''] = /\/((?:@[^/]+\/)?[^/]+)\/(\d[^/_]*)(?:_.*)?$/.exec(id) ?? [];
  return [name, version];
}
