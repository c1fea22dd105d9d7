import { readdirSync, statSync, type Dirent } from 'node:fs';
import ts from 'typescript';
import { folderOf, foldersUpFrom, inFolder } from './paths';

export type EntryKind = 'file' | 'folder' | 'linked-folder';

export type Contents = { text: string } | { text?: undefined; problem?: string };

const MAX_FILE_MEGABYTES = 2;

/** Larger files are data or bundles, and their syntax trees would crowd out the rest. */
export function checkText(text: string): Contents {
  if (text.length > MAX_FILE_MEGABYTES * 2 ** 20) return TOO_LARGE;
  return text.slice(0, 8000).includes('\0') ? { problem: 'is binary, not text' } : { text };
}

const TOO_LARGE: Contents = { problem: `is larger than the limit of ${MAX_FILE_MEGABYTES} MB` };

export function readContents(file: string): Contents {
  const stats = statOf(file);
  if (!stats?.isFile()) return {};
  if (stats.size > MAX_FILE_MEGABYTES * 2 ** 20) return TOO_LARGE;
  const text = ts.sys.readFile(file);
  return text === undefined ? { problem: 'cannot be opened for reading' } : checkText(text);
}

/** For the project's own data files, which may be larger than any source file. */
export function readWhole(file: string): string {
  return ts.sys.readFile(file) ?? '';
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
  const stats = statOf(file);
  if (stats?.isDirectory()) return 'folder';
  return stats?.isFile() ? 'file' : undefined;
}

function statOf(file: string): ReturnType<typeof statSync> {
  try {
    return statSync(file, { throwIfNoEntry: false });
  } catch {
    // A link that leads back to itself.
    return undefined;
  }
}

/** Folder listings, each read once. */
export class Folders {
  private readonly listings = new Map<string, ReadonlyMap<string, EntryKind>>();

  /** `unsaved` files count as there, so that an import of one that a fix has just made can be followed. */
  constructor(private readonly unsaved: readonly string[] = []) {}

  entries(folder: string): ReadonlyMap<string, EntryKind> {
    const known = this.listings.get(folder);
    if (known) return known;
    const entries = readFolder(folder);
    for (const file of this.unsaved.filter((each) => folderOf(each) === folder)) {
      entries.set(file.slice(file.lastIndexOf('/') + 1), 'file');
    }
    this.listings.set(folder, entries);
    return entries;
  }

  kindOf(file: string): EntryKind | undefined {
    if (file.endsWith('/')) return 'folder';
    return this.entries(folderOf(file)).get(file.slice(file.lastIndexOf('/') + 1));
  }

  wasRead(folder: string): boolean {
    return this.listings.has(folder);
  }

  has(folder: string, name: string): boolean {
    return this.entries(folder).has(name);
  }
}

function readFolder(folder: string): Map<string, EntryKind> {
  const kindOf = (entry: Dirent): EntryKind | undefined => {
    if (entry.isDirectory()) return 'folder';
    if (!entry.isSymbolicLink()) return entry.isFile() ? 'file' : undefined;
    const target = kindOnDisk(inFolder(folder, entry.name));
    return target === 'folder' ? 'linked-folder' : target;
  };
  const entries = new Map<string, EntryKind>();
  try {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const kind = kindOf(entry);
      if (kind) entries.set(entry.name, kind);
    }
  } catch {
    // Module resolution asks about many folders that do not exist.
  }
  return entries;
}
