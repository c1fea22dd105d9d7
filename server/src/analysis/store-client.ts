import type { StoreKind, WaitName } from '../catalog/store-entry';
import type { Span } from '../syntax/span';
import type { Dependency } from './inventory';

/** One creation of a client for a store, a queue or a socket. */
export interface StoreClient {
  /** The callee, without the arguments. */
  at: Span;
  /** The whole creation. It is the client's identity: a transaction's `pool.at` equals it. */
  expression: Span;
  /** The id of the catalog entry, and the index of the creation form in it. */
  library: string;
  form: number;
  kind: StoreKind;
  dependency: Dependency;
  /** Absent for a single connection. */
  pool?: Pool;
  /** How many jobs a worker takes at once. */
  concurrency?: Pool;
  waits: Partial<Record<WaitName, Wait>>;
  pileUp: PileUpRisk;
  /** What is set and only seems to bound the wait. */
  falseBounds: { name: string; because: string; at: Span }[];
  /** Absent where the options are not written at the creation, as for a subclass with no constructor. */
  options?: OptionsPlace;
  /** It is followed only where the options leave the finding open. Otherwise all of this is false. */
  use: ClientUse;
}

/** `size` is absent where it cannot be worked out. */
export type Pool =
  { state: 'set'; size?: number; at: Span } | { state: 'default'; size?: number } | { state: 'unknown' };

export type Wait =
  /** `ms` is absent where the value cannot be worked out. */
  | { state: 'set'; ms?: number; option: string; at: Span }
  /** The waiters are limited in number, and not in time. */
  | { state: 'capped'; count?: number; option: string; at: Span }
  | { state: 'default'; ms: number }
  | { state: 'none' }
  | { state: 'unknown'; reason: string };

/** Whether callers can pile up on the client without limit. */
export type PileUpRisk =
  /** `mayBeInUrl`: a URL that cannot be read could hold the limit. */
  | { state: 'unbounded'; mayBeInUrl?: true }
  | { state: 'bounded' }
  /** It is meant to wait, no caller waits behind it, or there is no bound to advise. */
  | { state: 'exempt'; reason: string }
  | { state: 'unknown'; reason: string };

export interface OptionsPlace {
  /** The argument that holds the options, or would. */
  argument: number;
  /** What stands there: nothing, a URL or a callback in their place, or options. */
  holds: 'nothing' | 'address' | 'callback' | 'options';
  /** The object literal that they are, if there is just one. For a provider, it is the one that is returned. */
  literal?: Span;
}

/** What the project does with a client. */
export interface ClientUse {
  /** No code that cannot be seen gets it or a copy of it. */
  isEveryUseVisible: boolean;
  /** Where it first goes out of sight. */
  escapesAt?: Span;
  /** A blocking command, on it or on a copy. */
  blocksAt?: Span;
  /** Where it is given to a worker. */
  worksAt?: Span;
  onlySubscribes: boolean;
  /** It belongs to a migration, a seed or a one-off script. */
  isScript: boolean;
  /** No command can run before its `connect()` has been awaited. The same holds for each copy. */
  isConnectAwaitedFirst: boolean;
  hasErrorListener: boolean;
  /** Each function that uses it logs in first, or it does so again by itself. */
  bindsBeforeUse: boolean;
}
