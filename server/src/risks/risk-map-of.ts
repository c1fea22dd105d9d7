import type { OutboundCall, Span } from '../analysis/inventory';
import type { StoreClient } from '../analysis/store-client';
import { append, groupBy } from '../collections';
import { applicationOf, type Origin, type Resource, type Route } from '../resources/application';
import type { Reviewer } from '../reviewer';
import { counted, duration } from '../rules/wording';
import { coverageOf, dependenciesByNeed } from '../summary/coverage';
import { PROTECTIONS, shareOf } from '../summary/protections';
import { factsAboutStore, storesByNeed } from '../summary/store-facts';
import { isWithin, relativePath } from '../workspace/paths';
import { ranked, risksOf } from './rank';
import type { Risk } from './risk';
import type { MapDependency, Place, RiskMap } from './risk-map';
import { cascadeCommand, fixCommand, sharedFolder } from './risk-map-commands';
import { groupRoutes } from './risk-map-groups';

const ORIGIN_WORDS: Record<Origin, string> = {
  read: '',
  default: ', by default',
  configured: ', configured',
  measured: ', measured',
};
const NO_RISK = 'Seawall ranks no risk for it.';

interface Reviewed {
  file: string;
  reviewer: Reviewer;
}

/** The map of the files' risks. Without `uriOf` it holds no path but those from the project's folder. */
export function riskMapOf(files: Reviewed[], uriOf?: (file: string) => string): RiskMap {
  const projects = [...groupBy(files, ({ reviewer }) => reviewer)];
  const risks = ranked(
    projects.flatMap(([reviewer, own]) =>
      risksOf(
        reviewer,
        own.map(({ file }) => file),
      ),
    ),
  );
  const layout = new Layout(risks, files, uriOf);
  const dependencies = [...risks.map((risk) => rowOf(risk, layout)), ...unranked(risks, files, layout)];
  const seen = new Map<string, MapDependency[]>();
  for (const dependency of dependencies) append(seen, dependency.id, dependency);
  for (const namesakes of seen.values()) namesakes.forEach((each, index) => (each.id += ` ${index}`));
  const incomplete = files.flatMap(({ file, reviewer }) => {
    const { hasFailed, inventory } = reviewer.review(file);
    return hasFailed || inventory?.blindSpots.some(({ limit }) => limit)
      ? relativePath(layout.root, file)
      : [];
  });
  return { ...layout.shared, dependencies, incomplete };
}

/** Numbers the routes and pools, and names places. */
class Layout {
  readonly root: string;
  readonly shared: Pick<RiskMap, 'project' | 'services' | 'routes' | 'pools'>;
  private readonly reviewers: Reviewer[];
  private readonly routes = new Map<Route, number>();
  private readonly pools = new Map<string, number>();
  private readonly waitingOn = new Map<OutboundCall, Route[]>();

  constructor(
    risks: Risk[],
    files: Reviewed[],
    private readonly uriOf: ((file: string) => string) | undefined,
  ) {
    this.reviewers = [...new Set(files.map(({ reviewer }) => reviewer))];
    this.root = sharedFolder(this.reviewers.map(({ workspace }) => workspace.root));
    this.shared = { project: this.root.split('/').at(-1) ?? '', services: [], routes: [], pools: [] };
    const affected = new Set(risks.flatMap(({ routes, alsoLost }) => [...routes, ...alsoLost]));
    for (const reviewer of this.reviewers) {
      for (const { name, folder, routes, resources } of applicationOf(reviewer)) {
        const isAskedFor = files.some((each) => each.reviewer === reviewer && isWithin(folder, each.file));
        if (!isAskedFor && !routes.some((route) => affected.has(route))) continue;
        const pools = resources.map((resource) => this.addPool(resource, name));
        const members = routes.map((route) => ({ index: this.addRoute(route, name), entry: route.entry }));
        this.shared.services.push({ name, pools, groups: groupRoutes(members) });
      }
    }
  }

  place({ file, start }: Span): Place {
    const owner = this.reviewers.find(({ workspace }) => isWithin(workspace.root, file)) ?? this.reviewers[0];
    const path = relativePath(this.root, file);
    return {
      file: this.uriOf?.(file) ?? path,
      path,
      line: 1,
      column: 1,
      ...owner?.workspace.position(file, start),
    };
  }

  routeIndexes(routes: Route[]): number[] {
    return routes.flatMap((route) => this.routes.get(route) ?? []);
  }

  poolIndexes(ids: string[]): number[] {
    return [...new Set(ids)].flatMap((id) => this.pools.get(id) ?? []);
  }

