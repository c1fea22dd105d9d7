import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { RiskMap } from '../../server/src/risks/risk-map';
import { plural } from '../../simulation/study/format';
import { Application } from './application';
import { DependencyList } from './dependency-list';
import { Details } from './details';
import { type Choices, editor } from './editor';
import { filtered } from './impact';

export function MapPage({ map }: { map: RiskMap }): JSX.Element {
  const [choices, setChoices] = useState<Choices>(() => editor?.getState() ?? { filter: '' });
  useEffect(() => editor?.setState(choices), [choices]);
  const { dependencies, showsRoute } = useMemo(() => filtered(map, choices.filter), [map, choices.filter]);
  const chosen =
    dependencies.find(({ id }) => id === choices.chosen?.id) ??
    dependencies.find(({ name }) => name === choices.chosen?.name) ??
    dependencies[0];
  const totals = [
    plural(map.dependencies.filter(({ rank }) => rank).length, 'risk'),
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
        {map.incomplete.length > 0 && (
          <details class="incomplete">
            <summary>
              {plural(map.incomplete.length, 'file')} not reviewed whole, so risks may be missing
            </summary>
            <ul>
              {map.incomplete.map((note) => (
                <li key={note}>{note}</li>
              ))}
            </ul>
          </details>
        )}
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
          <DependencyList
            map={map}
            dependencies={dependencies}
            chosen={chosen}
            choose={({ id, name }) => setChoices({ ...choices, chosen: { id, name } })}
          />
        ) : (
          <p class="muted" role="status">
            {map.dependencies.length > 0 ? 'No dependency matches.' : 'Seawall found no outbound calls here.'}
          </p>
        )}
      </nav>
      <div class="content">
        {chosen && <Details key={chosen.id} map={map} dependency={chosen} />}
        <Application map={map} chosen={chosen} showsRoute={showsRoute} />
      </div>
    </main>
  );
}
