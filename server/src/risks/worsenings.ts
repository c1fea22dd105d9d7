import { groupBy, uniqueBy } from '../collections';
import type { Resource, Route } from '../resources/application';
import { counted, listed } from '../rules/wording';
import type { Wait } from './exposure';
import { faultOf, type FaultKind } from './faults';
import type { Site } from './pairs';
import { forHowLong, namesOf, onePlaceOf } from './phrases';
import { longestWaitOf } from './reasons';
import type { Cause } from './risk';

/** One call or client, before and after a change. */
export interface Pair {
  then: Site;
  now: Site;
}

const NEW_FAULTS: Partial<Record<FaultKind, string>> = {
  transaction: 'It now runs inside a transaction',
  timeout: 'It no longer has a timeout that works',
  body: 'Its timeout no longer covers the body',
  'fan-out': 'It is now started for every item of a list at once',
  retry: 'It is now retried without limit',
};

const FAULTS_BEHIND: Record<Cause, FaultKind[]> = {
  transaction: ['transaction'],
  timeout: ['timeout', 'body'],
  client: ['client'],
  load: ['fan-out', 'retry'],
  isolation: ['breaker', 'bulkhead'],
};

/** Whether the call is rid of what its risk was about, though a lesser fault may remain. */
export function isMended({ then, now }: Pair): boolean {
  if (!then.exposure || !now.exposure) return false;
  const { exposure: before } = then;
  const kinds = FAULTS_BEHIND[then.risk.cause].filter((kind) => faultOf(before, kind));
  return !faultOf(now.exposure, ...kinds);
}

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
    ...pairs.flatMap(longerWaitOf).slice(0, 1),
  ];
  return [...new Set(sentences)].map((sentence) => `${sentence}.`);
}

function awaited({ exposure }: Site): Wait[] {
  return exposure?.waits.filter(({ path }) => !path.isUnawaited) ?? [];
}

/** A store's client is left out: nearly every new route needs the database, and none makes its client worse. */
function routesOf(site: Site): Route[] {
  return [...new Set(awaited(site).flatMap(({ route }) => route ?? []))];
}

function newRoutesOf({ then, now }: Pair): Route[] {
  return gained(routesOf(then), routesOf(now));
}

/** An entry point that takes the place of one of its kind has only been renamed. */
function gained(before: Route[], after: Route[]): Route[] {
  const names = new Set(before.map(({ entry }) => entry.name));
  return [...groupBy(after, ({ entry }) => entry.kind)].flatMap(([kind, routes]) =>
    routes.length > before.filter(({ entry }) => entry.kind === kind).length
      ? routes.filter(({ entry }) => !names.has(entry.name))
      : [],
  );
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
  const heldBy = (site: Site): Resource[] =>
    site.exposure ? awaited(site).flatMap(({ holds }) => holds) : site.risk.held;
  const holdersAt = (site: Site, { kind }: Resource): Route[] => [
    ...new Set(
      awaited(site).flatMap(({ route, holds }) =>
        route && holds.some((each) => each.kind === kind) ? route : [],
      ),
    ),
  ];
  return uniqueBy(heldBy(now), ({ id }) => id).flatMap((resource) => {
    const earlier = heldBy(then).filter(({ kind }) => kind === resource.kind);
    if (earlier.length === 0)
      return now.exposure ? `It now holds ${onePlaceOf(resource)} while it waits` : [];
    const smallest = Math.min(...earlier.map(({ size = 0 }) => size));
    if (resource.size !== undefined && resource.size < smallest)
      return `The size of ${resource.name} falls from ${smallest} to ${resource.size}`;
    const holders =
      resource.kind === 'pool' ? gained(holdersAt(then, resource), holdersAt(now, resource)) : [];
    return holders.length > 0 ? `It now runs inside a transaction of ${namesOf(holders)} too` : [];
  });
}

function longerWaitOf({ then, now }: Pair): string[] {
  const [before, after] = [then, now].map(({ exposure }) => exposure && longestWaitOf(exposure));
  if (before === undefined || after === undefined || after <= before) return [];
  return [`It can now wait ${forHowLong(after)}, and could ${forHowLong(before)} before`];
}
