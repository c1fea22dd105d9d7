/** What is known about a resilience library. Paths are written as in client-entry.ts. */
export interface PolicyEntry {
  id: string;
  packages: string[];
  forms: PolicyForm[];
}

export interface PolicyForm {
  /** From the import to the call that makes the policy. Settings are read from that call. */
  path: RegExp;
  /** From the policy to a call that runs a function under it. The empty path is the making call itself. */
  runs: RegExp;
  /** From the policy to a call that runs the function which the policy was made with. */
  fires?: string;
  /** Outermost first. `arguments` composes the policies that it is given. */
  provides: Provision[] | 'arguments';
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
