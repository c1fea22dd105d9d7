import { realpathSync, type Stats } from 'node:fs';
import { getOrCreate } from '../collections';
import { kindOf, readFolder, statOf, type EntryKind } from './entries';

type Entries = ReadonlyMap<string, EntryKind>;

/** What was seen on the disk, as plain data. */
export interface DiskState {
  stamps: Map<string, string>;
  listings: Map<string, string>;
  /** The names that were asked for in folders that were not listed, such as those above a project. */
  names: Map<string, Map<string, EntryKind | undefined>>;
  realPaths: Map<string, string>;
}

/** Notes what a command reads, so that a later one can tell that nothing has changed without reading it again. */
export class DiskLog {
  private readonly seen: DiskState = {
    stamps: new Map(),
    listings: new Map(),
    names: new Map(),
    realPaths: new Map(),
  };
  private readonly listed = new WeakSet<Entries>();
  private isSettled = true;

  /** Nothing if something changed during the command, or so shortly before that another change could go unseen. */
  get state(): DiskState | undefined {
    const names = new Map([...this.seen.names].filter(([folder]) => !this.seen.listings.has(folder)));
    return this.isSettled ? { ...this.seen, names } : undefined;
  }

  sawPath(path: string, stats: Stats | undefined): void {
    if (stats?.isFile() && isFresh(stats)) this.isSettled = false;
    this.note(this.seen.stamps, path, stampOf(stats));
  }

  sawListing(folder: string, entries: Entries): void {
    if (!this.listed.has(entries)) this.note(this.seen.listings, folder, asText(entries));
    this.listed.add(entries);
  }

  sawName(folder: string, name: string, entries: Entries): void {
    if (this.listed.has(entries)) return;
    const names = getOrCreate(this.seen.names, folder, () => new Map());
    this.note(names, name, entries.get(name));
  }

  sawRealPath(path: string, real: string): void {
    this.note(this.seen.realPaths, path, real);
  }

  private note<Value>(table: Map<string, Value>, key: string, value: Value): void {
    if (table.has(key) && table.get(key) !== value) this.isSettled = false;
    table.set(key, value);
  }
}

export function isStillOnDisk({ stamps, listings, names, realPaths }: DiskState): boolean {
  const hasNames = ([folder, kinds]: [string, Map<string, EntryKind | undefined>]): boolean => {
    const entries = readFolder(folder);
    return [...kinds].every(([name, kind]) => entries.get(name) === kind);
  };
  return (
    [...stamps].every(([path, stamp]) => stampOf(statOf(path)) === stamp) &&
    [...listings].every(([folder, listing]) => asText(readFolder(folder)) === listing) &&
    [...names].every(hasNames) &&
    [...realPaths].every(([path, real]) => statOf(path) && realpathSync(path) === real)
  );
}

/** No program can set the change time back, as `touch` and `rsync` do the modification time. */
export function stampOf(stats: Stats | undefined): string {
  return stats?.isFile()
    ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`
    : String(kindOf(stats));
}

/** Two writes within one tick of the file system's clock get the same stamp. Some count in whole seconds, or two. */
function isFresh({ ctimeMs }: Stats): boolean {
  return Date.now() - ctimeMs < (ctimeMs % 1000 === 0 ? 2000 : 20);
}

function asText(entries: Entries): string {
  let text = '';
  entries.forEach((kind, name) => (text += `${name}/${kind}/`));
  return text;
}
