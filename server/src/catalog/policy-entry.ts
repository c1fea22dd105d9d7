/** What is known about a resilience library. Paths are written as in client-entry.ts. */
export interface PolicyEntry {
  id: string;
  packages: string[];
  forms: PolicyForm[];
  /** The methods that run a function under its policies. */
  runMethods?: string[];
  /** The members through which a breaker's state is heard or read. Absent where it reports by itself. */
  observers?: string[];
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
