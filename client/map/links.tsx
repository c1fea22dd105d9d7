import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Link } from './flow-nodes';

/** A link meets an opened group at its heading. */
const DEEPEST_ANCHOR_PX = 26;

/** Curves between the `data-node` elements of its parent, wherever the browser has laid those out. */
export function Links({ links }: { links: Link[] }): JSX.Element {
  const drawing = useRef<SVGSVGElement>(null);
  const [curves, setCurves] = useState<string[]>([]);
  useLayoutEffect(() => {
    const frame = drawing.current?.parentElement;
    if (!frame) return;
    const nodes = [...frame.querySelectorAll<HTMLElement>('[data-node]')];
    const observer = new ResizeObserver(() => setCurves(curvesOf(links, frame, nodes)));
    [frame, ...nodes].forEach((element) => observer.observe(element));
    return () => observer.disconnect();
  }, [links]);
  return (
    <svg ref={drawing} class="links" aria-hidden="true">
      {links.map(({ from, to, fate }, index) => (
        <path key={`${from} ${to}`} class={fate} d={curves[index]} />
      ))}
    </svg>
  );
}

function curvesOf(links: Link[], frame: HTMLElement, nodes: HTMLElement[]): string[] {
  const origin = frame.getBoundingClientRect();
  const boxes = new Map(nodes.map((node) => [node.dataset.node, node.getBoundingClientRect()]));
  const level = ({ top, height }: DOMRect): number =>
    top - origin.top + Math.min(height / 2, DEEPEST_ANCHOR_PX);
  return links.map(({ from, to }) => {
    const [start, end] = [boxes.get(from), boxes.get(to)];
    if (!start || !end) return '';
    const [left, right] = [start.right - origin.left, end.left - origin.left];
    const middle = (left + right) / 2;
    return `M${left},${level(start)} C${middle},${level(start)} ${middle},${level(end)} ${right},${level(end)}`;
  });
}
