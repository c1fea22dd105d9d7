import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import type { CacheFolder } from '../cache-folder';
import { readWhole } from '../disk';
import { bunDigest } from './bun';
import { Unusable, type Digest } from './digest';
import { npmDigest } from './npm';
import { pnpmDigest } from './pnpm';
import { lineAt } from './syntax';
import { yarnDigest } from './yarn';

interface Format {
  /** As `packageManager` in package.json names it. */
  manager: string;
  read(text: string): Digest;
}

/** By file name. Of several in one folder the first is read, as npm's is the one that is most often left over. */
export const FORMATS = new Map<string, Format>([
  ['pnpm-lock.yaml', { manager: 'pnpm', read: pnpmDigest }],
  ['bun.lock', { manager: 'bun', read: bunDigest }],
  ['yarn.lock', { manager: 'yarn', read: yarnDigest }],
  ['npm-shrinkwrap.json', { manager: 'npm', read: npmDigest }],
  ['package-lock.json', { manager: 'npm', read: npmDigest }],
]);

/** `problem` ends the sentence "it …". */
export type Reading = { digest: Digest; problem?: undefined } | { digest?: undefined; problem: string };

/** Parses each content of a lock file once, for this process and, with a cache, for later ones. */
export class Digests {
  private readonly known = new Map<string, { hash: string; reading: Reading }>();

  constructor(private readonly cache?: CacheFolder) {}

  of(file: string): Reading {
    const text = readWhole(file);
    const hash = createHash('sha1').update(text).digest('base64');
    const key = `lock file\0${file}`;
    let kept =
      this.known.get(file) ?? (this.cache?.read(key) as { hash: string; reading: Reading } | undefined);
    if (kept?.hash !== hash) {
      kept = { hash, reading: read(posix.basename(file), text.replaceAll('\r\n', '\n')) };
      this.cache?.write(key, kept);
    }
    this.known.set(file, kept);
    return kept.reading;
  }
}

function read(name: string, text: string): Reading {
  const conflictAt = text.search(/^(<{7}|={7}|>{7})( |$)/m);
  if (conflictAt >= 0) return { problem: `has a merge conflict on line ${lineAt(text, conflictAt)}` };
  const format = FORMATS.get(name);
  if (!format || !text.trim()) return { problem: 'is empty or cannot be opened' };
  try {
    return { digest: format.read(text) };
  } catch (error) {
    if (error instanceof Unusable) return { problem: error.message };
    if (error instanceof RangeError) return { problem: 'is nested too deeply' };
    throw error;
  }
}
