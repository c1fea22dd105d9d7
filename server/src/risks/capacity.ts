import { isOneOff } from '../analysis/entry-points/traffic';
import { spanKey } from '../analysis/same-span';
import { groupBy } from '../collections';
import { capacityOf, type Resource } from '../resources/application';
import type { Wait } from './exposure';
import { LONGEST_WAIT_MS, ORDINARY_WAIT_MS } from './weights';

/** One entry point's way to a slow call, and how often it is taken. */
export interface Load {
  wait: Wait;
  perSecond: number;
}

/** `capped` where no traffic could fill it, and `light` where this traffic does not. */
export type Filling = 'full' | 'light' | 'capped';

/** The places in use are the rate times the wait, as far as the limits on the way allow. */
export function fillingOf(resource: Resource, loads: Load[]): Filling {
  const capacity = capacityOf(resource) ?? 2;
  const limited = loads.map((load) => ({ load, cap: capOn(load.wait, resource) }));
  let [most, taken] = [0, 0];
  for (const group of groupBy(limited, ({ cap: [limiter] }) => limiter).values()) {
    const cap = Math.max(...group.map(({ cap: [, places] }) => places));
    most += cap;
    taken += Math.min(
      cap,
      group.reduce((sum, { load }) => sum + demandOf(load, resource), 0),
    );
  }
  return taken >= capacity ? 'full' : most >= capacity ? 'light' : 'capped';
}

function demandOf({ wait, perSecond }: Load, resource: Resource): number {
  const { route, ms = ORDINARY_WAIT_MS } = wait;
  if (isMultiplied(wait, resource)) return Infinity;
  if (isOneOff(route?.entry)) return 1;
  if (route?.entry.everyMs) return overlappingRunsOf(wait, route.entry.everyMs);
  return perSecond > 0 ? (perSecond * ms) / 1000 : 0;
}

/** What limits a caller's runs, and to how many. Callers behind one bulkhead, worker or platform share its limit. */
function capOn(wait: Wait, resource: Resource): [limiter: unknown, places: number] {
  const { path, route, holds } = wait;
  const bulkhead = path.guards.find((guard) => guard.kind === 'bulkhead');
  if (bulkhead?.limit !== undefined && bulkhead.queue !== undefined)
    return [spanKey(bulkhead.at), (bulkhead.limit + bulkhead.queue) * (resource.instances?.count ?? 1)];
  if (resource.kind === 'worker' || isMultiplied(wait, resource)) return [wait, Infinity];
  const gate = admitsRuns(resource) ? undefined : holds.find(admitsRuns);
  if (gate?.size !== undefined) return [gate.id, gate.size];
  if (isOneOff(route?.entry)) return [wait, 1];
  const everyMs = route?.entry.everyMs;
  return [wait, everyMs ? overlappingRunsOf(wait, everyMs) : Infinity];
}

function overlappingRunsOf({ ms = ORDINARY_WAIT_MS }: Wait, everyMs: number): number {
  return Math.ceil(Math.min(ms, LONGEST_WAIT_MS) / everyMs);
}

/** A run takes one place of these, however many calls it makes. */
function admitsRuns({ kind }: Resource): boolean {
  return kind !== 'pool' && kind !== 'agent';
}

/** Whether each item of a fan-out takes a place. Those inside one transaction share its connection. */
function isMultiplied({ path: { guards } }: Wait, resource: Resource): boolean {
  const fanOut = guards.findIndex(({ kind }) => kind === 'fan-out');
  if (fanOut < 0 || admitsRuns(resource)) return false;
  return resource.kind === 'agent' || fanOut < guards.findLastIndex(({ kind }) => kind === 'transaction');
}
