import { readdirSync, statSync, type Dirent, type Stats } from 'node:fs';
import { inFolder } from './paths';

export type EntryKind = 'file' | 'folder' | 'linked-folder';

export function statOf(file: string): Stats | undefined {
  try {
    return statSync(file, { throwIfNoEntry: false });
  } catch {
    // A link that leads back to itself.
    return undefined;
  }
}

export function kindOf(stats: Stats | undefined): 'file' | 'folder' | undefined {
  if (stats?.isDirectory()) return 'folder';
  return stats?.isFile() ? 'file' : undefined;
}

export function readFolder(folder: string): Map<string, EntryKind> {
  const kindOfEntry = (entry: Dirent): EntryKind | undefined => {
    if (entry.isDirectory()) return 'folder';
    if (!entry.isSymbolicLink()) return entry.isFile() ? 'file' : undefined;
    const target = kindOf(statOf(inFolder(folder, entry.name)));
    return target === 'folder' ? 'linked-folder' : target;
  };
  const entries = new Map<string, EntryKind>();
  try {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const kind = kindOfEntry(entry);
      if (kind) entries.set(entry.name, kind);
    }
  } catch {
    // Module resolution asks about many folders that do not exist.
  }
  return entries;
}
