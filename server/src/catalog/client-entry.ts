/**
 * What is known about one client library.
 *
 * Values are matched by their access path from the import: members joined by dots, with `()` for each call
 * or `new`. `axios.create({…}).get` is `create().get`, and `new Stripe(key).charges.create` is
 * `().charges.create`. A default import, a namespace import and `require` all start from the empty path.
 * Each pattern must match the whole of its part of the path.
 */
export interface ClientEntry {
  id: string;
  /** As people write it, for messages and docs. */
  label: string;
  /** Import names, without `node:`; subpaths match too. `globalThis` stands for the globals. */
  packages: (string | RegExp)[];
  /**
   * The semver range that it holds for. Outside every range, the nearest entry is taken and the call says so.
   * Where no version is known, an entry without a range is taken, or else the first.
   */
  versions?: string;
  /** In place of `versions`, for those of its packages that are numbered in another way. */
  otherVersions?: Record<string, string>;
  /** The package whose version counts, where the others only pass it on. */
  versionedBy?: string;
  /** It also holds for its `own` earlier versions, once they are installed with these of a package below them. */
  alsoWith?: { own: string; package: string; versions: string };
  /** Whether `npm run test:clients` checks the claims against the real package. */
  evidence: 'ran' | 'read';
  /** The dependency's name where no address is given. `$1` is the first group of a package or client pattern. */
  service?: string;
  /** The `option` that holds a model, the option of its maker for an `address`, and the `services` by package. */
  providers?: { option: string; address: string; services: Record<string, string> };
  /** Each call goes to the host that its data names, so the service is many hosts. */
  hostVaries?: true;
  /** Where the address may be among the client's options, such as `baseURL`. */
  addressOptions?: string[];
  clients: ClientForm[];
  /** Calls on a client that give another client with merged options, such as `extend()`. */
  derivations?: ClientForm[];
  /** A setting also reaches the clients made from its object. One on the import does so anyway with `derivations`. */
  inheritsSettings?: true;
  /** A chain that holds it as a step is called like the client itself. */
  runsInChains?: true;
  /** It is a base class, and the members of a subclass stand for the client's options. */
  isConfiguredBySubclass?: true;
  /** The package whose default client it uses where it is given no options. */
  wrapsDefaultOf?: string;
  /** A framework injects its client, with the options that were registered on this module class. */
  injectedByModule?: string;
  /** Functions and classes that make a client from another client or a transport, and take no options. */
  makersWithoutOptions?: RegExp;
  /** From a client to its base address, for code to read at run time. */
  addressMember?: string;
  /** The only way in which other code can add to its requests. Absent where there may be others. */
  alteredBy?: 'patched-global' | 'interceptors';
  /** A `Request`, with a signal of its own, may stand in place of the URL. */
  takesRequest?: true;
  /** It stops following the signal of that `Request` once nothing else holds the Request. */
  losesRequestSignal?: true;
  /** What a call gives: a `Response` as fetch's, or an object with the parsed body in `data`. */
  result?: 'fetch-response' | 'data-field';
  /** Although a call gives an extended promise, a shortcut such as `.json()` gives a plain one. */
  hasPlainShortcuts?: true;
  /**
   * The option that holds another client, which makes the requests and takes the timeout. Without an option,
   * that client stands in the place of the options.
   */
  sendsThrough?: { on: OptionScope; option?: string; bound: Bound | undefined };
  /** Its options declare an `AbortSignal` of their own, which does not pass for the global one. */
  hasOwnSignalType?: true;
  /** From this version of a package, its types let the body and these options hold undefined. */
  looseTypes?: { package: string; since: string; options: string[] };
  /** Exported types and classes whose values are clients. */
  types?: RegExp;
  /** Each type is a client of its own, so it stands only for one whose maker has its name. */
  typesDiffer?: true;
  /** The first that matches is taken. A call that matches none is local. */
  calls: CallForm[];
  /** Members that look remote and are not. Checked before `calls`. */
  localCalls?: RegExp;
  /** Every way to bound a call, the one that a fix should prefer first. */
  bounds: Bound[];
  decoys?: Decoy[];
  /**
   * What the user can do where no fix can write a bound, as an imperative. For such a client, a race against a
   * timer counts as a timeout.
   */
  remedy?: string;
  /** Its error for a timeout has a 4xx status, which a breaker takes for the caller's fault. */
  disguisesTimeouts?: true;
  /** Its timeout frees the caller, and does not end the request. */
  leavesSocketOpen?: true;
  /** It sends through Node's fetch, so the timeouts of a global dispatcher reach it. */
  usesGlobalDispatcher?: true;
  /** A timeout that is written on the call replaces the client's, even where it is undefined. */
  unsetClearsTimeout?: true;
  /** Its `timeout` does not reach a model's stream, which has a `controller` that ends it. */
  modelStream?: { idleOption?: string };
  /** A timeout of 0 switches its default off. The first of its bounds that is written decides. */
  zeroMeansNever?: true;
  /** An abort during the body gives an empty result and no error. */
  swallowsAbortedBody?: true;
  /** For each attempt. Absent where it waits for ever. */
  defaultTimeout?: { ms: number; covers: TimeoutCover };
  retries?: Retries;
  retryPlugIn?: RetryPlugIn;
  failure: Failure;
  /** The `body` of its response is parsed already, and is no stream. */
  parsesBody?: true;
  /** Like a form's `pinnedBody`, for a call that asks for a stream. */
  streamedBody?: string;
  /** Its callback is given the response, which is itself a stream that pins its socket. */
  streamsToCallback?: true;
  /** Options that cap sockets and queue the rest without a bound. */
  socketLimits?: { on: OptionScope; option: string }[];
  /** The cap that holds where none of those is set. */
  defaultSockets?: number;
}

