export type EntryKind = 'route' | 'function' | 'job' | 'schedule' | 'command' | 'start-up';

/** How a framework is told about the functions that it runs. Paths are written as in client-entry.ts. */
export interface FrameworkEntry {
  id: string;
  packages: string[];
  /** Calls that take a handler. */
  registrations?: Registration[];
  /** Decorators on a method, matched by their path. */
  decorators?: Registration[];
  /** Methods that it calls on a class that extends, implements or is decorated by something of its own. */
  methods?: MethodConvention[];
  /** Handlers that are found by the key that holds them. */
  properties?: PropertyConvention[];
  /** Handlers that are found by their file and exported name. */
  exports?: ExportConvention[];
  /** Its routes have no HTTP method or path, and are named by the key that holds them. */
  hasProcedures?: true;
  /** Methods that it calls once, as the application starts. */
  startHooks?: RegExp;
  /** In a class's decorator, it has an instance made for each request. */
  requestScope?: RegExp;
}

/** An argument, or one of its options. A negative `argument` counts from the end. */
export interface Place {
  argument: number;
  option?: string;
}

export interface Registration {
  path: RegExp;
  kind: EntryKind;
  /** Where a worker's number of jobs at once is set. */
  concurrency?: Place & { otherwise: number };
  /** Where a schedule's milliseconds, cron expression or phrase may be. The first that can be read counts. */
  period?: Place[];
  /** The calls before it in the chain whose first arguments name it. */
  namedBy?: RegExp;
}

export interface MethodConvention {
  /** The path of the base class, interface or class decorator. */
  of: RegExp;
  name: RegExp;
  kind: EntryKind;
}

export interface PropertyConvention {
  key: RegExp;
  kind: EntryKind;
  /** A key that the object must have too, whose value names the handler. */
  beside?: RegExp;
}

export interface ExportConvention {
  /** The first group, if there is one, is the route's path. */
  file: RegExp;
  name: RegExp;
  kind: EntryKind;
  /** A directive that the file must start with. */
  directive?: string;
  /** A name that the file must export too, whose value names the handler. */
  beside?: string;
  /** The exported constant that limits the run, in seconds. */
  deadlineExport?: string;
}
