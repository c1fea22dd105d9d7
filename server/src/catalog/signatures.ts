import satisfies from 'semver/functions/satisfies';
import type { Signatures } from './client-entry';

export const NO_OPTIONS = '-';

/** The signatures that a method may have in a version. None where the catalog does not list the method. */
export function signaturesOf({ methods }: Signatures, path: string, version: string | undefined): string[] {
  const dot = path.lastIndexOf('.');
  const resource = own(methods, path.slice(0, Math.max(0, dot)));
  const listed = resource && own(resource, path.slice(dot + 1));
  if (listed === undefined) return [];
  const ranges = typeof listed === 'string' ? [] : Object.entries(listed);
  const fitting = ranges.filter(([range]) => version && isWithin(version, range));
  const texts =
    typeof listed === 'string' ? [listed] : (fitting.length > 0 ? fitting : ranges).map(([, text]) => text);
  return [...new Set(texts.flatMap((text) => text.split('|')))];
}

export function isWithin(version: string, range: string): boolean {
  return satisfies(version, range, { includePrerelease: true });
}

export function requiredIn(signature: string): number {
  return signature.replace(/[?~u]+$/, '').length;
}

/** `{}` reads better than `undefined`, where every optional argument takes it. */
export function fillerFor(signature: string): string | undefined {
  return signature.includes('u') ? undefined : '{}';
}

function own<Item>(record: Record<string, Item>, key: string): Item | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}
