import { createHash, randomInt } from 'node:crypto';
import {
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { deserialize, serialize } from 'node:v8';
import envPaths from 'env-paths';

const CACHE_BYTES = 256 * 2 ** 20;
const CHECKSUM_BYTES = 20;
/** An entry, or what an interrupted write left of one. The folder may hold other things, which are never removed. */
const OWN_FILE = /^[0-9a-f]{40}\.seawall(\.\d+)?$/;

export function userCacheFolder(): string {
  return path.resolve(process.env.SEAWALL_CACHE_DIR || envPaths('seawall', { suffix: '' }).cache);
}

/** Plain data by key, for one build of Seawall. It never throws: whatever goes wrong is a miss. */
export class CacheFolder {
  constructor(
    private readonly folder: string,
    private readonly build: string,
    private readonly maxBytes = CACHE_BYTES,
  ) {}

  read(key: string): unknown {
    const file = this.fileOf(key);
    const bytes = attempt(() => readFileSync(file));
    const payload = bytes?.subarray(CHECKSUM_BYTES);
    if (!bytes || !payload || !checksumOf(file, payload).equals(bytes.subarray(0, CHECKSUM_BYTES)))
      return undefined;
    // The entries that have gone unused the longest are the first to be removed.
    attempt(() => utimesSync(file, new Date(), new Date()));
    return attempt(() => deserialize(payload));
  }

  write(key: string, value: unknown): void {
    attempt(() => {
      const file = this.fileOf(key);
      const payload = serialize(value);
      const bytes = Buffer.concat([checksumOf(file, payload), payload]);
      if (bytes.length > this.maxBytes) return;
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      replace(file, bytes);
      this.trim();
    });
  }

  private trim(): void {
    const entries = readdirSync(this.folder)
      .filter((name) => OWN_FILE.test(name))
      .flatMap((name) => {
        const file = path.join(this.folder, name);
        const stats = statSync(file, { throwIfNoEntry: false });
        return stats?.isFile() ? { file, stats } : [];
      });
    let total = 0;
    for (const { file, stats } of entries.sort((first, second) => second.stats.mtimeMs - first.stats.mtimeMs))
      if ((total += stats.size) > this.maxBytes) rmSync(file, { force: true });
  }

  private fileOf(key: string): string {
    const name = createHash('sha1').update([this.build, process.version, key].join('\0')).digest('hex');
    return path.join(this.folder, `${name}.seawall`);
  }
}

/** Not with write-file-atomic, whose signal handlers would end the process where a file-size limit is met. */
function replace(file: string, bytes: Buffer): void {
  const draft = `${file}.${randomInt(2 ** 32)}`;
  try {
    writeFileSync(draft, bytes, { mode: 0o600, flag: 'wx' });
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** It covers the name too, so that one entry cannot stand in for another. */
function checksumOf(file: string, payload: Buffer): Buffer {
  return createHash('sha1').update(path.basename(file)).update(payload).digest();
}

function attempt<Result>(act: () => Result): Result | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}
