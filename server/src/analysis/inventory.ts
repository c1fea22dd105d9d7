import type { Effect, OperationKind, TimeoutCover } from '../catalog/client-entry';
import type { OutsideVersion } from '../catalog/versions';
import type { Limit } from '../limits';
import type { Span } from '../syntax/span';
import type { Attempts } from './attempts';
import type { FileComments } from './comments';
import type { StoreClient } from './store-client';

export type { Span };

/** What one file does on the network. Plain data: rules, fixes, hovers and the cascade read nothing else. */
export interface FileInventory {
  file: string;
  /** In source order. */
  calls: OutboundCall[];
  /** The breakers, bulkheads, fan-outs, retries and fallbacks that are written in this file. */
  breakers: Breaker[];
  bulkheads: Bulkhead[];
  fanOuts: FanOut[];
  retries: Retry[];
  fallbacks: Fallback[];
  leaks: ConnectionLeak[];
  /** The clients of stores, queues and sockets that are made here. Their queries are not listed. */
  stores: StoreClient[];
  blindSpots: BlindSpot[];
  comments: FileComments;
}

export interface OutboundCall {
  /** The callee, without the arguments. */
  at: Span;
  /** The whole call expression. */
  expression: Span;
  /** The id of the catalog entry, and the index of the call form in it. Both describe the library call. */
  client: string;
  form: number;
  /** Set where the catalog has no entry for the client's version, and took the nearest. */
  outsideVersion?: OutsideVersion;
  /** Set where the form alone does not say which argument of the library call holds its options. */
  optionsArgument?: OptionsArgument;
  /** The expression that made the client, such as `axios.create(…)`. */
  clientCreation?: Span;
  /** The client is kept where other files can call it. */
  isClientExposed?: boolean;
  /** Set where this calls the user's own wrapper and decides its timeout or dependency. */
  wrapper?: WrapperUse;
  /** What this call leaves to its callers, which are listed as calls of their own and reported instead. */
  leftToCallers: { timeout: boolean; dependency: boolean };
  /** For the library call in a wrapper: how many calls decide its timeout or dependency, and how many set no timeout. */
  callers?: { count: number; unbounded: number };
  dependency: Dependency;
  /** Upper case, and the URL's path with `*` for what is not constant. */
  request: { method?: string; path?: string };
  effect: Effect;
  /** In a wrapper, the slowest kind among its callers. */
  operation: OperationKind;
  /** Other callers of this wrapper make ordinary requests through it. */
  servesRequestsToo?: true;
  /** It is a feed, such as server-sent events, that is healthy for as long as it stays open. */
  mayNeverEnd?: true;
  /** Set where a framework sends equal reads once in each render, which a signal would end. */
  renderParts?: RenderPart[];
  /** How long a long poll asks the server to hold it. */
  serverHoldMs?: number;
  timeout: Timeout;
  /** The client's own attempts, the first included. Retries around the call are among a path's guards. */
  attempts: Attempts;
  /** The longest the call can wait, the client's own attempts and backoff included. Absent if endless or unknown. */
  holdMs?: number;
  /** Present only if it is on every path. */
  breaker: Protection<BreakerGuard>;
  bulkhead: Protection<BulkheadGuard>;
  /** The shortest path from each entry point, or one that holds a connection; with none known, one path from the outermost caller. */
  paths: CallPath[];
  /** It stands in a command-line tool, a script or a desktop application, where an unknown caller is no traffic. */
  isInTool?: true;
  /** The limit that may have kept further paths from being found. */
  pathsCutAt?: Limit;
  /** The tightest deadline above the call on any path, and how often the call is tried within it. A race only ends the wait. */
  enclosingDeadline?: {
    ms: number;
    at: Span;
    attempts: number;
    isRace?: boolean;
    /** Other paths have none, or one several times as long. */
    isOnSomePaths?: boolean;
  };
  transaction?: TransactionGuard;
  /** The cap on its client's connections to one host. `size` is absent where it cannot be read. */
  sockets?: { size?: number; at: Span; isDefault?: true };
  fanOut?: FanOutGuard;
  /** The most of these calls that one run can have in flight, on any path. Absent where nothing caps it. */
  width?: number;
  /** It waits for other work between the response and its body. */
  readsBodyLate?: true;
  /** The response is a stream that nothing reads or releases. */
  unreadBody: boolean;
}

/** One way from a server render to a call. */
export interface RenderPart {
  /** The file of its page. Absent for a layout or a component, which any page may show. */
  page?: string;
}

export interface OptionsArgument {
  /** The argument that holds the options or would: none if it takes none, and several if that is uncertain. */
  indexes: number[];
  /** What a fix writes for a missing argument before them. */
  filler?: string;
  /** Why a fix may not write them. */
  uncertainty?: string;
}

export interface WrapperUse {
  name: string;
  /** The library's own call expression, inside the wrapper. */
  libraryCall: Span;
  /** Its further calls to the same dependency, as in another branch. */
  otherLibraryCalls: Span[];
  /** Where a caller hands over a bound: the argument and, within it, the path of the option. */
  timeoutInput?: TimeoutInput;
}