export interface ClientForm {
  /** From the import to the client. The empty path makes the import itself a client. */
  path: RegExp;
  /** Which argument of the path's last call holds the client's options. */
  options?: number;
  /** Other arguments, such as an id and a secret, may stand in place of the options. */
  mayBePositional?: true;
  /** Which argument of the path's last call is the address. */
  address?: number;
  /** In place of the entry's own. */
  service?: string;
}

export interface CallForm {
  /** From the client to the callee, such as `charges.create`. The empty path calls the client itself. */
  path: RegExp;
  /** Narrows the form to calls whose first argument is an object, a matching string or `new` of a matching class. */
  firstArgument?: 'object' | RegExp;
  /** Narrows the form to calls with just this many arguments. */
  argumentCount?: number;
  /** Narrows the form to calls that surely leave out this option, or set it to `true`. */
  unlessOff?: string;
  /** An argument, or an option of the call. */
  url?: number | string;
  /** Which argument holds the call's options. Absent where it takes none. */
  options?: number;
  /** In place of `options`, where each method has a position of its own. */
  signatures?: Signatures;
  /** An argument before the options may be left out, or one after them may hold more of them. */
  optionsFloat?: { from: number };
  /** What a fix writes for a missing argument before the options. The default is `undefined`. */
  filler?: string;
  /** The package's class for metadata, which generated clients want before the options. */
  metadataClass?: string;
  /** `by-method` reads the HTTP method from the callee's name, a route string or the `method` option. */
  effect: Effect | 'by-method';
  /** The default is `request`. `stream: true` and `responseType: 'stream'` make any call a stream. */
  operation?: OperationKind;
  /** Its name does not tell whether it is a stream, but the use of its result does. */
  streamsByHandle?: true;
  /** The default is `promise`. Anything else loses behaviour inside an async wrapper. */
  returns?: 'promise' | 'extended-promise' | 'lazy-builder' | 'observable' | 'handle' | 'iterable';
  /** It counts as a call only where it has no timeout. */
  onlyWhereUnbounded?: true;
  /** It gives the parsed body, with no response around it. */
  givesBody?: true;
  /** The response's stream, which pins a pooled socket until it is read or released. */
  pinnedBody?: string;
  /** These replace the entry's own for this form. */
  bounds?: Bound[];
  decoys?: Decoy[];
  retries?: Retries;
}

export interface Signatures {
  /** The package whose version chooses between signatures. */
  package: string;
  methods: SignatureTable;
  /** In these versions, an object with only these keys is taken as the options in the place of a `~` argument. */
  earlyOptions?: { versions: string; keys: string[] };
}

/**
 * By resource, then by method, and then by semver range where the versions differ. It is generated from the
 * package's types.
 *
 * A signature has a letter for each argument before the options: `s` is a string or number, `x` is any other
 * required argument, `?` is an optional object, `~` is one that the options may replace, and `u` is any other
 * optional argument. `-` is a method without options, and `|` separates overloads.
 */
export type SignatureTable = Record<string, Record<string, string | Record<string, string>>>;

export type Effect = 'read' | 'write' | 'payment' | 'unknown';
export type OperationKind = 'request' | 'upload' | 'download' | 'model' | 'stream' | 'long-poll';
/** `idle` restarts with each chunk; `headers` leaves the body untimed. */
export type TimeoutCover = 'total' | 'idle' | 'headers';
export type OptionScope = 'call' | 'client';

/**
 * The mechanisms, each written once for detection and once for fixes. An `option` is a dotted path, and it
 * looks through constructors: `requestHandler.socketTimeout` also finds `new Handler({ socketTimeout })`.
 * `*` is any item of an array, and a dot that is part of a name is escaped with a backslash.
 */
