/** Names the run's folder to each process of the command. */
export const RUN_VARIABLE = 'SEAWALL_RUN';
/** In that folder: the `Aim` of a drill. */
export const AIM_FILE = 'aim.json';
/** Each thread appends its events to a file of its own, as lines of JSON. */
export const EVENTS_SUFFIX = '.events';
/** The one header that is read. It ties a request of `--send` to what the service made of it. */
export const SENT_HEADER = 'x-seawall-sent';

/** A place in the user's source. Line and column start at 1. */
export interface Frame {
  /** Absolute or, from a bundler's source map, relative to some folder of the project. */
  file: string;
  line: number;
  column: number;
}

export interface CallSite {
  /** The user's own code on the way to a call, the nearest first. */
  frames: Frame[];
  /** The packages between that code and the network, beginning with the one that it called. */
  packages: string[];
  /** None of the user's code was running, so the frames are where the work began or where it is waited for. */
  isIndirect?: boolean;
}

/** An `error` is an answer from 400 up, or the same in gRPC's terms. */
export type Outcome = 'success' | 'error' | 'no-answer';

/** Ids count within one thread. A path has no query string, and an address is `host:port`. */
export type RunEvent =
  | { type: 'loaded' }
  | { type: 'exited'; at: number; status: number }
  /** `files` may tell whose server it is, the likeliest first. */
  | { type: 'listening'; port: number; files: string[] }
  | { type: 'request'; id: number; at: number; port: number; method: string; path: string; sent?: number }
  /** The handler ended its answer, whether or not the caller was still there. */
  | { type: 'answered'; id: number; at: number; status: number; route?: string }
  | { type: 'left'; id: number; at: number }
  /** With no method, it is a write on a connection that does not speak HTTP, such as a store's. */
  | {
      type: 'call';
      id: number;
      at: number;
      request?: number;
      address: string;
      method?: string;
      path?: string;
      site?: CallSite;
      isAimedAt?: boolean;
    }
  | { type: 'ended'; id: number; at: number; outcome: Outcome }
  | { type: 'relayed'; at: number; address: string }
  /** A shell line sets NODE_OPTIONS anew, which the preload cannot mend. */
  | { type: 'overwritten' };

const { hrtime } = process;
const { bigint: nanoseconds } = hrtime;

/** In milliseconds, on a clock that all processes share and that neither fake timers nor a change of time move. */
export function now(): number {
  return Number(nanoseconds() / 1000n) / 1000;
}
