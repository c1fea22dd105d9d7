import type { JSX } from 'preact';
import type { MapDependency, MapService, RiskMap, RouteGroup } from '../../server/src/risks/risk-map';
import { plural } from '../../simulation/study/format';
import { Breakable } from './breakable';
import { type Fate, FATE_WORDS, fatesUnder } from './impact';
import { PlaceLink } from './place-link';
import { RouteList } from './route-list';

/** A service with no more entry points than this names them all. */
const MOST_NAMED = 12;
const MOST_IN_NARROW_GROUP = 24;

interface Props {
  map: RiskMap;
  chosen?: MapDependency;
  showsRoute(route: number): boolean;
}

/** Every entry point and shared limit, coloured by what the chosen dependency does to it. */
export function Application({ map, chosen, showsRoute }: Props): JSX.Element | null {
  if (map.routes.length === 0) return null;
  const fateOf = fatesUnder(chosen);
  const fates = map.routes.map((_, route) => fateOf(route));
  const present = (Object.keys(FATE_WORDS) as Fate[]).filter((fate) => fates.includes(fate));
  return (
    <section class="application" aria-label="All entry points">
      <div class="heading">
        <h2>All entry points</h2>
        <ul class="legend">
          {chosen &&
            present.map((fate) => (
              <li key={fate}>
                <span class={`mark ${fate}`} /> {FATE_WORDS[fate]}{' '}
                <span class="count">{fates.filter((each) => each === fate).length}</span>
              </li>
            ))}
        </ul>
      </div>
      <div class="services">
        {map.services.map((service, index) => (
          <Service key={index} {...{ map, chosen, showsRoute, service, fateOf }} />
        ))}
      </div>
    </section>
  );
}

type Coloured = Pick<Props, 'map'> & { fateOf(route: number): Fate };

function Service({
  map,
  chosen,
  showsRoute,
  service,
  fateOf,
}: Props & Coloured & { service: MapService }): JSX.Element | null {
  const groups = service.groups
    .map(({ label, routes }) => ({ label, routes: routes.filter(showsRoute) }))
    .filter(({ routes }) => routes.length > 0);
  const routes = groups.flatMap((group) => group.routes);
  if (routes.length === 0) return null;
  const isSmall = routes.length <= MOST_NAMED;
  return (
    <div class={isSmall ? 'service small' : 'service'}>
      {map.services.length > 1 && <h3>{service.name}</h3>}
      {isSmall ? (
        <RouteList map={map} routes={routes} fateOf={fateOf} />
      ) : (
        <div class="groups">
          {groups.map((group) => (
            <Group key={group.label} map={map} group={group} fateOf={fateOf} />
          ))}
        </div>
      )}
      {service.pools.length > 0 && (
        <ul class="pools" aria-label="Shared limits">
          {!isSmall && (
            <li class="muted caption" aria-hidden="true">
              Shared limits
            </li>
          )}
          {service.pools.map((pool) => (
            <li key={pool} class={chosen?.held.includes(pool) ? 'held' : undefined}>
              <PlaceLink at={map.pools[pool]?.at}>{map.pools[pool]?.name}</PlaceLink>{' '}
              <span class="muted">{map.pools[pool]?.size}</span>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

function Group({ map, group: { label, routes }, fateOf }: Coloured & { group: RouteGroup }): JSX.Element {
  const parent = label.slice(0, Math.max(0, label.lastIndexOf('/')));
  const affected = routes.filter((route) => fateOf(route) !== 'spared').length;
  return (
    <details class={routes.length > MOST_IN_NARROW_GROUP ? 'group wide' : 'group'}>
      <summary aria-label={`${label}: ${affected} of ${plural(routes.length, 'entry point')} affected`}>
        <span class="muted">
          <Breakable text={parent} />
        </span>
        <wbr />
        <span class="name">{label.slice(parent.length)}</span>
        <span class="marks">
          {routes.map((route) => (
            <span key={route} class={`mark ${fateOf(route)}`} title={map.routes[route]?.name} />
          ))}
        </span>
      </summary>
      <RouteList map={map} routes={routes} fateOf={fateOf} />
    </details>
  );
}