export type Bound = Mechanism & {
  /** It counts where it is written, but no fix writes it: the package's types lack it, or it reaches too far. */
  detectOnly?: true;
  /** Its number is seconds. */
  inSeconds?: true;
};

type Mechanism =
  /** `derivedBy` is the method that gives one call a client of its own, with this option. */
  | { mechanism: 'signal-option'; on: OptionScope; option: string; derivedBy?: string }
  | {
      mechanism: 'number-option';
      on: OptionScope;
      option: string;
      covers: TimeoutCover;
      /** The default is for each attempt. */
      spansAttempts?: true;
      /** A client option that must be `true` before the timeout aborts anything. */
      needs?: string;
      /** It needs nothing where the object that holds it is made by one of these packages, in this range. */
      unneededWith?: Record<string, string>;
      /** A call option that switches this one off. */
      droppedBy?: string;
      /** The call option that stands in for this client option, where its name differs. */
      overriddenBy?: string;
      /** For a stream it ends at the headers, whatever else it covers. */
      skipsStreams?: true;
      /** Zero switches off the library's default too. */
      zeroIsEndless?: true;
    }
  /** A signal as the call's last argument, wherever that is. No fix writes it. */
  | { mechanism: 'signal-argument' }
  /** A point in time, as in gRPC. */
  | { mechanism: 'deadline-option'; option: string }
  /** A statement of its own: `client.defaults.timeout = ms` or `client.setTimeout(ms)`. */
  | {
      mechanism: 'setter';
      member: string;
      style: 'assignment' | 'call';
      covers: TimeoutCover;
      /** Where the number is, if the setter takes an object. */
      within?: string;
    }
  /** A method chained to the call: `.timeout(ms)` or `.abortSignal(signal)`. */
  | { mechanism: 'chained'; method: string; takes: 'milliseconds' | 'signal' }
  /** A `timeout` option or `setTimeout` on the request, with a listener that destroys it. */
  | { mechanism: 'timeout-listener' }
  /** A function that sees each request's options, given to a method of the client or as an option. */
  | { mechanism: 'hook'; style: 'call' | 'option'; name: string }
  /** The user's own transport, such as a custom `fetch`. It makes the timeout unknown; no fix writes it. */
  | { mechanism: 'transport-option'; on: OptionScope; option: string };

/** An option that only seems to bound a call. */
export interface Decoy {
  /** A number is an argument other than the options. */
  on: OptionScope | number;
  option: string;
  /** Completes "`option` …", as in "is ignored by fetch". */
  because: string;
  /** The release from which it works. */
  until?: string;
}

export interface Retries {
  /** By default, the first attempt included. */
  attempts: number;
  afterTimeout: boolean;
  readsOnly?: true;
  /** The most attempts that it makes where none is answered. */
  mostUnanswered?: number;
  /** Methods that it retries although they are no reads. */
  alsoMethods?: string[];
  /** The options that say what it retries, in the place of its defaults. By default it retries a dropped connection. */
  chosenBy?: {
    methods: string;
    /** It compares methods in lower case. */
    isLowerCase?: true;
    statuses: string;
    errorCodes?: string;
    /** Functions that may call a retry off. */
    vetoes: string[];
  };
  /** `retries` leaves the first attempt out of its count. A `switch` counts only where it is `false`. */
  options: {
    on: OptionScope;
    option: string;
    counts: 'retries' | 'attempts' | 'switch';
    ignoresZero?: true;
  }[];
  /** Absent where it tries again at once. */
  backoff?: Backoff;
  /** Options of the call or the client that replace the backoff. */
  backoffOptions?: string[];
  /** It sleeps for as long as a Retry-After header asks: before a retry, or even with its retries off. */
  retryAfter?: 'before-retry' | 'always';
  /** A signal that fires during a sleep is noticed only after it: always, or in a semver range. */
  sleepsThroughSignal?: true | string;
}

/** A package whose default export, given a client and options, makes the client retry its reads. */
export interface RetryPlugIn {
  package: string;
  defaultRetries: number;
  /** Methods that it retries although they are no reads. */
  alsoMethods: string[];
  /** Where `condition` is set, writes may be retried too. */
  options: { retries: string; condition: string; delay: string };
}

/** The longest sleeps between attempts, with any jitter at its worst. */
export interface Backoff {
  firstMs: number;
  factor: number;
  maxMs?: number;
}

export interface Failure {
  /** How an HTTP error status reaches the caller. */
  shows: 'throws' | 'resolves' | 'callback';
  /** Dotted paths to the status, on the error or on the result. */
  status: string[];
}
