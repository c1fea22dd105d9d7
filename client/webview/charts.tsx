import { Fragment, type JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Cascade } from '../../simulation/study/cascade';
import { type Side, tellingRoutes } from '../../simulation/study/comparison';
import { formatNumber } from '../../simulation/study/format';
import { covers, routesOf, Topology } from '../../simulation/topology';
import { Chart, Legend, LINE_DASHES, type Plot, roundUp } from './chart';

interface Props {
  cascade: Cascade;
  sides: Side[];
  /** The same runs with no limit, where the limit is only assumed. */
  unlimited?: Side[];
  /** Whose slots to show. */
  service: string;
  atMs: number;
}

interface Row {
  title: string;
  legend: string[];
  plots: Plot[];
}

/** A row per measure and a column per run. The charts of a row share their scale. */
export function Charts({ cascade, sides, unlimited, service, atMs }: Props): JSX.Element {
  const rows = useMemo(() => rowsOf({ cascade, sides, unlimited, service }), [sides]);
  const playedShare = atMs / 1000 / (sides[0]?.results.seconds ?? 1);
  return (
    <section class="charts" aria-label="Charts">
      {sides.map(({ label }) => (
        <h2>{label}</h2>
      ))}
      {rows.map(({ title, legend, plots }) => (
        <Fragment key={title}>
          <div class="row caption">
            <h3>{title}</h3>
            <Legend names={legend} />
          </div>
          {plots.map((plot) => (
            <Chart plot={plot} playedShare={playedShare} />
          ))}
        </Fragment>
      ))}
      <p class="muted caption">
        Shaded: {cascade.dependency} is not healthy. A request counts in the second that it arrived.
      </p>
    </section>
  );
}

function rowsOf({ cascade, sides, unlimited, service }: Omit<Props, 'atMs'>): Row[] {
  const { scenario } = sides[0] as Side;
  const topology = new Topology(scenario);
  const entries = tellingRoutes(cascade, topology).slice(0, LINE_DASHES.length);
  const targets = routesOf(scenario).filter((route) => covers(cascade.dependency, route));
  const { workers, instances = 1 } = scenario.services[service] ?? {};
  const isBackground = scenario.traffic.every(({ patienceMs }) => patienceMs === undefined);

  const success = row(
    'Success',
    sides,
    ({ results }) =>
      entries.map((key) => {
        const { arrived = [], ok = [], late = [] } = results.routes.get(key) ?? {};
        return arrived.map((count, second) =>
          count === 0 ? null : (100 * ((ok[second] ?? 0) - (late[second] ?? 0))) / count,
        );
      }),
    { legend: entries.map((key) => topology.node(key).name), max: 100, unit: '%' },
  );
  const busy = ({ results }: Side): number[][] => [results.services.get(service)?.busy ?? []];
  const queued = ({ results }: Side): number[][] => [results.services.get(service)?.queued ?? []];
  const calls = ({ results }: Side): number[][] => [
    Array.from({ length: results.seconds }, (_, second) =>
      targets.reduce((total, { key }) => total + (results.routes.get(key)?.arrived[second] ?? 0), 0),
    ),
  ];
  return [
    ...(isBackground ? [row(`Backlog of ${service}`, sides, queued)] : []),
    success,
    row(workers ? `Busy slots in ${service}` : `Requests in flight in ${service}`, sides, busy, {
      max: workers && workers * instances,
    }),
    ...(unlimited && !isBackground
      ? [row(`Requests in flight, if ${service} has no limit`, unlimited, busy)]
      : []),
    row(`Calls reaching ${cascade.dependency}, per second`, sides, calls),
  ];
}

function row(
  title: string,
  sides: Side[],
  linesOf: (side: Side) => Plot['lines'],
  { legend = [], max, unit = '' }: { legend?: string[]; max?: number; unit?: string } = {},
): Row {
  const drawn = sides.map((side) => {
    const lines = linesOf(side);
    const values = lines.flat().filter((value) => value !== null);
    const [low, high] = [Math.min, Math.max].map((pick) =>
      values.reduce((a, b) => pick(a, b), values[0] ?? 0),
    );
    return { side, lines, low: low ?? 0, high: high ?? 0 };
  });
  const top = max ?? roundUp(Math.max(...drawn.map(({ high }) => high)));
  const plots = drawn.map(({ side: { label, scenario }, lines, low, high }): Plot => {
    const bands = new Map(
      scenario.faults.map(({ fromMs, toMs = Infinity }) => [fromMs, Math.min(toMs, scenario.durationMs)]),
    );
    return {
      description: `${title}, ${label}: from ${formatNumber(low)}${unit} to ${formatNumber(high)}${unit}`,
      lines,
      max: top,
      unit,
      bands: [...bands].map(([fromMs, toMs]) => [fromMs / 1000, toMs / 1000]),
    };
  });
  return { title, legend, plots };
}
