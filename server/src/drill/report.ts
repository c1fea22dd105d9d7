export const FAULTS = ['hang', 'slow', 'down'] as const;
export type FaultKind = (typeof FAULTS)[number];

/** What a drill showed, as `--format json` prints it. Plain data: the terminal, the page and the editor read nothing else. */
export interface DrillReport {
  version: 1;
  dependency: string;
  fault: FaultKind;
  /** What a slow dependency adds to each answer. */
  delayMs?: number;
  held: boolean;
  /** The verdict in a sentence, and then a sentence for each thing that went wrong. */
  summary: string;
  reasons: string[];
  /** What limits the result or explains a gap between prediction and measurement. */
  notes: string[];
  /** The `host:port` of each connection that was faulted. */
  addresses: string[];
  /** The lengths of the two phases, in whole seconds. */
  seconds: { before: number; during: number };
  /** Those that take traffic from outside come first. A route behind another is named `service.route`. */
  routes: Record<string, DrilledRoute>;
  calls: DrilledCalls;
}

export interface Counts {
  arrived: number;
  /** Answered below 500, within the caller's patience. */
  ok: number;
}

export interface DrilledRoute {
  before: Counts;
  during: Counts;
  /** Whether it was seen to call the dependency, itself or through another route. */
  needsDependency: boolean;
  /** It is called by another route of the same command. */
  isInner: boolean;
  patienceMs: number;
  /** An item for each second of both phases. A request counts in the second of its arrival. */
  series: Counts[];
  /** Shares from 0 to 1, and null where nothing arrives. Absent for a route that the simulation does not know. */
  predicted?: { before: number | null; during: number | null; series: (number | null)[] };
}

export interface DrilledCalls {
  before: number;
  during: number;
  /** How long calls waited during the fault, of those that ended. */
  heldMs?: { p50: number; longest: number };
  /** Those that had not ended when the service was stopped. */
  stillHeld?: { count: number; longestMs: number };
  /** What the review says: "no limit", "unknown", or a time, which `ms` then gives. */
  statedHold: { text: string; ms?: number };
  peakInFlight: { before: number; during: number };
  /** The most in flight in each second of both phases. */
  inFlight: number[];
  /** From the start of the fault. Absent if calls kept coming. */
  stoppedAfterMs?: number;
}
