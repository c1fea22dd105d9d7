import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { summarizeRoute } from '../../simulation/results';
import type { Fault } from '../../simulation/scenario';
import type { Cascade } from '../../simulation/study/cascade';
import type { Side } from '../../simulation/study/comparison';
import { formatNumber, formatShare } from '../../simulation/study/format';
import { covers, routesOf, Topology } from '../../simulation/topology';
import { type GraphLayout, layOut, NODE } from './graph-layout';
import { SourceLink } from './source-link';

const MAX_ROUTES_SHOWN = 4;

interface Props {
  cascade: Cascade;
  side: Side;
  atMs: number;
}

/** One run at one moment: what users get, and how full each service is. */
export function PathGraph(props: Props): JSX.Element {
  const { side } = props;
  const { width, height, nodes, edges } = useMemo(() => layOut(side.scenario), [side]);
  return (
    <section class="graph" aria-label={side.label}>
      <div class="row">
        <h2>{side.label}</h2>
        <RouteScores {...props} />
      </div>
      <div class="scrolls">
        <svg
          viewBox={`0 0 ${width} ${height}`}
          style={{ maxWidth: `${width}px`, minWidth: `${width * 0.8}px` }}
        >
          {edges.map((edge) => (
            <Edge {...props} edge={edge} />
          ))}
          {nodes.map(({ name, x, y }) => (
            <foreignObject key={name} x={x} y={y} {...NODE}>
              <ServiceNode {...props} name={name} />
            </foreignObject>
          ))}
        </svg>
      </div>
    </section>
  );
}

function secondOf({ side, atMs }: Props): number {
  return Math.min(side.results.seconds - 1, Math.floor(atMs / 1000));
}

function RouteScores(props: Props): JSX.Element {
  const { cascade, side } = props;
  const topology = useMemo(() => new Topology(side.scenario), [side]);
  const second = secondOf(props);
  const scores = topology
    .entries()
    .slice(0, MAX_ROUTES_SHOWN)
    .map((key) => {
      const { ok, degraded } = summarizeRoute(side.results, key, { from: second, to: second + 1 });
      const [state, sign] =
        ok === undefined
          ? ['', '']
          : ok >= 0.95
            ? ['good', '✓']
            : degraded
              ? ['degraded', '≈']
              : ['bad', '✕'];
      return (
        <span class="score">
          <SourceLink source={cascade.routes.find((route) => route.key === key)?.source}>
            {topology.node(key).name}
          </SourceLink>{' '}
          <b class={state}>
            {sign} {degraded ? `${formatShare(degraded)} degraded` : formatShare(ok)}
          </b>
        </span>
      );
    });
  return <>{scores}</>;
}

function ServiceNode(props: Props & { name: string }): JSX.Element {
  const { cascade, side, atMs, name } = props;
  const { scenario, results } = side;
  const { workers, instances = 1 } = scenario.services[name] ?? {};
  const series = results.services.get(name);
  const [busy = 0, queued = 0] = [series?.busy[secondOf(props)], series?.queued[secondOf(props)]];
  const slots = workers && workers * instances;
  const routes = routesOf(scenario).filter(({ service }) => service === name);
  const fault = scenario.faults.find(
    ({ on, fromMs, toMs = Infinity }) =>
      fromMs <= atMs && atMs < toMs && routes.some((route) => covers(on, route)),
  );
  const isFull = slots !== undefined && busy >= slots * 0.97;
  const count = (value: number): string => formatNumber(Math.round(value));
  return (
    <div class={`node ${isFull ? 'full' : ''} ${fault ? 'faulty' : ''}`} role="group" aria-label={name}>
      <div class="title" title={name}>
        <SourceLink source={cascade.services.find((service) => service.name === name)?.source}>
          {name}
        </SourceLink>
        {instances > 1 && <span class="muted">×{instances}</span>}
        {(fault || isFull) && <span class="tag">{fault ? wordFor(fault) : 'full'}</span>}
      </div>
      {slots ? (
        <>
          <div class="title">
            <div
              class="pool"
              role="meter"
              aria-label="Busy slots"
              aria-valuemin={0}
              aria-valuemax={slots}
              aria-valuenow={Math.round(busy)}
            >
              <div style={{ width: `${(100 * busy) / slots}%` }} />
            </div>
            <span class="count">
              {count(busy)}/{count(slots)}
            </span>
          </div>
          <div class={queued >= 0.5 ? '' : 'muted'}>
            {queued >= 0.5 ? `${count(queued)} queued` : 'no queue'}
          </div>
        </>
      ) : (
        <>
          <div>{count(busy)} in flight</div>
          <div class="muted">no limit known</div>
        </>
      )}
    </div>
  );
}

function wordFor({ down, hang, status = 200 }: Fault): string {
  if (down) return 'down';
  return hang ? 'hung' : status >= 400 ? String(status) : 'slow';
}

function Edge({
  side,
  atMs,
  edge: { from, to, points },
}: Props & { edge: GraphLayout['edges'][number] }): JSX.Element {
  const latest = side.results.events.findLast(
    (event) => event.caller === from && event.dependency === to && event.atMs <= atMs,
  );
  const isCut = latest !== undefined && latest.state !== 'closed';
  const [middle, end] = [points[points.length >> 1], points.at(-1)];
  return (
    <g class={isCut ? 'edge cut' : 'edge'}>
      <polyline points={points.map(({ x, y }) => `${x},${y}`).join(' ')} />
      {end && <path d={`M${end.x},${end.y} l-6,-4 v8 z`} />}
      {isCut && middle && (
        <>
          <text x={middle.x} y={middle.y - 8}>
            breaker
          </text>
          <text x={middle.x} y={middle.y + 15}>
            {latest.state === 'open' ? 'open' : 'probing'}
          </text>
        </>
      )}
    </g>
  );
}