export interface TimeoutInput {
  argument: number;
  option: string[];
  takes: 'milliseconds' | 'signal';
  /** The delay of the wrapper's own timer, where the bound goes there and not to the library. */
  timerDelay?: Span;
}

export interface Dependency {
  name: string;
  /** `code` is the fallback: named after the class or module that owns it, or else the expression of its address. */
  namedBy: 'comment' | 'configuration' | 'host' | 'environment' | 'service' | 'code';
  /** The address comes from data or from callers, so the calls may reach many hosts. */
  hostVaries: boolean;
  /** No setting chooses the host, but a request or a record does. */
  isHostSupplied?: true;
  /** What the code calls the address, where the name is the owner's. seawall.json and policy modules may hold it. */
  expression?: string;
  /** Those that it is known to stand for, where no one of them may give the name. */
  hosts?: string[];
  p50Ms?: number;
  p99Ms?: number;
  /** The entry of `services` in seawall.json that answers it. */
  service?: string;
}

export type Timeout =
  | {
      state: 'present';
      /** Absent where the value cannot be worked out. */
      ms?: number;
      /** Absent for the library's default. */
      setAt?: Span;
      covers: TimeoutCover;
      perAttempt: boolean;
      /** A longer deadline that spans all attempts and the body, such as a signal beside a `timeout`. */
      overallMs?: number;
      /** Where the body is read although the deadline has ended. */
      untimedBodyAt?: Span;
      /** The deadline ends that body, but `pipe` hides the error from the code that waits. */
      isLostInPipe?: true;
      /** Where that body is an SDK's stream: what each `for await` reads it from. Empty where the SDK reads it. */
      streamReadsAt?: Span[];
      /** A short deadline that runs on while the body is used as a long-lived stream. */
      cutsStream?: { ms: number; at: Span; setAt?: Span };
    }
  /** `defaultMs` is a library default that is too long to count. */
  | { state: 'absent'; defaultMs?: number }
  | { state: 'ineffective'; flaw: TimeoutFlaw; reason: string; at: Span; ms?: number; defaultMs?: number }
  /** `at` is the expression that makes the signal. `byAttempts`: only the attempts of one retry share it. */
  | { state: 'reused'; at: Span; ms?: number; byAttempts?: true }
  | { state: 'unknown'; reason: string };

/** With each flaw, what the timeout's `at` points to. */
export type TimeoutFlaw =
  /** The property that the client ignores. */
  | 'ignored-option'
  /** The property that needs a second option, or a listener, before it aborts anything. */
  | 'incomplete-option'
  /** The controller, timeout signal or policy call whose signal does not reach the call. */
  | 'signal-not-passed'
  /** The signal of a `Request` that nothing holds while the call waits. */
  | 'unheld-request'
  /** The `??` through which a caller's signal takes the place of the timeout. */
  | 'signal-replaced'
  /** The `clearTimeout` that runs before the call has been awaited. */
  | 'timer-cleared-early'
  /** The race, or policy call, that frees the caller and leaves the request open. */
  | 'race';

export type Protection<Found> =
  | { state: 'present'; guard: Found }
  /** `note` says why something that is there does not count. */
  | { state: 'absent'; note?: string }
  | { state: 'unknown'; reason: string };

export interface CallPath {
  entry?: EntryPoint;
  /** From the entry point down; the last is the function that holds the call. */
  steps: { name: string; at: Span }[];
  /** Outermost first. */
  guards: Guard[];
  /** A call on it is started and forgotten, so that the entry point does not wait for the dependency. */
  isUnawaited?: true;
  /** A plain `catch` or the like surely carries on, so that the entry point answers although the call fails. */
  isCaught?: true;
}

export interface EntryPoint {
  /** Such as `POST /checkouts`, `job emails` or `start-up`. */
  name: string;
  kind: 'route' | 'health-probe' | 'function' | 'job' | 'schedule' | 'command' | 'start-up';
  framework: string;
  at: Span;
  method?: string;
  path?: string;
  /** A platform's limit on the run, such as Next.js `maxDuration`. */
  deadline?: { ms: number; at: Span };
  /** The shortest gap between two runs of a schedule, where it can be read. */
  everyMs?: number;
  /** How many jobs a worker takes at once. */
  concurrency?: { size: number; at: Span };
}

/** Something around a call. `at` is where it is made. */
export type Guard =
  | TimeoutGuard
  | BreakerGuard
  | BulkheadGuard
  | LimiterGuard
  | RetryGuard
  | FallbackGuard
  | TransactionGuard
  | ConnectionGuard
  | FanOutGuard;

export interface TimeoutGuard {
  kind: 'timeout';
  at: Span;
  library: string;
  ms?: number;
  /** Whether it ends the request by itself, offers a signal that does, or only frees the caller. */
  ends: 'request' | 'by-signal' | 'wait';
  /** It does not even free the caller of a call that ignores its signal, so it is no deadline. */
  isSignalOnly?: boolean;
}

