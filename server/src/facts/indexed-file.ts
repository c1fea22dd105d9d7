import type { Resolution } from '../workspace/workspace';
import type { FileFacts } from './file-facts';

/** A file's facts, with where each of its imports leads. */
export interface IndexedFile {
  file: string;
  facts: FileFacts;
  targets: ReadonlyMap<string, Resolution>;
}

export interface LinkedFiles {
  get(file: string): IndexedFile | undefined;
  importersOf(file: string): Iterable<IndexedFile>;
  definersOf(method: string): Iterable<IndexedFile>;
}
