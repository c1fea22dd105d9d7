import type { JSX } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { meanOver, type Period, summarizeRoute } from '../../simulation/results';
import type { Fault } from '../../simulation/scenario';
import type { Cascade } from '../../simulation/study/cascade';
import { type Side, tellingRoutes } from '../../simulation/study/comparison';
import { formatNumber, formatSuccess } from '../../simulation/study/format';
import { covers, routesOf, Topology } from '../../simulation/topology';
import { type GraphLayout, layOut, LEAST_SCALE, NODE } from './graph-layout';
import { SourceLink } from './source-link';

const MAX_ROUTES_SHOWN = 4;

interface Props {
  cascade: Cascade;
  side: Side;
  atMs: number;
  /** The seconds that its figures cover. */
  period: Period;
}

/** One run at one time: what users get, and how full each service is. */
export function PathGraph(props: Props): JSX.Element {
  const { side } = props;
  const holder = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState(Infinity);
  useEffect(() => {
    const size = new ResizeObserver(([entry]) => setRoom(entry?.contentRect.width ?? Infinity));
    size.observe(holder.current as HTMLDivElement);
    return () => size.disconnect();
  }, []);
  const { width, height, runsDown, nodes, edges } = useMemo(() => layOut(side.scenario, room), [side, room]);
  return (
    <section class="graph" aria-label={side.label}>
      <div class="row">
        <h2>{side.label}</h2>
        <RouteScores {...props} />
      </div>
      <div class="scrolls" ref={holder}>
        <svg
          viewBox={`0 0 ${width} ${height}`}
          style={{ maxWidth: `${width}px`, minWidth: `${width * LEAST_SCALE}px` }}
        >
          {edges.map((edge) => (
            <Edge {...props} edge={edge} runsDown={runsDown} />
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

function RouteScores({ cascade, side, period }: Props): JSX.Element {
  const topology = useMemo(() => new Topology(side.scenario), [side]);
  const shown = useMemo(
    () => tellingRoutes(cascade, topology).slice(0, MAX_ROUTES_SHOWN),
    [cascade, topology],
  );
  const scores = shown.map((key) => {
    const { inTime: ok, degraded } = summarizeRoute(side.results, key, period);
    const [state, sign] =
      ok === undefined ? ['', ''] : ok >= 0.95 ? ['good', '✓'] : degraded ? ['degraded', '≈'] : ['bad', '✕'];
    return (
      <span class="score">
        <SourceLink source={cascade.routes.find((route) => route.key === key)?.source}>
          {topology.node(key).name}
        </SourceLink>{' '}
        <b class={state}>
          {sign} {formatSuccess(ok, degraded)}
        </b>
      </span>
    );
  });
  return <>{scores}</>;
}

function ServiceNode(props: Props & { name: string }): JSX.Element {
  const { cascade, side, atMs, period, name } = props;
  const { scenario, results } = side;
  const { workers, instances = 1 } = scenario.services[name] ?? {};
  const series = results.services.get(name);
  const [busy, queued] = [meanOver(series?.busy, period), meanOver(series?.queued, period)];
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
  runsDown,
}: Props & { edge: GraphLayout['edges'][number]; runsDown: boolean }): JSX.Element {
  const latest = side.results.events.findLast(
    (event) => event.caller === from && event.dependency === to && event.atMs <= atMs,
  );
  const isCut = latest !== undefined && latest.state !== 'closed';
  const [middle, end] = [points[points.length >> 1], points.at(-1)];
  return (
    <g class={isCut ? 'edge cut' : 'edge'}>
      <polyline points={points.map(({ x, y }) => `${x},${y}`).join(' ')} />
      {end && <path d={`M${end.x},${end.y} ${runsDown ? 'l-4,-6 h8' : 'l-6,-4 v8'} z`} />}
      {isCut && middle && runsDown && (
        <text x={middle.x} y={middle.y + 1}>
          breaker {latest.state === 'open' ? 'open' : 'probing'}
        </text>
      )}
      {isCut && middle && !runsDown && (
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
