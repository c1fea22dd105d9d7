import type { MapDependency, RiskMap } from '../../server/src/risks/risk-map';

/** What becomes of a route while a dependency is slow. One that waits on a dependency with no risk only `calls`. */
export type Fate = 'waits' | 'lost' | 'calls' | 'spared';

export const FATE_WORDS: Record<Fate, string> = {
  waits: 'waits on it',
  lost: 'goes down with it',
  calls: 'calls it',
  spared: 'no known link',
};

export function fatesUnder(dependency: MapDependency | undefined): (route: number) => Fate {
  const fates = new Map<number, Fate>();
  dependency?.alsoLost.forEach((route) => fates.set(route, 'lost'));
  dependency?.waiting.forEach(({ route }) => fates.set(route, dependency.rank ? 'waits' : 'calls'));
  return (route) => fates.get(route) ?? 'spared';
}

export interface Filtered {
  dependencies: MapDependency[];
  showsRoute(route: number): boolean;
}

/** Words that match routes or pools keep the dependencies that can take those down, and only those routes. */
export function filtered({ dependencies, routes, pools }: RiskMap, filter: string): Filtered {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
  const isRoute = routes.map(({ name }) => matches(name));
  const isPool = pools.map(({ name }) => matches(name));
  const isAboutRoutes = isRoute.includes(true);
  return {
    dependencies: dependencies.filter(
      ({ name, waiting, alsoLost, held }) =>
        matches(name) ||
        waiting.some(({ route }) => isRoute[route]) ||
        alsoLost.some((route) => isRoute[route]) ||
        held.some((pool) => isPool[pool]),
    ),
    showsRoute: (route) => !isAboutRoutes || isRoute[route] === true,
  };
}
