export type EntryKind = 'route' | 'function' | 'job' | 'schedule' | 'command' | 'start-up';

/** How a framework is told about the functions that it runs. Paths are written as in client-entry.ts. */
export interface FrameworkEntry {
  id: string;
  packages: string[];
  /** Its packages make calls of their own too, so that knowing its handlers does not make them known. */
  callsOut?: true;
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
  /** What the first argument must read, where it is an event's name. */
  event?: RegExp;
  /** For one that has no path: the word before its name, as in `hook onRequest`. */
  called?: string;
  /** Where its name is, if not in the first argument. */
  nameAt?: Place[];
  /** It takes an object of handlers, each of which goes by its key. */
  isNamedByHandler?: true;
  /** For a route whose path and method are the first two groups in its file's name. */
  file?: RegExp;
  /** The method of a route whose name is none. */
  method?: string;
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
  /** The object must be the default export of a file of this name, whose first group is the route's path. */
  exportedFrom?: RegExp;
  /** The name of that export, if it is not the default. */
  exportedAs?: string;
  /** The method of such a route. */
  method?: string;
}

export interface ExportConvention {
  /** The first group, if there is one, is the route's path. */
  file: RegExp;
  name: RegExp;
  kind: EntryKind;
  /** A package that the file's own must depend on, where the name alone says too little. */
  needs?: RegExp;
  /** The method of a route whose name is none. */
  method?: string;
  /** Dots in the file's name part the path, and `$id` is a parameter. */
  isFlat?: true;
  /** A directive that the file must start with. */
  directive?: string;
  /** A name that the file must export too, whose value names the handler. */
  beside?: string;
  /** The exported constant that limits the run, in seconds. */
  deadlineExport?: string;
}
