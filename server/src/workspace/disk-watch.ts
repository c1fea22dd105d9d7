import { lstatSync, type Stats } from 'node:fs';
import { getOrCreate } from '../collections';
import { stampOf } from './disk-log';
import { readFolder, statOf, type EntryKind } from './entries';
import { folderOf, inFolder } from './paths';

type Entries = ReadonlyMap<string, EntryKind>;

interface SeenFolder {
  entries: Entries;
  /** Only these were asked for, as in a folder above a project. Absent once the folder has been listed. */
  names?: Set<string>;
  /** What differed from one read to the next, since the first reader may still hold the older answer. */
  changed: Set<string>;
}

/** Remembers what a long-lived process has read, and tells on request what of it has changed since. */
export class DiskWatch {
  private readonly stamps = new Map<string, { stamp: string; hasChanged: boolean }>();
  private readonly folders = new Map<string, SeenFolder>();
  private readonly links = new Map<string, boolean>();

  sawPath(path: string, stats: Stats | undefined): void {
    const stamp = stampOf(stats);
    const seen = this.stamps.get(path);
    if (seen?.stamp === stamp) return;
    this.stamps.set(path, { stamp, hasChanged: seen !== undefined });
    this.links.delete(path);
  }

  sawFolder(folder: string, entries: Entries): void {
    const seen = getOrCreate(this.folders, folder, (): SeenFolder => ({
      entries,
      names: new Set(),
      changed: new Set(),
    }));
    for (const name of seen.names ?? [...seen.entries.keys(), ...entries.keys()]) {
      if (seen.entries.get(name) === entries.get(name)) continue;
      seen.changed.add(inFolder(folder, name));
      this.links.delete(inFolder(folder, name));
    }
    seen.entries = entries;
  }

  sawListing(folder: string): void {
    const seen = this.folders.get(folder);
    if (seen) seen.names = undefined;
  }

  sawName(folder: string, name: string): void {
    this.folders.get(folder)?.names?.add(name);
  }

  /** Every file and folder that was looked at, whether it was there or not. */
  paths(): string[] {
    return [...new Set([...this.stamps.keys(), ...this.folders.keys()])];
  }

  /** The path if it has changed, and the entries that came or went in it. Each change is told once. */
  changesAt(path: string): string[] {
    if (this.stamps.has(path)) this.sawPath(path, statOf(path));
    if (this.folders.has(path)) this.sawFolder(path, readFolder(path));
    const [file, folder] = [this.stamps.get(path), this.folders.get(path)];
    const changes = [...(file?.hasChanged ? [path] : []), ...(folder?.changed ?? [])];
    if (file) file.hasChanged = false;
    folder?.changed.clear();
    return changes;
  }

  /** Whether the way down from a folder to a path inside it passes through a link. */
  isLinked(top: string, path: string): boolean {
    if (path.length <= top.length) return false;
    return getOrCreate(this.links, path, () => isLink(path)) || this.isLinked(top, folderOf(path));
  }
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
  } catch {
    // A file stands where the path has a folder.
    return false;
  }
}
