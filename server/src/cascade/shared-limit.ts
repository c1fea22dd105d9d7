import { DAY_MS, type Service } from '../../../simulation/scenario';
import type { SlotKind } from '../../../simulation/study/cascade';
import { isBackground } from '../analysis/entry-points/traffic';
import { spanKey } from '../analysis/same-span';
import type { Wait } from '../analysis/store-client';
import type { Resource } from '../resources/application';
import type { FoundRoute, Process, Survey } from './survey';

/** For a pool, a worker or an agent whose number cannot be read. It is the commonest default. */
export const ASSUMED_SIZE = 10;

/** What a service's slots stand for in one scenario. Without a resource, only the user can give them a number. */
export interface SharedLimit {
  kind: SlotKind;
  resource?: Resource;
  /** What is held too, and is larger. */
  looser: Resource[];
  queueing?: Pick<Service, 'queueMs' | 'keepsAbandoned'>;
}

const KINDS: Partial<Record<Resource['kind'], SlotKind>> = { pool: 'database', worker: 'jobs' };

/** The smallest thing that a route holds during its first call, which is the first to run out. */
export function limitOf(survey: Survey, process: Process, route: FoundRoute): SharedLimit {
  const [first] = route.calls;
  const held = survey
    .resourcesOf(process, first?.holds ?? route.uses ?? [])
    .filter(({ kind }) => kind !== 'agent' && (first || kind !== 'pool'));
  const placesOf = ({ size = ASSUMED_SIZE }: Resource): number => size;
  const [resource, ...looser] = (route.entry ? held : heldWithoutEntry(process, route)).sort(
    (a, b) => placesOf(a) - placesOf(b),
  );
  const own = isBackground(route.entry) ? 'jobs' : 'requests';
  if (resource)
    return {
      kind: KINDS[resource.kind] ?? own,
      resource,
      looser,
      queueing: queueingOf(survey.waitFor(resource)),
    };
  return {
    kind: own === 'requests' && process.configured?.slotsAre === 'database' ? 'database' : own,
    looser,
  };
}

/** A pool never hears that a request's caller has left, so only its own limit takes a waiter out of its queue. */
function queueingOf(wait: Wait | undefined): SharedLimit['queueing'] {
  if (wait?.state === 'none') return { keepsAbandoned: true };
  const ms = wait && 'ms' in wait && wait.ms;
  return ms ? { keepsAbandoned: true, queueMs: Math.min(DAY_MS, Math.max(1, ms)) } : undefined;
}

/** Whether a route needs a place at all. One whose code was not found is taken to. */
export function needs({ kind, resource }: SharedLimit, { entry, uses }: FoundRoute): boolean {
  if (resource && uses) return uses.includes(resource.id);
  return kind === 'database' || isBackground(entry) === (kind === 'jobs');
}

/** Whether it keeps its place while it makes its calls. */
export function keeps({ kind, resource }: SharedLimit, calls: FoundRoute['calls']): boolean {
  if (kind !== 'database') return true;
  return calls.some(({ path, holds }) => resource && (path.entry ? holds.includes(resource.id) : true));
}

function heldWithoutEntry({ configured }: Process, { calls: [first] }: FoundRoute): Resource[] {
  return (first?.path.guards ?? []).flatMap((guard): Resource[] => {
    const pool = (guard.kind === 'transaction' || guard.kind === 'connection') && guard.pool;
    if (!pool || (!configured?.slotsAre && pool.size >= (configured?.slots ?? Infinity))) return [];
    return [
      { id: `pool ${spanKey(pool.at)}`, name: 'the database pool', kind: 'pool', origin: 'read', ...pool },
    ];
  });
}
