import {
  ALL_KINDS,
  dependenciesIn,
  fieldsOf,
  idsByName,
  RUN_TIME_KINDS,
  splitDescriptor,
  textOf,
  Unusable,
  type Digest,
} from './digest';
import { parseJson } from './syntax';

/** bun.lock. A package's id is its name after those of the packages that it is nested in. */
export function bunDigest(text: string): Digest {
  const lock = fieldsOf(parseJson(text));
  if (!(lock.workspaces ?? lock.packages)) throw new Unusable('lists no packages');
  const entries = fieldsOf(lock.packages);
  const needsOf = (owner: string, entry: unknown, kinds: string[]): Map<string, string> =>
    idsByName(dependenciesIn(entry, kinds), (name) => {
      const around = namesIn(owner);
      const ids = around.map((_, index) => [...around.slice(0, around.length - index), name].join('/'));
      return [...ids, name].find((id) => Object.hasOwn(entries, id));
    });
  const hoisted = new Map<string, string>();
  const digest: Digest = { packages: new Map(), importers: new Map(), hoisted };
  for (const [id, entry] of Object.entries(entries)) {
    const [descriptor, ...details] = Array.isArray(entry) ? (entry as unknown[]) : [];
    const [name, version] = splitDescriptor(textOf(descriptor) ?? id);
    const manifest = details.find((each) => typeof each === 'object');
    digest.packages.set(id, { name, version, needs: [...needsOf(id, manifest, RUN_TIME_KINDS).values()] });
    if (namesIn(id).length === 1) hoisted.set(id, id);
  }
  for (const [folder, manifest] of Object.entries(fieldsOf(lock.workspaces))) {
    const owner = folder && (textOf(fieldsOf(manifest).name) ?? '');
    digest.importers.set(folder, needsOf(owner, manifest, ALL_KINDS));
  }
  return digest;
}

function namesIn(id: string): string[] {
  return id.match(/(@[^/]+\/)?[^/]+/g) ?? [];
}
