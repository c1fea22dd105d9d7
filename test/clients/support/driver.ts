import type { Protocol, Server } from './servers';

export type Options = Record<string, any>;

/** How to point one real package at a server. Where the options go, and what they do, is left to the catalog. */
export interface Driver {
  /** The folder in node_modules that it runs, where that is not the entry's first package. */
  release?: string;
  /** The same entry on further releases. */
  others?: Driver[];
  protocol?: Protocol;
  /** Makes a client with fake credentials. */
  client: (server: Server, options: Options) => any;
  /** A read first, then a write, then a call of each form that has claims of its own. */
  calls: SampleCall[];
  /** Options that hold an instance, such as an agent, by their dotted path. */
  instances?: Record<string, (options: Options) => unknown>;
  /** Client options that shorten the waits between attempts. */
  quickRetries?: Options;
  /** Reads from a client how often it tries, where waiting for all its attempts would take minutes. */
  defaultAttempts?: (client: any) => number;
  /** Waits for the call and for its whole body. The default awaits the call. */
  finish?: (result: any) => Promise<unknown>;
  /** It is done at the headers of a success, so a slow body cannot hold it. */
  ignoresBody?: boolean;
  /** Its socket limit applies to https addresses only. */
  limitsOnlyTls?: true;
  /** What the client reports for a server that is down, where that is not 503. */
  downStatus?: number;
  /** The body of its service's errors, where the client reads more than the status. */
  downBody?: object;
}

export interface SampleCall {
  /** From the client to the callee, as the catalog writes it. */
  path: string;
  /** The arguments before the options. */
  args?: (server: Server) => unknown[];
  /** Replaces the plain call, for a callee that takes a callback or needs setting up. */
  invoke?: (client: any, args: any[], server: Server) => unknown;
  finish?: Driver['finish'];
  /** Claims that only this call can show, by option. They are tried on no other. */
  only?: string[];
}
