import { realpathSync, type Stats } from 'node:fs';
import ts from 'typescript';
import { limitPhrase, LIMITS } from '../limits';
import { DiskLog } from './disk-log';
import { DiskWatch } from './disk-watch';
import { kindOf, readFolder, statOf, type EntryKind } from './entries';
import { folderOf, foldersUpFrom, inFolder, isWithin, normalisePath } from './paths';

let log: DiskLog | undefined;
let watch: DiskWatch | undefined;

/** Notes every read from now on. They all pass through this file. */
export function logDiskReads(): DiskLog {
  return (log = new DiskLog());
}

/** The same for a process that goes on, and must learn of later changes. */
export function watchDiskReads(): DiskWatch {
  return (watch = new DiskWatch());
}

export type Contents = { text: string } | { text?: undefined; problem?: string };

const LARGEST_FILE_BYTES = LIMITS.fileSize.value * 2 ** 20;

/** Larger files are data or bundles, and their syntax trees would crowd out the rest. */
export function checkText(text: string): Contents {
  if (text.length > LARGEST_FILE_BYTES) return TOO_LARGE;
  return text.slice(0, 8000).includes('\0') ? { problem: 'is binary, not text' } : { text };
}

const TOO_LARGE: Contents = { problem: `is larger than ${limitPhrase('fileSize')}` };

export function readContents(file: string): Contents {
  const stats = lookAt(file);
  if (!stats?.isFile()) return {};
  if (stats.size > LARGEST_FILE_BYTES) return TOO_LARGE;
  const text = ts.sys.readFile(file);
  return text === undefined ? { problem: 'cannot be opened for reading' } : checkText(text);
}

/** For the project's own data files, which may be larger than any source file. */
export function readWhole(file: string): string {
  return (lookAt(file) && ts.sys.readFile(file)) ?? '';
}

/** The first of the names in the folder or above it, within its repository. */
export function nearestFile(folders: Folders, folder: string, names: string[]): string | undefined {
  for (const each of foldersUpFrom(folder)) {
    const name = names.find((candidate) => folders.has(each, candidate));
    if (name) return inFolder(each, name);
    if (folders.has(each, '.git')) break;
  }
  return undefined;
}

export function kindOnDisk(file: string): 'file' | 'folder' | undefined {
  return kindOf(lookAt(file));
}

export function realPathOf(path: string): string {
  const real = realpathSync(path);
  log?.sawRealPath(path, real);
  return normalisePath(real);
}

function lookAt(path: string): Stats | undefined {
  const stats = statOf(path);
  log?.sawPath(path, stats);
  watch?.sawPath(path, stats);
  return stats;
}

/** Folder listings, each read once. */
export class Folders {
  private readonly listings = new Map<string, ReadonlyMap<string, EntryKind>>();

  /** `unsaved` files count as there, so that an import of one that a fix has just made can be followed. */
  constructor(private readonly unsaved: readonly string[] = []) {}

  entries(folder: string): ReadonlyMap<string, EntryKind> {
    const entries = this.read(folder);
    log?.sawListing(folder, entries);
    watch?.sawListing(folder);
    return entries;
  }

  kindOf(file: string): EntryKind | undefined {
    return file.endsWith('/') ? 'folder' : this.kindIn(folderOf(file), file.slice(file.lastIndexOf('/') + 1));
  }

  wasRead(folder: string): boolean {
    return this.listings.has(folder);
  }

  wasReadWithin(folder: string): boolean {
    return [...this.listings.keys()].some((each) => isWithin(folder, each));
  }

  has(folder: string, name: string): boolean {
    return this.kindIn(folder, name) !== undefined;
  }

  private kindIn(folder: string, name: string): EntryKind | undefined {
    const entries = this.read(folder);
    log?.sawName(folder, name, entries);
    watch?.sawName(folder, name);
    return entries.get(name);
  }

  private read(folder: string): ReadonlyMap<string, EntryKind> {
    const known = this.listings.get(folder);
    if (known) return known;
    const entries = readFolder(folder);
    watch?.sawFolder(folder, new Map(entries));
    for (const file of this.unsaved.filter((each) => folderOf(each) === folder)) {
      entries.set(file.slice(file.lastIndexOf('/') + 1), 'file');
    }
    this.listings.set(folder, entries);
    return entries;
  }
}
