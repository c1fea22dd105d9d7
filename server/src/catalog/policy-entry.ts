/** What is known about a resilience library. Paths are written as in client-entry.ts. */
export interface PolicyEntry {
  id: string;
  packages: string[];
  forms: PolicyForm[];
  /** The methods that run a function under its policies. */
  runMethods?: string[];
  /** The members through which a breaker's state is heard or read. Absent where it reports by itself. */
  observers?: string[];
  breaker?: BreakerTraits;
  /** It is the policy module that fixes write, whose calls take options of their own. */
  isGenerated?: true;
  /** A policy with a breaker from this function runs any work given to this method, so a fix can reuse it. */
  reusable?: { breakerMaker: string; method: string };
  /** Its callback is given an object that holds the signal, and not the signal itself. */
  wrapsSignal?: true;
  /** Its timeout unsubscribes, which ends the request of a client that gives an observable. */
  unsubscribes?: true;
  /** Some of its versions take a retry's count only as a number, and not among options. */
  takesBareCount?: true;
}

/** How a library's breaker behaves, and how a fix changes it. */
export interface BreakerTraits {
  /** Calls wait for a probe's outcome, where most breakers reject them. */
  waitsWhileProbing?: true;
  /** Its failure rate is a share of the calls that have started, and not of those that have ended. */
  countsUnfinished?: true;
  /** Which argument of the making call holds the options. */
  optionsArgument: number;
  /** The option that a fix writes for each setting, and what it multiplies the value by. */
  options: Partial<Record<BreakerSettingName, { name: string; times?: number }>>;
  jitter:
    | { mechanism: 'option'; option: string }
    /** It has none, so the open time itself is drawn at random. */
    | { mechanism: 'drawn-open-time'; option: string }
    /** From this version, the option takes an exported class that asks a function for each open time. */
    | { mechanism: 'backoff-class'; option: string; name: string; since: string };
  filter?:
    /** A test for the errors that do not count. They also skip the fallback. */
    | { mechanism: 'predicate-option'; option: string }
    /** The first argument is built from the export `all` or `when`, and `orResult` adds results to it. */
    | { mechanism: 'builder'; all: string; when: string; orResult: string };
  listener?:
    /** By event, the state that it announces. */
    | { mechanism: 'events'; method: string; states: Record<string, string> }
    /** The callback is given a member of the exported enum `states`. */
    | { mechanism: 'state-callback'; method: string; states: string };
}

export interface PolicyForm {
  /** From the import to the call that makes the policy. Settings are read from that call. */
  path: RegExp;
  /** From the policy to a call that runs a function under it. The empty path is the making call itself. */
  runs: RegExp;
  /** From the policy to a call that runs the function which the policy was made with. */
  fires?: string;
  /** Where a breaker or retry is told which outcomes are failures. Absent where it sorts them well by itself. */
  errorFilter?: ErrorFilter;
  /** Outermost first. `arguments` composes the policies that it is given. */
  provides: Provision[] | 'arguments';
}

/** The patterns match the filter's access path, or `nothing` where none is given. */
export interface ErrorFilter {
  argument: number;
  /** The empty option is the argument itself. */
  options: string[];
  countsAll: RegExp;
  seesResults?: RegExp;
}

/** A provision is left out where its `when` option is missing or `false`. */
export type Provision = { when?: Setting } & (
  | { kind: 'timeout'; ms: Setting; ends: 'request' | 'by-signal' | 'wait' }
  | { kind: 'breaker'; settings: Partial<Record<BreakerSettingName, Setting[]>> }
  /** With an endless queue it is only a limiter, and with an endless limit it is nothing. */
  | { kind: 'bulkhead'; limit: Setting; queue: Setting }
  | { kind: 'retry'; attempts: Setting; backoffMs?: Setting }
  | { kind: 'fallback' }
);

export type BreakerSettingName =
  | 'window'
  | 'windowMs'
  | 'consecutiveFailures'
  | 'minimumCalls'
  | 'threshold'
  | 'openMs'
  | 'jitter'
  | 'probes';

/** Where a number is written. Without `argument` it is always `otherwise`. */
export interface Setting {
  argument?: number;
  /** A dotted path that looks through constructors; a digit picks one of a constructor's arguments. */
  option?: string;
  /** Read only where this option of the same argument is made by a matching class, or by none for `false`. */
  madeBy?: [option: string, name: RegExp | false];
  otherwise?: number;
  times?: number;
  plus?: number;
}
