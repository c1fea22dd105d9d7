import type { Call, Scenario } from '../scenario';
import { routesOf } from '../topology';
import type { Condition } from './outage';
import type { Sizing } from './sizing';

/** A scenario together with what it is about and where each of its numbers came from. Plain data. */
export interface Cascade {
  scenario: Scenario;
  /** The service, or route, that is made to fail. */
  dependency: string;
  /** Where the call under study is made. The first is on the chosen path. */
  calls: CallSite[];
  /** Whether repeating the call, or standing in for it, is safe. */
  isRead: boolean;
  /** The protections that the page starts with: the code's own, and those that its fix would add. */
  suggested: Protections;
  /** Its timeout is one deadline for all of the client's attempts, not one for each. */
  timeoutSpansRetries?: boolean;
  /** How the suggested values follow the figures. Absent for a scenario file. */
  sizing?: Sizing;
  /** Present where the page can write to the code. */
  editing?: Editing;
  figures: Figure[];
  /** What is taken for granted beside the figures, each worded to follow "If". */
  premises: string[];
  notes: string[];
  /** From the entry point down to the call. */
  steps: { name: string; source: Source }[];
  /** The ways in that reach the call, and which of them this is. */
  paths: { names: string[]; chosen: number };
  /** What makes the call, and how many other entry points wait for it under traffic. Absent for a scenario file. */
  caller?: { kind: 'request' | 'job' | 'schedule' | 'once'; otherRoutes: number; isTimeoutUnread: boolean };
  /** `limit` is what its slots are in the code, and how many other entry points need that. */
  services: {
    name: string;
    slotsAre?: SlotKind;
    /** `outlastedBy` is a larger limit that stays taken after a timeout has freed this one. */
    limit?: { name: string; sharedWith: number; outlastedBy?: string };
    source?: Source;
  }[];
  routes: { key: string; source: Source }[];
}

/** What an exported HTML file holds. */
export interface ExportedPage {
  cascade: Cascade;
  condition?: Condition;
  experiment?: string;
}

export interface CallSite {
  route: string;
  index: number;
}

export const SLOT_KINDS = ['requests', 'database', 'jobs'] as const;
export type SlotKind = (typeof SLOT_KINDS)[number];

export const SLOT_MEANINGS: Record<SlotKind, string> = {
  requests: 'requests it may work on at once (a concurrency limit)',
  database: 'connections in its database pool, held during a query or a transaction',
  jobs: 'jobs its worker takes at once',
};

export function slotNoun(kind: SlotKind | undefined): string {
  return kind === 'database' ? 'connection' : 'slot';
}

/** Line and column start at 1. */
export interface Source {
  file: string;
  line: number;
  column: number;
}

export interface Protections {
  timeoutMs?: number;
  breaker?: BreakerValues;
  bulkhead?: { limit: number };
  retries?: number;
  fallback?: boolean;
}

export type Switch = keyof Protections;

export interface Editing {
  /** What the code states, which leaves out a library's default. */
  written: Protections;
  /** The switches that must stay as they are written. With `keepsValue`, so must their values. */
  locks: Partial<Record<Switch, { reason: string; keepsValue?: boolean }>>;
}

export interface BreakerValues {
  window: number;
  minimumCalls: number;
  threshold: number;
  openMs: number;
  jitter: number;
  probes: number;
}

export type FieldPath = (string | number)[];

export interface Figure {
  id: string;
  kind: 'slots' | 'instances' | 'rate' | 'latency' | 'patience' | 'fan-out' | 'protection';
  service: string;
  route?: string;
  label: string;
  value: number;
  unit: string;
  origin: 'read' | 'default' | 'configured' | 'measured' | 'assumed' | 'edited';
  source?: Source;
  /** The field of the scenario that it sets. Absent for a protection, which is changed in the code. */
  field?: FieldPath;
  canBeSaved: boolean;
  /** The id of an earlier figure that is saved in the same place, and so is edited with it. */
  editedAs?: string;
  /** A limit that the code does not have. At 0 there is none. */
  isWhatIf?: true;
}

/** New values for figures, by id. */
export type Edits = Record<string, number>;

export function callsAt(scenario: Scenario, sites: CallSite[]): Call[] {
  const routes = routesOf(scenario);
  return sites.flatMap(
    ({ route, index }) => routes.find(({ key }) => key === route)?.route.calls[index] ?? [],
  );
}
