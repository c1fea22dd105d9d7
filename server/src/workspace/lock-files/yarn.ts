import {
  aliasedBy,
  dependenciesIn,
  fieldsOf,
  idsByName,
  splitDescriptor,
  textOf,
  Unusable,
  type Digest,
} from './digest';
import { parseYaml } from './syntax';

const KINDS = ['dependencies', 'optionalDependencies'];

/** yarn.lock, of Yarn 1 and of later versions. Each entry is headed by the ranges that it serves. */
export function yarnDigest(text: string): Digest {
  const [document] = parseYaml(/^"?__metadata"?:/m.test(text) ? text : classicAsYaml(text));
  if (typeof document === 'string') throw new Unusable('lists no packages');
  const entries = Object.entries(fieldsOf(document)).filter(([id]) => id !== '__metadata');
  const ranges = new Map<string, string>();
  for (const [id] of entries) {
    for (const descriptor of id.split(/, */)) ranges.set(rangeKey(...splitDescriptor(descriptor)), id);
  }
  const idOf = (name: string, range: unknown): string | undefined =>
    ranges.get(rangeKey(name, String(range)));
  const digest: Digest = { packages: new Map(), importers: new Map(), ranges };
  for (const [id, entry] of entries) {
    const { version, resolution } = fieldsOf(entry);
    const [written, range] = splitDescriptor(textOf(resolution) ?? id);
    digest.packages.set(id, {
      name: aliasedBy(range)?.[0] ?? written,
      version: range.startsWith('workspace:') ? undefined : textOf(version),
      needs: [...idsByName(dependenciesIn(entry, KINDS), idOf).values()],
    });
  }
  return digest;
}

/** Later versions write `npm:` before a plain range, which package.json and Yarn 1 do not. */
export function rangeKey(name: string, range: string): string {
  return `${name}@${range.replace(/^npm:/, '')}`;
}

/** Yarn 1 leaves out the colon before a value, and quotes each range of a heading by itself. */
function classicAsYaml(text: string): string {
  return text
    .replaceAll(
      /^([^\s#].*):[ \t]*$/gm,
      (_, heading: string) => `${JSON.stringify(heading.replaceAll('"', ''))}:`,
    )
    .replaceAll(/^( +(?:"[^"\n]*"|[^\s":#]+)) +(\S.*)$/gm, (_, key: string, value: string) =>
      value.startsWith('"') ? `${key}: ${value}` : `${key}: ${JSON.stringify(value)}`,
    );
}
