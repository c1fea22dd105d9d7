import type { MapDependency, RiskMap } from '../../server/src/risks/risk-map';

const MOST_NODES = 6;

/** One route, or several under one label. */
export interface RouteNode {
  id: string;
  label?: string;
  service?: string;
  routes: number[];
}

export interface Link {
  from: string;
  to: string;
  fate: 'waits' | 'lost';
}

export interface FlowNodes {
  waiting: RouteNode[];
  lost: RouteNode[];
  links: Link[];
}

export const SOURCE_NODE = 'dependency';
export const poolNode = (pool: number): string => `pool ${pool}`;

/** The way that a failure travels: from the dependency to its callers, to what they hold, to its other users. */
export function flowOf(map: RiskMap, dependency: MapDependency): FlowNodes {
  const holds = new Map(dependency.waiting.map(({ route, holds }) => [route, holds]));
  const waiting = nodesOf(map, [...holds.keys()]);
  const lost = nodesOf(map, dependency.alsoLost);
  const links = waiting.map(({ id }): Link => ({ from: SOURCE_NODE, to: id, fate: 'waits' }));
  for (const pool of dependency.held) {
    const holders = waiting.filter(({ routes }) => routes.some((route) => holds.get(route)?.includes(pool)));
    const users = lost.filter(({ routes }) => routes.some((route) => map.routes[route]?.uses.includes(pool)));
    for (const from of waiting.length > 0 ? holders.map(({ id }) => id) : [SOURCE_NODE])
      links.push({ from, to: poolNode(pool), fate: 'waits' });
    for (const { id } of users) links.push({ from: poolNode(pool), to: id, fate: 'lost' });
  }
  return { waiting, lost, links };
}

/** A few routes stand alone. More stand in their groups, the largest first, with the smallest groups as one. */
function nodesOf({ services }: RiskMap, routes: number[]): RouteNode[] {
  const node = (routes: number[], label?: string, service?: string): RouteNode => ({
    id: `route ${routes[0]}`,
    label: routes.length > 1 ? label : undefined,
    service,
    routes,
  });
  if (routes.length <= MOST_NODES) return routes.map((route) => node([route]));
  const wanted = new Set(routes);
  const groups = services
    .flatMap(({ name, groups }) =>
      groups.map((group) =>
        node(
          group.routes.filter((route) => wanted.has(route)),
          group.label,
          name,
        ),
      ),
    )
    .filter(({ routes }) => routes.length > 0)
    .sort((first, second) => second.routes.length - first.routes.length);
  const grouped = new Set(groups.flatMap(({ routes }) => routes));
  groups.push(...routes.filter((route) => !grouped.has(route)).map((route) => node([route])));
  if (groups.length <= MOST_NODES) return groups;
  const rest = groups.splice(MOST_NODES - 1);
  return [
    ...groups,
    node(
      rest.flatMap(({ routes }) => routes),
      `${rest.length} more groups`,
    ),
  ];
}
