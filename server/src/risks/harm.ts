import { isOneOff } from '../analysis/entry-points/traffic';
import { groupBy, uniqueBy } from '../collections';
import { measuredCall } from '../measurements/measured';
import type { Resource, Route } from '../resources/application';
import type { Workspace } from '../workspace/workspace';
import { fillingOf, type Filling, type Load } from './capacity';
import type { Exposure, Wait } from './exposure';
import { faultOf } from './faults';
import type { Surroundings } from './surroundings';
import * as weights from './weights';

/** What breaks when one dependency turns slow. */
export interface Harm {
  score: number;
  /** Those that wait on it. */
  routes: Route[];
  /** The one that costs the most first. */
  held: Held[];
}

export interface Held {
  resource: Resource;
  filling: Filling;
  /** The longest that a caller holds it, where every wait is known. */
  longestMs?: number;
  /** Those that never call the dependency, and fail once it is full. */
  alsoLost: Route[];
  score: number;
}

interface Pressure extends Load {
  /** In proportion to the callers that are stuck: their rate times their wait. */
  amount: number;
}

const { FACTORS, LONGEST_WAIT_MS, ORDINARY_WAIT_MS } = weights;

/** Square roots keep one large factor from drowning the rest: a hundred routes count ten times as much as one. */
export function harmOf(workspace: Workspace, around: Surroundings, exposures: readonly Exposure[]): Harm {
  const pressures = [...groupBy(exposures, ({ call }) => measuredCall(workspace, call))]
    .flatMap(([measured, own]) => pressuresOf(around, own, measured?.perSecond))
    .sort((first, second) => second.amount - first.amount);
  const routes = around.busiestFirst(
    pressures.flatMap(({ wait }) => (wait.path.isUnawaited ? [] : (wait.route ?? []))),
  );
  const waiting = new Set(routes.map(({ entry }) => entry.name));
  const holdings = pressures.flatMap((pressure) =>
    pressure.wait.holds.map((resource) => ({ resource, pressure })),
  );
  const held = [...groupBy(holdings, ({ resource }) => resource.id).values()].flatMap((group): Held | [] => {
    const resource = group[0]?.resource;
    if (!resource) return [];
    const holders = oneForEachRoute(group.map(({ pressure }) => pressure));
    const filling = fillingOf(resource, holders);
    const canFill = filling === 'full';
    const alsoLost = canFill
      ? around.busiestFirst(around.usersOf(resource).filter((route) => isLost(route, waiting)))
      : [];
    const reach = canFill
      ? weights.scarcityOf(resource) * (1 + Math.sqrt(around.totalRateOf(alsoLost)))
      : 0.5;
    const waits = holders.flatMap(({ wait }) => wait.ms ?? []);
    const longestMs = waits.length === holders.length ? Math.max(...waits) : undefined;
    return { resource, filling, longestMs, alsoLost, score: Math.sqrt(sumOf(holders)) * reach };
  });
  held.sort((first, second) => second.score - first.score);
  const [scarcest = 0, ...further] = held.map(({ score }) => score);
  return {
    score:
      Math.sqrt(sumOf(oneForEachRoute(pressures))) +
      scarcest +
      FACTORS.furtherResource * Math.hypot(...further),
    routes,
    held,
  };
}

/** The handlers of one queue share a name, and a sentence could not tell them apart. */
function isLost({ entry }: Route, waiting: ReadonlySet<string>): boolean {
  return !waiting.has(entry.name) && !isOneOff(entry);
}

/** A request is stuck at its first slow call, however many it would make. */
function oneForEachRoute(worstFirst: Pressure[]): Pressure[] {
  return uniqueBy(worstFirst, ({ wait }) => wait.route);
}

function sumOf(pressures: Pressure[]): number {
  return pressures.reduce((sum, { amount }) => sum + amount, 0);
}

/** `measured` is the rate of these calls together. */
function pressuresOf(around: Surroundings, exposures: Exposure[], measured: number | undefined): Pressure[] {
  const rated = exposures.flatMap((exposure) => {
    const unknownRate = exposure.call.isInTool ? 0 : weights.UNKNOWN_ENTRY_RATE;
    return exposure.waits.map((wait) => ({
      exposure,
      wait,
      rate: wait.route ? around.rateOf(wait.route) : unknownRate,
    }));
  });
  // A cache or a branch may keep most of a route's requests from the call, which only a measurement shows.
  const total = uniqueBy(rated, ({ wait }) => wait.route).reduce((sum, { rate }) => sum + rate, 0);
  const isConfigured = rated.some(({ wait }) => wait.route?.rateOrigin === 'configured');
  const isKnown = measured !== undefined && total > 0 && !isConfigured;
  const scale = isKnown ? measured / total : 1;
  return rated.map(({ exposure, wait, rate }) => ({
    wait,
    perSecond:
      isKnown || wait.route?.perSecond !== undefined ? rate * scale : weights.assumedRateOf(wait.path.entry),
    amount: rate * scale * severityOf(exposure, wait),
  }));
}

function severityOf(exposure: Exposure, { path, ms = ORDINARY_WAIT_MS }: Wait): number {
  const has = (kind: string): boolean => path.guards.some((guard) => guard.kind === kind);
  const applies: [boolean, number][] = [
    [path.isUnawaited === true, FACTORS.unawaited],
    // A breaker counts a call only once it has ended.
    [has('breaker') && ms < LONGEST_WAIT_MS, FACTORS.breaker],
    [has('bulkhead'), FACTORS.bulkhead],
    [faultOf(exposure, 'body') !== undefined, FACTORS.untimedBody],
    [has('fan-out') && faultOf(exposure, 'fan-out') !== undefined, FACTORS.fanOut],
    [exposure.call.dependency.isHostSupplied === true, FACTORS.suppliedHost],
  ];
  const share = Math.min(1, ms / LONGEST_WAIT_MS);
  return applies.reduce((product, [isSo, factor]) => (isSo ? product * factor : product), share);
}
