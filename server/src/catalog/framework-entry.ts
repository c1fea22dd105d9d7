export type EntryKind = 'route' | 'function' | 'job' | 'schedule';

/** How a framework is told about the functions that it runs. Paths are written as in client-entry.ts. */
export interface FrameworkEntry {
  id: string;
  packages: string[];
  /** Calls that take a handler. */
  registrations?: Registration[];
  /** Decorators on a method, matched by their path. */
  decorators?: Registration[];
  /** Its routes have no HTTP method or path, and are named by the key that holds them. */
  hasProcedures?: true;
  /** Methods that it calls once, as the application starts. */
  startHooks?: RegExp;
  /** In a class's decorator, it has an instance made for each request. */
  requestScope?: RegExp;
  /** Handlers that are found by their file and exported name. */
  exports?: ExportConvention[];
}

export interface Registration {
  path: RegExp;
  kind: EntryKind;
  /** Where a worker's number of jobs at once is set; a negative `argument` counts from the end. */
  concurrency?: { argument: number; option?: string; otherwise: number };
}

export interface ExportConvention {
  /** The first group, if there is one, is the route's path. */
  file: RegExp;
  name: RegExp;
  kind: EntryKind;
  /** A directive that the file must start with. */
  directive?: string;
  /** The exported constant that limits the run, in seconds. */
  deadlineExport?: string;
}
