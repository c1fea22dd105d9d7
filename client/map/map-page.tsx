import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { MapDependency, RiskMap } from '../../server/src/risks/risk-map';
import { plural } from '../../simulation/study/format';
import { Application } from './application';
import { DependencyList } from './dependency-list';
import { Details } from './details';
import { type Choices, editor } from './editor';
import { filtered } from './impact';

export function MapPage({ map, drillRefusal }: { map: RiskMap; drillRefusal?: string }): JSX.Element {
  const [choices, setChoices] = useState<Choices>(() => editor?.getState() ?? { filter: '' });
  useEffect(() => editor?.setState(choices), [choices]);
  const { dependencies, showsRoute } = useMemo(() => filtered(map, choices.filter), [map, choices.filter]);
  const chosen =
    dependencies.find(({ id }) => id === choices.chosen?.id) ??
    dependencies.find(({ name }) => name === choices.chosen?.name) ??
    dependencies[0];
  const choose = (dependency: MapDependency): void =>
    setChoices({
      chosen: { id: dependency.id, name: dependency.name },
      filter: dependencies.includes(dependency) ? choices.filter : '',
    });
  const totals = [
    plural(map.dependencies.findLast(({ rank }) => rank)?.rank ?? 0, 'risk'),
    plural(map.pools.length, 'shared limit'),
    plural(map.routes.length, 'entry point'),
  ];
  return (
    <main class="map">
      <header>
        <h1>
          Risk map <span class="muted">{map.project}</span>
        </h1>
        <p class="muted">{totals.join(' · ')}</p>
      </header>
      <nav aria-label="Dependencies">
        <input
          type="search"
          aria-label="Filter"
          placeholder="Filter by dependency or route"
          value={choices.filter}
          onInput={({ currentTarget }) => setChoices({ ...choices, filter: currentTarget.value })}
        />
        {chosen ? (
          <DependencyList map={map} dependencies={dependencies} chosen={chosen} choose={choose} />
        ) : (
          <p class="muted" role="status">
            {map.dependencies.length > 0 ? 'No dependency matches.' : 'Seawall found no outbound calls here.'}
          </p>
        )}
      </nav>
      <div class="content">
        {chosen && <Details map={map} dependency={chosen} drillRefusal={drillRefusal} choose={choose} />}
        <Application map={map} chosen={chosen} showsRoute={showsRoute} />
        <Gap items={map.incomplete} title={`${plural(map.incomplete.length, 'file')} not reviewed whole`} />
        <Gap items={map.blindSpots} title={`${plural(map.blindSpots.length, 'blind spot')} not followed`} />
      </div>
    </main>
  );
}

/** What the review could not see, so that the map never looks more complete than it is. */
function Gap({ title, items }: { title: string; items: string[] }): JSX.Element | null {
  if (items.length === 0) return null;
  return (
    <details class="gap">
      <summary>{title}, so risks may be missing</summary>
      {items.join(', ')}
    </details>
  );
}