export interface BreakerGuard {
  kind: 'breaker';
  at: Span;
  library: string;
  /** Calls with different keys do not share its state. */
  key?: string;
  settings: BreakerSettings;
}

/** Library defaults are filled in. What is absent could not be read or does not apply. */
export interface BreakerSettings {
  window?: number;
  windowMs?: number;
  consecutiveFailures?: number;
  minimumCalls?: number;
  /** From 0 to 1, like `jitter`. */
  threshold?: number;
  openMs?: number;
  jitter?: number;
  probes?: number;
}

export interface BulkheadGuard {
  kind: 'bulkhead';
  at: Span;
  library: string;
  key?: string;
  limit?: number;
  queue?: number;
}

/** A cap whose queue has no bound: it limits a fan-out, but its waiters still hold their slots. */
export interface LimiterGuard {
  kind: 'limiter';
  at: Span;
  library: string;
  limit?: number;
}

export interface RetryGuard {
  kind: 'retry';
  at: Span;
  library: string;
  /** The first attempt included. Absent where the cap cannot be read. */
  attempts?: number | 'endless';
  backoffMs?: number;
  /** The backoff does not grow. */
  isSteady?: true;
}

export interface FallbackGuard {
  kind: 'fallback';
  at: Span;
  library: string;
}

export interface TransactionGuard {
  kind: 'transaction';
  at: Span;
  library: string;
  /** The first call that its client comes from. The inventory has `pool` in its place. */
  clientAt?: Span;
  /** `at` is the creation of the store client that has the pool. */
  pool?: { size: number; at: Span };
  /** After this long the library rolls it back, and the connection is free. `at` is absent for its default. */
  timeout?: { ms: number; at?: Span };
}

/** A pooled connection that is checked out, outside any transaction. */
export interface ConnectionGuard extends Omit<TransactionGuard, 'kind'> {
  kind: 'connection';
}

/** A pooled connection that some proven path does not give back. */
export interface ConnectionLeak {
  /** The callee that takes it. */
  at: Span;
  expression: Span;
  /** Its place among the catalog's connections. */
  form: number;
  holds: 'connection' | 'transaction';
  /** The first way out with it still held, and where that is, unless it is the end of its block. */
  lostBy: 'no-release' | 'rejection' | 'throw' | 'return' | 'jump' | 'end';
  lostAt?: Span;
}

export interface FanOutGuard {
  kind: 'fan-out';
  at: Span;
  /** Absent for a list of unknown size. */
  size?: number;
}

/** `undefined` in a yes-or-no field means that it could not be worked out. */
export interface Breaker {
  /** The callee of its construction. */
  at: Span;
  expression: Span;
  library: string;
  settings: BreakerSettings;
  /** The function that builds it anew for each request. */
  rebuiltIn?: Span;
  dependencies: { name: string; at: Span }[];
  /** One instance of it stands in front of several dependencies. */
  isShared: boolean;
  countsClientErrors: boolean | undefined;
  ignoresServerErrors: boolean | undefined;
  observed: boolean | undefined;
  databaseCall?: { library: string; at: Span };
}

export interface Bulkhead {
  at: Span;
  expression: Span;
  library: string;
  rebuiltIn?: Span;
  dependencies: { name: string; at: Span }[];
}

export interface FanOut {
  /** The callee, `Promise.all` or its like. */
  at: Span;
  expression: Span;
  /** The function that runs for each item. */
  callback: Span;
  /** Whether the list's size, or a limiter inside the callback, bounds it. */
  bounded: boolean | undefined;
  dependencies: { name: string; at: Span }[];
}

export interface Retry {
  /** The callee of the retrying or repeated call. */
  at: Span;
  library: string;
  attempts?: number | 'endless';
  dependencies: { name: string; at: Span }[];
  /** A retry inside this one, a client's own included. */
  inner?: { name: string; attempts?: number; at: Span };
  /** A breaker inside it whose rejections it retries. */
  retriedBreaker?: Span;
  /** A write that it repeats with no idempotency key, or a new one each time, and the failure after which it does. */
  duplicates?: { dependency: string; at: Span; after: string; hasFreshKey?: true };
}

export interface Fallback {
  at: Span;
  /** The write or payment that it stands in for. */
  write?: { dependency: string; effect: Effect; at: Span };
  reportsSuccess: boolean | undefined;
}

/** An import that could not be followed and may reach the network, or a place where the analysis met a limit. */
export interface BlindSpot {
  at: Span;
  /** What was not followed: the module or, for a limit, words that name it. */
  module: string;
  limit?: Limit;
  reason: string;
  /** Each callee in the file, of which `at` is the first. */
  sites: Span[];
  /** The one that the package depends on, where the lock file shows any. */
  networkClient?: string;
  /** The members that are called, in the form that `clients` in seawall.json takes. */
  calls: string[];
}
