import type { CallPath, EntryPoint, OutboundCall, Span } from '../analysis/inventory';
import { perRevision } from '../per-revision';
import type { Reviewer } from '../reviewer';
import { servicesOf } from './services';

export type Origin = 'read' | 'default' | 'configured' | 'measured';

/** Something with a limited number of places, which a waiting call holds. */
export interface Resource {
  id: string;
  /** Such as "the PostgreSQL pool", "the mail worker" or "Cloud Run's concurrency". */
  name: string;
  kind: 'pool' | 'worker' | 'agent' | 'platform' | 'configured';
  /** Absent where there is a limit whose number cannot be read. */
  size?: number;
  origin?: Origin;
  /** Where its size is set, or else where it is made. */
  at?: Span;
  /** For a pool, the creation of its store client. */
  madeAt?: Span;
  /** The most copies that a platform starts, each of that size. Absent where it may start any number. */
  instances?: { count: number; at: Span };
}

/** The places of all of a platform's instances together, as the simulation counts them. */
export function capacityOf({ size, instances }: Resource): number | undefined {
  return size === undefined ? undefined : size * (instances?.count ?? 1);
}

/** When the server or its platform stops waiting for a handler. Unless it ends the run, the handler keeps what it holds. */
export interface Deadline {
  ms: number;
  at: Span;
  endsRun?: boolean;
  isDefault?: boolean;
}

/** Any entry point, also one that makes no outbound call. */
export interface Route {
  id: string;
  entry: EntryPoint;
  /** Never assumed. A schedule has its real rate. */
  perSecond?: number;
  rateOrigin?: Origin;
  deadline?: Deadline;
  /** The ids of the resources that it needs. */
  uses: string[];
  /** `holds` are the ids of the resources that it holds while it waits. */
  calls: { call: OutboundCall; path: CallPath; holds: string[] }[];
}

/** A program that runs by itself: an entry of `services` in seawall.json, or else a package. */
export interface Service {
  name: string;
  folder: string;
  routes: Route[];
  resources: Resource[];
}

/** What the application's entry points share. Risks, the map and the cascade all read it, and so agree. */
export const applicationOf: (reviewer: Reviewer) => Service[] = perRevision(servicesOf);
