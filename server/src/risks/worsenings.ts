import { uniqueBy } from '../collections';
import { capacityOf, type Resource, type Route } from '../resources/application';
import { counted, listed } from '../rules/wording';
import { awaited, gained, heldBy, routesOf, scheduleChangesOf, waitChangesOf } from './differences';
import { faultOf, type FaultKind } from './faults';
import type { Pair, Site } from './pairs';
import { namesOf, onePlaceOf } from './phrases';

const NEW_FAULTS: Partial<Record<FaultKind, string>> = {
  transaction: 'It now runs inside a transaction',
  timeout: 'It no longer has a timeout that works',
  body: 'Its timeout no longer covers the body',
  'fan-out': 'It is now started for every item of a list at once',
  retry: 'It is now retried without limit',
};

/** The ways in which one risk has grown. `added` are its calls that were no risk before. */
export function worseningsOf(pairs: Pair[], added: Site[]): string[] {
  const routes = [...new Set([...pairs.flatMap(newRoutesOf), ...added.flatMap(routesOf)])];
  const known = new Set(pairs.flatMap(({ then }) => then.risk.routes.map(({ entry }) => entry.name)));
  const newcomers = routes.filter(({ entry }) => !known.has(entry.name));
  const reached = added.length > 0 ? newcomers : routes;
  const places = uniqueBy(added, ({ file }) => file).map(({ file }) => ({ name: file }));
  const sentences = [
    ...pairs.flatMap(newFaultsOf),
    ...pairs.flatMap(tighterResourcesOf),
    ...(reached.length > 0 ? [`It is newly reached from ${namesOf(reached)}`] : []),
    ...(added.length > 0 ? [`It has ${counted(added.length, 'new call')}, in ${listed(places)}`] : []),
    ...pairs.flatMap((pair) => waitChangesOf(pair, 'worse')).slice(0, 1),
    ...pairs.flatMap((pair) => scheduleChangesOf(pair, 'worse')),
  ];
  return [...new Set(sentences)].map((sentence) => `${sentence}.`);
}

function newRoutesOf({ then, now }: Pair): Route[] {
  return gained(routesOf(then), routesOf(now));
}

function newFaultsOf({ then: { exposure: before }, now: { exposure: after } }: Pair): string[] {
  if (!before || !after) return [];
  const fresh = after.faults.filter(({ kind }) => !faultOf(before, kind));
  const sentences = fresh.flatMap(({ kind }) => {
    // A timeout that is new, and misses the body, is still a gain.
    if (kind === 'body' && faultOf(before, 'timeout')) return [];
    if (kind === 'timeout' && before.call.timeout.state !== 'present')
      return 'It is now reported as having no timeout';
    if (kind !== 'breaker' && kind !== 'bulkhead') return NEW_FAULTS[kind] ?? [];
    return before.call[kind].state === 'present' ? `It is no longer always behind a ${kind}` : [];
  });
  const isNewlySupplied = after.call.dependency.isHostSupplied && !before.call.dependency.isHostSupplied;
  return isNewlySupplied ? [...sentences, 'A request or a stored record now names its host'] : sentences;
}

function tighterResourcesOf({ then, now }: Pair): string[] {
  const holdersAt = (site: Site, { kind }: Resource): Route[] => [
    ...new Set(
      awaited(site).flatMap(({ route, holds }) =>
        route && holds.some((each) => each.kind === kind) ? route : [],
      ),
    ),
  ];
  return heldBy(now).flatMap((resource) => {
    const earlier = heldBy(then).filter(({ kind }) => kind === resource.kind);
    if (earlier.length === 0)
      return now.exposure ? `It now holds ${onePlaceOf(resource)} while it waits` : [];
    const smallest = Math.min(...earlier.map((each) => capacityOf(each) ?? 0));
    const size = capacityOf(resource);
    if (size !== undefined && size < smallest)
      return `The size of ${resource.name} falls from ${smallest} to ${size}`;
    const holders =
      resource.kind === 'pool' ? gained(holdersAt(then, resource), holdersAt(now, resource)) : [];
    return holders.length > 0 ? `It now runs inside a transaction of ${namesOf(holders)} too` : [];
  });
}
