import { Fragment, type JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { MapDependency, RiskMap } from '../../server/src/risks/risk-map';
import { Breakable } from './breakable';
import { shortPlace } from './place-link';

interface Props {
  map: RiskMap;
  dependencies: MapDependency[];
  chosen: MapDependency;
  choose(dependency: MapDependency): void;
}

const STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};

export function DependencyList({ map, dependencies: all, chosen, choose }: Props): JSX.Element {
  // Of those that share a rank, the chosen one stands for all, or else the worst.
  const dependencies = all.filter(
    (each, index) =>
      !each.rank || (each.rank === chosen.rank ? each === chosen : each.rank !== all[index - 1]?.rank),
  );
  const list = useRef<HTMLUListElement>(null);
  const position = dependencies.indexOf(chosen);
  useEffect(() => keepInView(list.current), [position]);
  const move = (event: KeyboardEvent): void => {
    const step = STEPS[event.key];
    if (step === undefined) return;
    event.preventDefault();
    choose(dependencies[Math.max(0, Math.min(dependencies.length - 1, position + step))] ?? chosen);
  };
  const firstWithoutRisk = dependencies.find(({ rank }) => !rank);
  return (
    <ul
      ref={list}
      class="ranking"
      role="listbox"
      aria-label="Dependencies, worst first"
      aria-activedescendant={`dependency-${position}`}
      tabIndex={0}
      onKeyDown={move}
    >
      {dependencies.map((dependency, index) => (
        <Fragment key={dependency.id}>
          {dependency === firstWithoutRisk && (
            <li class="caption" role="presentation">
              Not ranked
            </li>
          )}
          <li
            id={`dependency-${index}`}
            role="option"
            aria-selected={dependency === chosen}
            onClick={() => choose(dependency)}
          >
            <Row map={map} dependency={dependency} />
          </li>
        </Fragment>
      ))}
    </ul>
  );
}

function Row({ map, dependency }: Pick<Props, 'map'> & { dependency: MapDependency }): JSX.Element {
  const { rank, name, waiting, alsoLost, fixAt } = dependency;
  const share = ({ length }: unknown[]): string => `${(100 * length) / map.routes.length}%`;
  const namesakes = map.dependencies.filter((other) => other !== dependency && other.name === name);
  const companions = map.dependencies.filter((other) => other !== dependency && rank && other.rank === rank);
  const counts = [
    waiting.length > 0 ? `${waiting.length} waiting` : 'none known to wait',
    ...(alsoLost.length > 0 ? [`${alsoLost.length} more down`] : []),
  ];
  return (
    <>
      <span class="rank">{rank}</span>
      <span>
        <span class="name">
          <Breakable text={name} />
        </span>
        {companions.length > 0 && <span class="muted"> and {companions.length} more</span>}
      </span>
      {rank && <span class="counts">{counts.join(' · ')}</span>}
      {namesakes.length > 0 && fixAt && (
        <span class="counts file">
          {shortPlace(
            fixAt,
            namesakes.flatMap((other) => other.fixAt ?? []),
          )}
        </span>
      )}
      {rank && waiting.length + alsoLost.length > 0 && (
        <span class="bar" aria-hidden="true">
          {waiting.length > 0 && <span class="waits" style={{ width: share(waiting) }} />}
          {alsoLost.length > 0 && <span class="lost" style={{ width: share(alsoLost) }} />}
        </span>
      )}
    </>
  );
}

/** `scrollIntoView` would also move the page, whenever an edit changes the order. */
function keepInView(list: HTMLElement | null): void {
  const row = list?.querySelector('[aria-selected="true"]')?.getBoundingClientRect();
  if (!list || !row) return;
  const { top, bottom } = list.getBoundingClientRect();
  list.scrollTop += Math.min(0, row.top - top) || Math.max(0, row.bottom - bottom);
}
