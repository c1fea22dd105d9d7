import type { MapDependency, RiskMap } from '../risks/risk-map';
import { escapeHtml, pageAsHtml } from './page-html';

export function riskMapAsHtml(map: RiskMap): string {
  const title = `Risk map: ${map.project}`;
  const sections = map.dependencies.map((dependency) => sectionOf(dependency, map));
  const fallback = [
    element('h1', title),
    list('Not reviewed whole', map.incomplete),
    list('Blind spots', map.blindSpots),
    sections.join('\n') || element('p', 'Seawall found no outbound calls here.'),
  ];
  return pageAsHtml({
    title,
    bundle: 'map',
    data: map,
    fallback: `<main class="plain">${fallback.join('\n')}</main>`,
  });
}

function sectionOf(dependency: MapDependency, { routes, pools, services }: RiskMap): string {
  const { rank, name, summary, reasons, waiting, held, alsoLost, fix, fixAt, commands } = dependency;
  const routeNames = (indexes: number[]): string[] =>
    indexes
      .flatMap((index) => routes[index] ?? [])
      .map((route) =>
        services.length > 1 && route.service ? `${route.name} (${route.service})` : route.name,
      );
  return [
    element('h2', rank ? `${rank}. ${name}` : name),
    element('p', summary),
    ...reasons.map((reason) => element('p', reason)),
    list('Waiting on it', routeNames(waiting.map(({ route }) => route))),
    list(
      'Held meanwhile',
      held.flatMap((index) => pools[index] ?? []).map((pool) => `${pool.name} (${pool.size})`),
    ),
    list('Going down with it', routeNames(alsoLost)),
    fixAt ? element('p', `${fixAt.path}:${fixAt.line}: ${fix}`) : '',
    ...[commands.cascade?.text, commands.fix?.text].map((command) =>
      command ? element('pre', command) : '',
    ),
  ].join('');
}

function list(title: string, items: string[]): string {
  if (items.length === 0) return '';
  const rows = items.map((item) => element('li', item)).join('');
  return `<details${items.length <= 8 ? ' open' : ''}>${element('summary', `${title}: ${items.length}`)}<ul>${rows}</ul></details>`;
}

function element(tag: string, text: string): string {
  return `<${tag}>${escapeHtml(text)}</${tag}>`;
}
