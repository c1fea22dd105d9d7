import type { Source } from '../../../simulation/study/cascade';

/** All that the map's page shows, as plain data. Routes and pools are referred to by their index. */
export interface RiskMap {
  /** The name of the project's folder. */
  project: string;
  /** The risks, worst first, and then the dependencies that have none. */
  dependencies: MapDependency[];
  services: MapService[];
  routes: MapRoute[];
  pools: MapPool[];
  /** The files that were not reviewed whole, whose risks may be missing. */
  incomplete: string[];
  /** The packages whose calls could not be followed. */
  blindSpots: string[];
}

/** `path` is from the project's folder. */
export interface Place extends Source {
  path: string;
}

export interface MapDependency {
  /** Stays the same through edits around its calls. */
  id: string;
  name: string;
  /** The name that `seawall calls` gives it, and a drill takes. */
  listedName: string;
  /** Absent where it is no risk. Those behind one client or wrapper share it, and the first of them gives it. */
  rank?: number;
  summary: string;
  reasons: string[];
  /** The worst first. For a store it is where its client is made. */
  sites: Place[];
  /** What to do, and where. */
  fix?: string;
  fixAt?: Place;
  /** Each is absent where there is nothing to simulate, or no fix to make. */
  commands: { cascade?: CascadeCommand; fix?: FixCommand };
  waiting: { route: number; holds: number[] }[];
  held: number[];
  alsoLost: number[];
}

export interface CascadeCommand {
  call: Place;
  /** The name of the entry point to start from, where that matters. */
  entry?: string;
  text: string;
}

export interface FixCommand {
  /** Such as `add a timeout`. */
  purpose: string;
  text: string;
}

export interface MapService {
  name: string;
  groups: RouteGroup[];
  pools: number[];
}

export interface RouteGroup {
  /** Such as `/api/orders` or `Jobs`. */
  label: string;
  routes: number[];
}

export interface MapRoute {
  name: string;
  service?: string;
  at: Place;
  /** Such as `40/s, measured`. */
  rate?: string;
  uses: number[];
}

export interface MapPool {
  name: string;
  /** Such as `10 connections, by default`. */
  size: string;
  at?: Place;
}
