import { homedir, tmpdir } from 'node:os';
import type { CacheFolder } from '../workspace/cache-folder';
import { isStillOnDisk, type DiskState } from '../workspace/disk-log';
import { colour, print, printNotes } from './terminal';

/** All that a command which changes nothing has to say. */
export interface Outcome {
  lines: string[];
  notes: string[];
  exitCode: number;
}

export function show({ lines, notes, exitCode }: Outcome): void {
  printNotes(notes);
  process.exitCode = exitCode;
  print(lines);
}

export function remember(cache: CacheFolder, outcome: Outcome, disk: DiskState): void {
  cache.write(commandKey(), { outcome, disk });
}

/** Shows what the same command gave before, if nothing that it read has changed. */
export function replay(cache: CacheFolder): boolean {
  const saved = cache.read(commandKey()) as { outcome: Outcome; disk: DiskState } | undefined;
  if (!saved || !isStillOnDisk(saved.disk)) return false;
  show(saved.outcome);
  return true;
}

/** All that an outcome depends on beside the disk. The home and temporary folders bound the search for a root. */
function commandKey(): string {
  const user = process.getuid?.();
  return JSON.stringify([
    process.argv.slice(2),
    process.cwd(),
    colour.isColorSupported,
    homedir(),
    tmpdir(),
    user,
  ]);
}
