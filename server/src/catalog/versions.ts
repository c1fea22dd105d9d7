import compare from 'semver/functions/compare';
import minVersion from 'semver/ranges/min-version';
import type { ClientEntry } from './client-entry';
import { isWithin } from './signatures';

/** The versions of one of its packages that an entry holds for. Absent where it holds for all. */
export function rangeOf({ versions, otherVersions }: ClientEntry, packageName: string): string | undefined {
  return otherVersions?.[packageName] ?? versions;
}

export interface Choice {
  /** The likeliest first. */
  entries: ClientEntry[];
  /** Set where no entry holds for the version, which is then taken to be like the nearest. */
  outside?: OutsideVersion;
}

export interface OutsideVersion {
  package: string;
  version: string;
  /** The range of the nearest entry. */
  nearest: string;
  /** It came before every range. */
  isOlder: boolean;
}

/** Of the entries of a package, those for the version in use. */
export function chooseByVersion(
  entries: ClientEntry[],
  imported: string,
  versionOf: (name: string) => string | undefined,
): Choice {
  const packageName = entries[0]?.versionedBy ?? imported;
  const ranged = entries.flatMap((entry) => {
    const range = rangeOf(entry, packageName);
    return range ? [{ entry, range }] : [];
  });
  if (ranged.length === 0) return { entries };
  const version = releaseOf(versionOf(packageName));
  const holds = (entry: ClientEntry): boolean => {
    const range = rangeOf(entry, packageName);
    if (!range || version === undefined) return !range;
    const { alsoWith } = entry;
    const base = alsoWith && isWithin(version, alsoWith.own) && versionOf(alsoWith.package);
    return isWithin(version, range) || (!!base && isWithin(base, alsoWith.versions));
  };
  const fitting = entries.filter(holds);
  if (fitting.length > 0) return { entries: fitting };
  if (version === undefined) return { entries };

  const rising = ranged.toSorted((first, second) => compare(startOf(first.range), startOf(second.range)));
  const before = rising.findLast(({ range }) => compare(startOf(range), version) <= 0);
  const nearest = (before ?? rising[0])?.range ?? '';
  return {
    entries: ranged.filter(({ range }) => range === nearest).map(({ entry }) => entry),
    outside: { package: packageName, version, nearest, isOlder: !before },
  };
}

/** A prerelease behaves like the release that it leads to. */
function releaseOf(version: string | undefined): string | undefined {
  return version && /^\d+\.\d+\.\d+/.exec(version)?.[0];
}

function startOf(range: string): string {
  return minVersion(range)?.version ?? '0.0.0';
}

export function describeOutside({ package: name, version, nearest, isOlder }: OutsideVersion): string {
  return `${name} ${version} is ${isOlder ? 'older' : 'newer'} than Seawall knows, and is taken to be like ${nearest}`;
}
