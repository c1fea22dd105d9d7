import { Graph, layout } from '@dagrejs/dagre';
import type { Scenario } from '../../simulation/scenario';
import { Topology } from '../../simulation/topology';

export const NODE = { width: 112, height: 56 };

export interface GraphLayout {
  width: number;
  height: number;
  runsDown: boolean;
  /** By the top left corner. */
  nodes: { name: string; x: number; y: number }[];
  edges: { from: string; to: string; points: { x: number; y: number }[] }[];
}

/** How far the drawing may be scaled down and still be read. */
export const LEAST_SCALE = 0.8;

/** Services from left to right, callers first; or from the top down, where only that fits. */
export function layOut(scenario: Scenario, room: number): GraphLayout {
  const across = layOutAlong(scenario, 'LR');
  if (across.width * LEAST_SCALE <= room) return across;
  const down = layOutAlong(scenario, 'TB');
  return down.width < across.width ? down : across;
}

function layOutAlong(scenario: Scenario, rankdir: 'LR' | 'TB'): GraphLayout {
  const topology = new Topology(scenario);
  const names = Object.keys(scenario.services);
  // By index, since dagre keeps its nodes in plain objects and the names are the user's.
  const idOf = (name: string): string => String(names.indexOf(name));
  const graph = new Graph().setGraph({
    rankdir,
    ranksep: rankdir === 'LR' ? 38 : 22,
    nodesep: 8,
    marginx: 2,
    marginy: 2,
  });
  for (const name of names) graph.setNode(idOf(name), { ...NODE });
  for (const { service, route } of topology.calleesFirst) {
    const targets = route.calls.map(({ to }) => topology.node(to).service);
    for (const target of targets) if (target !== service) graph.setEdge(idOf(service), idOf(target), {});
  }
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    runsDown: rankdir === 'TB',
    nodes: names.map((name) => {
      const { x = 0, y = 0 } = graph.node(idOf(name));
      return { name, x: x - NODE.width / 2, y: y - NODE.height / 2 };
    }),
    edges: graph.edges().map((edge) => ({
      from: names[Number(edge.v)] ?? '',
      to: names[Number(edge.w)] ?? '',
      points: graph.edge(edge).points ?? [],
    })),
  };
}
