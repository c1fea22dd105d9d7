import type { JSX } from 'preact';
import type { RiskMap } from '../../server/src/risks/risk-map';
import { Breakable } from './breakable';
import { type Fate, FATE_WORDS } from './impact';
import { PlaceLink } from './place-link';

interface Props {
  map: RiskMap;
  routes: number[];
  /** Absent where they all have the same. */
  fateOf?(route: number): Fate;
}

export function RouteList({ map, routes, fateOf }: Props): JSX.Element {
  return (
    <ul class="routes">
      {routes.map((index) => {
        const route = map.routes[index];
        const fate = fateOf?.(index);
        return (
          <li key={index}>
            {fate && <span class={`mark ${fate}`} role="img" aria-label={FATE_WORDS[fate]} />}
            <PlaceLink at={route?.at}>
              <Breakable text={route?.name ?? ''} />
            </PlaceLink>
          </li>
        );
      })}
    </ul>
  );
}
