/**
 * What is known about the client of a store, queue or socket. Such a client is judged where it is made, and its
 * queries are not listed. Options are dotted paths into the options of that creation.
 */
export interface StoreEntry {
  /** No two entries share one, even for one library. */
  id: string;
  /** The library, as people call it. */
  label: string;
  packages: string[];
  /** The range that the entry holds for. Where the version is not known, a library's first entry is taken. */
  versions: string;
  /** The package whose version counts, where that is not the imported one. */
  versionOf?: string;
  evidence: 'ran' | 'read';
  kind: StoreKind;
  /** What it talks to, unless its driver says. */
  service: string;
  creations: CreationForm[];
  /** Its class is generated into the project, so the name that it is imported under has to tell. */
  generatedClass?: string;
  /** The option that chooses among the drivers in stores/drivers.ts. */
  driverOption?: string;
  /** The entry holds only with the driver for this service. */
  driver?: string;
  /** With this option, it is taken before the library's other entries. Without, it never is. */
  chosenBy?: { option: string; value: string };
  /** Each holds a URL or a host. */
  addressOptions?: string[];
  /** It may be given a client that was made elsewhere, whose pool and waits are then the ones that count. */
  wraps?: { option?: string; isStillListed?: true };
  pool?: SizeEntry;
  /** A wait that is left out does not apply, or is not known. */
  waits: Partial<Record<WaitName, WaitEntry>>;
  /** Absent where the defaults bound the main wait, or no safe bound is known. */
  pileUp?: PileUp;
  /** Why an entry without `pileUp` is left alone, where that is not for its defaults. */
  noAdvice?: string;
  methods?: StoreMethods;
}

export interface SizeEntry {
  size: Limiter[];
  default?: number;
}

export type StoreKind = 'store' | 'queue' | 'socket';

/** For the handshake; for a pooled connection; in the queue of a disconnected client; for an answer. */
export type WaitName = 'connect' | 'pool' | 'offline' | 'command';

export interface CreationForm {
  /** The members that lead from the import to the callee, joined by dots. Empty for the import itself. */
  paths: string[];
  /** The argument that may be a URL or a host. */
  address?: number;
  /** The argument that holds the options. With several, it is the first that is not an address or a callback. */
  options: number[];
  /** The client's options are under this option. */
  under?: string;
  /** The argument is a Nest provider: `useFactory` returns the options, or this method of `useClass` does. */
  provider?: string;
  /** The argument that names the queue. */
  nameArgument?: number;
  /** Without one of these options or an address, the call makes no client of its own. */
  needsOption?: string[];
  /** With one of these options, it makes no client of its own. */
  unlessOption?: string[];
  /** Beside this option, which holds a URL, the library ignores all others. */
  soleOption?: string;
  /** The import is not called, but handed to a framework's `register` as its first argument. */
  isPlugIn?: true;
  /** Its name is too common to look for, except in a file that imports the package. */
  hasEverydayName?: true;
  /** It takes jobs or events, and is meant to wait. */
  isWorker?: true;
  /** How many jobs it takes at once. */
  concurrency?: SizeEntry;
  /** Workers get the same options, if the project imports this name from the same package. */
  sharedWithWorkers?: string;
  /** The call's result is not the client, so its uses cannot be followed. */
  hidesClient?: true;
}

/** An option, or a parameter of the URL, that sets a limit. */
export interface Limiter {
  option?: string;
  urlParameter?: string;
  /** Milliseconds unless stated. A count caps the waiters; so does a switch that has this value. */
  unit?: 'seconds' | 'count' | { switchedTo: boolean };
  /** A string, as from the environment, is ignored. */
  isNumberOnly?: true;
}

export interface WaitEntry {
  limiters: Limiter[];
  /** Absent where there is no limit by default. */
  defaultMs?: number;
}

/** When `unbounded-client` fires, and what it says. */
export interface PileUp {
  wait: WaitName;
  /** A limit above this does not count. */
  longestMs?: number;
  /** Completes "Callers can pile up on Redis without limit: …". */
  because: string;
  /** What the fix leaves unbounded. */
  caveat?: string;
  falseBounds?: FalseBound[];
  /** With this option set to `null`, the client is meant for a worker. */
  workerOption?: string;
  fix: StoreFix;
}

/** It only seems to bound the wait. */
export interface FalseBound {
  option?: string;
  urlParameter?: string;
  /** Completes a sentence that starts with its name. */
  because: string;
}

export interface StoreFix {
  /** Each option with the source text of its value. Empty where no option helps. */
  set: { option: string; value: string }[];
  /** Whether it may be applied in bulk, once its conditions hold. Otherwise it is only offered. */
  isAutomatic: boolean;
  /** Why it is only offered, where that is not for want of a measurement. */
  decision?: string;
  /** The option that takes a URL and reads it just as the creation does when given it alone. */
  urlOption?: string;
  conditions?: FixCondition[];
  /** Said in place of "Set …". */
  advice?: string;
  /** Why `set` is empty, where an option would help. */
  withheld?: string;
}

export type FixCondition =
  /** No code that cannot be seen gets the client, and so none can block on it. */
  | 'every-use-visible'
  /** No command can be sent before `connect()` has resolved. */
  | 'connect-awaited-first'
  /** The nested options are plain data. They may be shared with a worker, so they are copied and never edited. */
  | 'copy-nested-options'
  /** The timeout is emitted as an error, which ends the process unless something listens. */
  | 'error-listener'
  /** After a timeout the client reconnects without its login, unless each use binds first or it rebinds by itself. */
  | 'binds-before-use';

/** What the members of a client do. Any other is a command. Patterns match the whole name. */
export interface StoreMethods {
  /** They wait for as long as the caller asks. */
  blocking?: string[];
  /** These do so only with an argument that mentions the word. */
  blockingWith?: { names: string[]; word: RegExp };
  /** Of the blocking names, those that other objects have too. */
  everyday?: RegExp;
  /** They send the command that their first argument names. */
  sendingByName?: RegExp;
  subscribing?: RegExp;
  /** A command whose text starts like this subscribes. */
  subscribingText?: RegExp;
  /** Migrations and seeds. */
  maintaining?: RegExp;
  /** They give a new client with the same options. */
  copying?: RegExp;
  /** They give the client again, or a part of it. */
  chaining?: RegExp;
  opening?: RegExp;
  closing?: RegExp;
  /** They send nothing. */
  local?: RegExp;
  /** The login that `binds-before-use` asks for, and the option that repeats it. */
  binding?: { method: string; option: string };
  /** A client that has this option and is never opened is there for the library's migration tool. */
  toolOption?: string;
}

/** Other libraries' functions that are handed a client, and what they do with it. */
export interface ClientTaker {
  packages: string[];
  path: RegExp;
  /** Only this argument, if it is set. */
  argument?: number;
  /** `wraps`: its result stands for the client. `awaits-event`: it also listens for errors. */
  does: 'works' | 'subscribes' | 'commands' | 'maintains' | 'wraps' | 'awaits-event';
}
