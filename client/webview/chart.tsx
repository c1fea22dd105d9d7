import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import uPlot from 'uplot';

const HEIGHT = 96;

/** Lines differ in dashes as well as colour. page.css has the colours, as --line-0 and so on. */
export const LINE_DASHES = [[], [6, 3], [2, 3], [9, 3, 2, 3]];

export interface Plot {
  description: string;
  /** An item per second in each. */
  lines: (number | null)[][];
  /** The first line is drawn wide, so that it shows under those that lie on it. */
  isOverlay?: boolean;
  max: number;
  unit: string;
  /** The seconds during which the dependency is faulty. */
  bands: [number, number][];
}

export function Chart({ plot, playedShare }: { plot: Plot; playedShare?: number }): JSX.Element {
  const holder = useRef<HTMLDivElement>(null);
  const chart = useRef<uPlot>();
  const latest = useRef(plot);
  latest.current = plot;

  useEffect(() => {
    const element = holder.current as HTMLDivElement;
    const drawn = new uPlot(
      optionsFor(element, () => latest.current),
      dataOf(latest.current),
      element,
    );
    if (playedShare !== undefined)
      drawn.over.append(Object.assign(document.createElement('div'), { className: 'playhead' }));
    chart.current = drawn;
    const size = new ResizeObserver(() => drawn.setSize({ width: element.clientWidth, height: HEIGHT }));
    size.observe(element);
    // A canvas does not follow CSS variables by itself.
    const theme = new MutationObserver(() => drawn.redraw(false, true));
    theme.observe(document.documentElement, { attributeFilter: ['style'] });
    theme.observe(document.body, { attributeFilter: ['class'] });
    const preference = matchMedia('(prefers-color-scheme: dark)');
    preference.onchange = () => drawn.redraw(false, true);
    return () => {
      preference.onchange = null;
      size.disconnect();
      theme.disconnect();
      drawn.destroy();
    };
  }, [plot.lines.length]);
  useEffect(() => chart.current?.setData(dataOf(plot)), [plot]);

  return (
    <div
      class="chart"
      role="img"
      aria-label={plot.description}
      ref={holder}
      style={{ '--played': `${(playedShare ?? 0) * 100}%` }}
    />
  );
}

/** The names of a plot's lines, in their order. */
export function Legend({ names }: { names: string[] }): JSX.Element {
  return (
    <>
      {names.map((name, index) => (
        <span>
          <svg class={`sample line-${index}`} viewBox="0 0 22 6" aria-hidden="true">
            <path d="M0,3 h22" stroke-dasharray={LINE_DASHES[index]?.join(' ')} />
          </svg>{' '}
          {name}
        </span>
      ))}
    </>
  );
}

/** To an even number with few digits, so that its half is a round number too. */
export function roundUp(value: number): number {
  const step = Math.max(2, 10 ** Math.floor(Math.log10(Math.max(1, value))));
  return Math.max(step, Math.ceil(value / step) * step);
}

function dataOf({ lines }: Plot): uPlot.AlignedData {
  return [(lines[0] ?? []).map((_, second) => second + 0.5), ...lines];
}

function optionsFor(element: HTMLElement, plot: () => Plot): uPlot.Options {
  const colour = (name: string) => () => getComputedStyle(element).getPropertyValue(name).trim();
  const axis: uPlot.Axis = {
    stroke: colour('--muted'),
    font: `10px ${getComputedStyle(element).fontFamily}`,
    ticks: { show: false },
    gap: 3,
  };
  const shadeFaults = (chart: uPlot): void => {
    const { ctx, bbox } = chart;
    ctx.save();
    ctx.fillStyle = colour('--warning')();
    ctx.globalAlpha = 0.13;
    for (const band of plot().bands) {
      const [left = 0, right = 0] = band.map((second) => chart.valToPos(second, 'x', true));
      ctx.fillRect(left, bbox.top, right - left, bbox.height);
    }
    ctx.restore();
  };
  return {
    width: element.clientWidth,
    height: HEIGHT,
    padding: [6, 10, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: {
      x: { time: false, range: () => [0, plot().lines[0]?.length ?? 1] },
      y: { range: () => [-0.03 * plot().max, 1.03 * plot().max] },
    },
    axes: [
      {
        ...axis,
        size: 18,
        space: 40,
        grid: { show: false },
        values: (_, ticks) => ticks.map((second) => `${second} s`),
      },
      {
        ...axis,
        size: 38,
        grid: { stroke: colour('--grid'), width: 1 },
        splits: () => [0, plot().max / 2, plot().max],
        values: (_, ticks) =>
          ticks.map((value) => value.toLocaleString('en-US', { notation: 'compact' }) + plot().unit),
      },
    ],
    series: [
      {},
      ...plot().lines.map((_, index) => ({
        stroke: colour(`--line-${index}`),
        dash: LINE_DASHES[index]?.map((length) => length * devicePixelRatio),
        width: index === 0 && plot().isOverlay ? 5 : 2,
        spanGaps: true,
        points: { show: false },
      })),
    ],
    hooks: { drawClear: [shadeFaults] },
  };
}