  routesWaitingOn(calls: OutboundCall[]): Route[] {
    return [...new Set(calls.flatMap((call) => this.waitingOn.get(call) ?? []))];
  }

  private addPool({ id, name, size, origin, at }: Resource, service: string): number {
    const words =
      size === undefined ? 'size unknown' : counted(size, 'place') + ORIGIN_WORDS[origin ?? 'read'];
    const index =
      this.pools.get(id) ??
      this.shared.pools.push({ name, service, size: words, at: at && this.place(at) }) - 1;
    this.pools.set(id, index);
    return index;
  }

  private addRoute(route: Route, service: string): number {
    const { entry, uses, calls } = route;
    for (const { call, path } of calls) if (!path.isUnawaited) append(this.waitingOn, call, route);
    this.routes.set(route, this.shared.routes.length);
    const at = this.place(entry.at);
    return (
      this.shared.routes.push({
        name: entry.name,
        service,
        at,
        rate: rateOf(route),
        uses: this.poolIndexes(uses),
      }) - 1
    );
  }
}

function rateOf({ perSecond, rateOrigin = 'read' }: Route): string | undefined {
  if (!perSecond) return undefined;
  const rate = perSecond < 0.1 ? `every ${duration(1000 / perSecond)}` : `${Number(perSecond.toFixed(1))}/s`;
  return rate + ORIGIN_WORDS[rateOrigin];
}

function rowOf(risk: Risk, layout: Layout): MapDependency {
  const { rank, dependency: name, summary, reasons, calls, client } = risk;
  const subjects = client ? [client] : calls;
  const sites = subjects.map(({ at }) => layout.place(at));
  const fixAt = layout.place(risk.fixAt);
  const own = new Set(calls);
  const holdsOf = (route: Route): string[] =>
    client ? route.uses : route.calls.flatMap(({ call, holds }) => (own.has(call) ? holds : []));
  return {
    id: `${name} ${risk.cause} ${fixAt.path}`,
    name,
    others: [...new Set(calls.map(({ dependency }) => dependency.name))].filter((each) => each !== name),
    rank,
    summary,
    reasons,
    sites,
    fix: risk.fix,
    fixAt,
    commands: {
      cascade: client ? undefined : sites[0] && cascadeCommand(sites[0]),
      fix: fixCommand(risk, sites),
    },
    waiting: risk.routes.flatMap((each) =>
      layout.routeIndexes([each]).map((route) => ({ route, holds: layout.poolIndexes(holdsOf(each)) })),
    ),
    held: layout.poolIndexes(risk.held.map(({ id }) => id)),
    alsoLost: layout.routeIndexes(risk.alsoLost),
  };
}

/** The dependencies that no risk names. They stay on the map, so that one does not vanish when it is fixed. */
function unranked(risks: Risk[], files: Reviewed[], layout: Layout): MapDependency[] {
  const inRisks = new Set(
    risks.flatMap(({ calls, client }) => (client ? [client] : calls) as (OutboundCall | StoreClient)[]),
  );
  const inventories = files.flatMap(({ file, reviewer }) => reviewer.review(file).inventory ?? []);
  const common = (name: string, subjects: { at: Span }[]): Omit<MapDependency, 'reasons'> => ({
    id: name,
    name,
    others: [],
    summary: NO_RISK,
    sites: subjects.map(({ at }) => layout.place(at)),
    commands: {},
    waiting: [],
    held: [],
    alsoLost: [],
  });
  const services = dependenciesByNeed(
    inventories.flatMap(({ calls }) => calls),
    (call) => call,
  )
    .filter(({ calls }) => !calls.some((call) => inRisks.has(call)))
    .map(({ name, calls }): MapDependency => {
      const dependency = common(name, calls);
      const [worst] = dependency.sites;
      return {
        ...dependency,
        reasons: PROTECTIONS.map(
          (each) => `Calls with a ${each}: ${shareOf(calls.map((call) => coverageOf(call)[each]))}`,
        ),
        commands: { cascade: worst && cascadeCommand(worst) },
        waiting: layout.routeIndexes(layout.routesWaitingOn(calls)).map((route) => ({ route, holds: [] })),
      };
    });
  const stores = storesByNeed(
    inventories.flatMap(({ stores }) => stores),
    (client) => client,
  )
    .filter(({ clients }) => !clients.some((client) => inRisks.has(client)))
    .map(({ name, clients }) => ({
      ...common(name, clients),
      reasons: clients
        .slice(0, 1)
        .flatMap(factsAboutStore)
        .map(({ label, text }) => `${label}: ${text}`),
    }));
  const named = new Set(risks.map(({ dependency }) => dependency));
  return [...services, ...stores].filter(({ name }) => !named.has(name));
}
