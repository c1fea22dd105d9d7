import type { ComponentChildren, JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { MapDependency, RiskMap } from '../../server/src/risks/risk-map';
import { Breakable } from './breakable';
import { flowOf, poolNode, type RouteNode, SOURCE_NODE } from './flow-nodes';
import type { Fate } from './impact';
import { Links } from './links';
import { PlaceLink, shortPlace } from './place-link';
import { RouteList } from './route-list';

export function Flow({ map, dependency }: { map: RiskMap; dependency: MapDependency }): JSX.Element {
  const { waiting, lost, links } = useMemo(() => flowOf(map, dependency), [map, dependency]);
  const { name, rank, held, alsoLost } = dependency;
  return (
    <div class={rank ? 'flow' : 'flow calm'}>
      <Links links={links} />
      <Stage title={rank ? 'Turns slow' : 'Dependency'}>
        <li class="node source" data-node={SOURCE_NODE}>
          <Breakable text={name} />
        </li>
      </Stage>
      <Stage
        title={rank ? 'Waiting on it' : 'Calling it'}
        count={dependency.waiting.length}
        otherwise="No entry point is known to wait on it."
      >
        {waiting.map((node) => (
          <Routes key={node.id} map={map} node={node} fate={rank ? 'waits' : 'calls'} />
        ))}
      </Stage>
      {rank && (
        <Stage title="Held meanwhile" count={held.length} otherwise="No shared limit is known to be held.">
          {held.map((pool) => (
            <li key={pool} class="node pool" data-node={poolNode(pool)}>
              <PlaceLink at={map.pools[pool]?.at}>
                <Breakable text={map.pools[pool]?.name ?? ''} />
              </PlaceLink>
              <small>{map.pools[pool]?.size}</small>
            </li>
          ))}
        </Stage>
      )}
      {held.length > 0 && (
        <Stage
          title="Going down with it"
          count={alsoLost.length}
          otherwise="No other entry point is known to go down."
        >
          {lost.map((node) => (
            <Routes key={node.id} map={map} node={node} fate="lost" />
          ))}
        </Stage>
      )}
    </div>
  );
}

interface StageProps {
  title: string;
  count?: number;
  /** Stands in place of an empty list. */
  otherwise?: string;
  children: ComponentChildren;
}

function Stage({ title, count, otherwise, children }: StageProps): JSX.Element {
  return (
    <div class="stage" role="group" aria-label={title}>
      <h3>
        {title} {count !== undefined && count > 1 && <span class="count">{count}</span>}
      </h3>
      <ul>{count === 0 ? <li class="node empty">{otherwise}</li> : children}</ul>
    </div>
  );
}

function Routes({ map, node, fate }: { map: RiskMap; node: RouteNode; fate: Fate }): JSX.Element {
  const route = node.label === undefined ? map.routes[node.routes[0] ?? 0] : undefined;
  const service = map.services.length > 1 && (route ?? node).service;
  const hasNamesake = map.routes.some(
    (other) => other !== route && other.name === route?.name && other.service === route.service,
  );
  const note = [service, route?.rate, hasNamesake && route && shortPlace(route.at)]
    .filter(Boolean)
    .join(' · ');
  return (
    <li class={`node ${fate}`} data-node={node.id}>
      {route ? (
        <>
          <PlaceLink at={route.at}>
            <Breakable text={route.name} />
          </PlaceLink>
          {note && <small>{note}</small>}
        </>
      ) : (
        <details>
          <summary>
            <Breakable text={node.label ?? ''} /> <span class="count">×{node.routes.length}</span>
            {note && <small>{note}</small>}
          </summary>
          <RouteList map={map} routes={node.routes} />
        </details>
      )}
    </li>
  );
}
