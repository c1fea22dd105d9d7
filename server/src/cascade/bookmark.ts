/** One call among those of its file, as they were. The page keeps it, so that it outlives a restart. */
export interface Bookmark {
  textHash: string;
  calls: Marks[];
  index: number;
  /** It has been missing since, so its order among equal calls proves nothing. */
  wasLost?: boolean;
}

/** A call's `CodeIdentity` and `CallShape`, and as `request` its client, dependency, method and path. */
export type Marks = Record<'code' | 'scope' | 'head' | 'result' | 'request', string> & { depth: number };
