import { ASSUMED_PER_SECOND, ASSUMED_SCHEDULE_PER_SECOND } from '../../../simulation/study/assumptions';
import { carriesTraffic } from '../analysis/entry-points/traffic';
import type { EntryPoint } from '../analysis/inventory';
import { capacityOf, type Resource } from '../resources/application';

// These only order risks. None is shown as a figure, and each is the same for every call. docs/risks.md lists them.

/** Runs a second, where nothing gives a rate. A route is the unit. */
const USUAL_RATE: Record<EntryPoint['kind'], number> = {
  route: 1,
  function: 1,
  job: 0.1,
  'health-probe': 0.1,
  schedule: 1 / 3600,
  'start-up': 1e-6,
  command: 1e-7,
};
const OPERATOR_ROUTE = /(^|[/ .])(admin|settings|setup|install|debug)(\/|\.|$)/i;
const OPERATOR_RATE = 0.02;
const CONNECTION_TEST_RATE = 0.001;
export const UNKNOWN_ENTRY_RATE = 0.02;

/** A longer wait is no worse: every caller has given up by then. */
export const LONGEST_WAIT_MS = 300_000;
/** For a wait whose length is unknown, or whose finding was silenced. */
export const ORDINARY_WAIT_MS = 10_000;

/** What each does to the number of callers that are stuck. */
export const FACTORS = {
  unawaited: 1e-5,
  breaker: 0.1,
  bulkhead: 0.1,
  /** The caller is freed only if the body does not stall. */
  untimedBody: 3,
  fanOut: 3,
  /** Whoever names the host can make it slow at will. */
  suppliedHost: 9,
  /** Of what the resources that are held beside the scarcest would add. */
  furtherResource: 0.5,
  /** A store is the service's own, and a limit on its client only makes the callers fail sooner. */
  store: 0.05,
  queue: 0.02,
  socket: 0.01,
};

export function usualRateOf(entry: EntryPoint): number {
  if (entry.kind !== 'route') return USUAL_RATE[entry.kind];
  if (!carriesTraffic({ entry })) return CONNECTION_TEST_RATE;
  return OPERATOR_ROUTE.test(entry.path ?? entry.name) ? OPERATOR_RATE : USUAL_RATE.route;
}

/** For whether a resource fills. It is what the simulation assumes, so that the two agree. */
export function assumedRateOf(entry: EntryPoint | undefined): number {
  return entry?.kind === 'schedule' ? ASSUMED_SCHEDULE_PER_SECOND : ASSUMED_PER_SECOND;
}

/** The smaller, the sooner it is full. Work that waits in a queue is late, and not lost. */
export function scarcityOf(resource: Resource): number {
  const scarcity = Math.sqrt(80 / Math.max(1, capacityOf(resource) ?? 10));
  return resource.kind === 'worker' ? scarcity / 4 : scarcity;
}
