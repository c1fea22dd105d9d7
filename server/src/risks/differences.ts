import { groupBy, uniqueBy } from '../collections';
import type { Resource, Route } from '../resources/application';
import type { Wait } from './exposure';
import type { Pair, Site } from './pairs';
import { forHowLong, howOften } from './phrases';
import { longestWaitOf } from './reasons';

/** A schedule's period has to halve or double to count. */
const NOTABLE_RATIO = 2;

export type Direction = 'worse' | 'better';

export function awaited({ exposure }: Site): Wait[] {
  return exposure?.waits.filter(({ path }) => !path.isUnawaited) ?? [];
}

/** A store's client is left out: nearly every new route needs the database, and none makes its client worse. */
export function routesOf(site: Site): Route[] {
  return [...new Set(awaited(site).flatMap(({ route }) => route ?? []))];
}

export function heldBy(site: Site): Resource[] {
  return uniqueBy(
    site.exposure ? awaited(site).flatMap(({ holds }) => holds) : site.risk.held,
    ({ id }) => id,
  );
}

/** An entry point that takes the place of one of its kind has only been renamed. */
export function gained(before: Route[], after: Route[]): Route[] {
  const names = new Set(before.map(({ entry }) => entry.name));
  return [...groupBy(after, ({ entry }) => entry.kind)].flatMap(([kind, routes]) =>
    routes.length > before.filter(({ entry }) => entry.kind === kind).length
      ? routes.filter(({ entry }) => !names.has(entry.name))
      : [],
  );
}

export function waitChangesOf({ then, now }: Pair, direction: Direction): string[] {
  const [before, after] = [then, now].map(({ exposure }) => exposure && longestWaitOf(exposure));
  if (before === undefined || after === undefined) return [];
  if (direction === 'worse' ? after <= before : after >= before) return [];
  return [`It can now wait ${forHowLong(after)}, and could ${forHowLong(before)} before`];
}

export function scheduleChangesOf({ then, now }: Pair, direction: Direction): string[] {
  const [earlier, later] = [schedulesOf(then), schedulesOf(now)];
  // A schedule's name may hold its period, so those with no namesake are paired from the most frequent down.
  const renamed = [...earlier].filter(([name]) => !later.has(name)).map(([, ms]) => ms);
  return [...later].flatMap(([name, after]) => {
    const before = earlier.get(name) ?? renamed.shift();
    if (before === undefined) return [];
    const ratio = direction === 'worse' ? before / after : after / before;
    return ratio >= NOTABLE_RATIO
      ? `Its schedule now runs ${howOften(1000 / after)}, and ran ${howOften(1000 / before)} before`
      : [];
  });
}

/** Each name's shortest period, the shortest first. */
function schedulesOf({ exposure }: Site): Map<string, number> {
  const schedules = (exposure?.waits ?? [])
    .flatMap(({ path: { entry } }): [string, number][] =>
      entry?.everyMs ? [[entry.name, entry.everyMs]] : [],
    )
    .sort(([, first], [, second]) => first - second);
  return new Map(uniqueBy(schedules, ([name]) => name));
}
