import type { JSX } from 'preact';
import type { MapDependency, RiskMap } from '../../server/src/risks/risk-map';
import { editor } from './editor';
import { Flow } from './flow';
import { PlaceLink } from './place-link';

interface Props {
  map: RiskMap;
  dependency: MapDependency;
}

export function Details({
  map,
  dependency,
  drillRefusal,
  choose,
}: Props & { drillRefusal?: string; choose(dependency: MapDependency): void }): JSX.Element {
  const { name, rank, summary, reasons, fix, fixAt, sites, waiting } = dependency;
  const sharing = map.dependencies.filter((each) => rank && each.rank === rank);
  return (
    <section class="details" aria-label="Chosen dependency">
      <div class="title">
        <h2>{name}</h2>
        {editor && <Buttons {...dependency} canDrill={!drillRefusal} />}
      </div>
      {drillRefusal && (
        <p id="drill-refusal" class="muted refusal">
          {drillRefusal}
        </p>
      )}
      <p class="summary">{summary}</p>
      {sharing.length > 1 && (
        <p class="sharing" role="group" aria-label="Dependencies with the same fix">
          <span class="muted">One fix covers</span>
          {sharing.map((each) => (
            <button key={each.id} aria-pressed={each === dependency} onClick={() => choose(each)}>
              {each.name}
            </button>
          ))}
        </p>
      )}
      {(rank || waiting.length > 0) && <Flow key={dependency.id} map={map} dependency={dependency} />}
      <div class="explanation">
        <div>
          <h3>{rank ? 'Why' : 'Its protections'}</h3>
          <ul class="reasons">
            {reasons.map((reason) => (
              <li key={reason}>{reason}</li>
            ))}
          </ul>
        </div>
        <div>
          <h3>{fixAt ? 'The fix' : 'Where it is used'}</h3>
          {fix && <p>{fix}</p>}
          <p class="place">
            <PlaceLink at={fixAt ?? sites[0]} />
          </p>
          {!editor && <Commands map={map} dependency={dependency} />}
          {sites.length > 1 && (
            <details>
              <summary>Its {sites.length} places in the code</summary>
              <ul class="places">
                {sites.map((site, index) => (
                  <li key={index}>
                    <PlaceLink at={site} />
                  </li>
                ))}
              </ul>
            </details>
          )}
        </div>
      </div>
    </section>
  );
}

function Buttons({
  listedName,
  sites: [source],
  commands: { cascade, fix },
  canDrill,
}: MapDependency & { canDrill: boolean }): JSX.Element {
  return (
    <p class="buttons">
      {cascade && (
        <button
          class="action"
          onClick={() =>
            editor?.postMessage({ kind: 'simulate', source: cascade.call, entry: cascade.entry })
          }
        >
          Simulate cascade
        </button>
      )}
      {source && (
        <button
          class="action"
          disabled={!canDrill}
          aria-describedby={canDrill ? undefined : 'drill-refusal'}
          onClick={({ detail: clicks }) =>
            clicks < 2 && editor?.postMessage({ kind: 'drill', source, dependency: listedName })
          }
        >
          Run a drill
        </button>
      )}
      {source && fix && (
        <button class="action" onClick={() => editor?.postMessage({ kind: 'fix', source })}>
          Fix…
        </button>
      )}
    </p>
  );
}

function Commands({ map, dependency: { commands } }: Props): JSX.Element {
  return (
    <dl class="commands">
      {commands.cascade && (
        <>
          <dt>To watch the cascade, run in {map.project}:</dt>
          <Command text={commands.cascade.text} />
        </>
      )}
      {commands.fix && (
        <>
          <dt>
            To {commands.fix.purpose}, as a diff{!commands.cascade && `, run in ${map.project}`}:
          </dt>
          <Command text={commands.fix.text} />
        </>
      )}
    </dl>
  );
}

/** Each word is a box, or a line could end between the dashes of an option and its name. */
function Command({ text }: { text: string }): JSX.Element {
  return (
    <dd>
      {text.split(/(?<= )/).map((word, index) => (
        <span key={index}>{word}</span>
      ))}
    </dd>
  );
}
