import type { FileInventory, OutboundCall } from '../analysis/inventory';
import type { StoreClient } from '../analysis/store-client';
import { groupBy } from '../collections';
import type { Resource, Route } from '../resources/application';
import { pathNamesOf } from '../resources/path-name';
import { counted } from '../rules/wording';
import { coverageOf, dependenciesByNeed, listedNameOf } from '../summary/coverage';
import { PROTECTIONS, shareOf } from '../summary/protections';
import { factsAboutStore, storesByNeed } from '../summary/store-facts';
import type { Workspace } from '../workspace/workspace';
import { harmOf } from './harm';
import type { Risk } from './risk';
import type { CascadeCommand, MapDependency } from './risk-map';
import { cascadeCommand, fixCommand } from './risk-map-commands';
import type { Layout } from './risk-map-layout';
import type { Surroundings } from './surroundings';

/** One row for each of the risk's dependencies, since they do not turn slow together. The worst comes first. */
export function rankedRows(
  risk: Risk,
  workspace: Workspace,
  around: Surroundings,
  layout: Layout,
): MapDependency[] {
  const parts = groupBy(risk.exposures, ({ call }) => call.dependency.name);
  if (parts.size <= 1) return [rowOf(risk, workspace, layout)];
  return [...parts].map(([dependency, exposures]) => {
    const { routes, held } = harmOf(workspace, around, exposures);
    const part: Risk = {
      ...risk,
      dependency,
      exposures,
      calls: exposures.map(({ call }) => call),
      routes,
      held: held.map(({ resource }) => resource),
      alsoLost: [...new Set(held.flatMap(({ alsoLost }) => alsoLost))],
    };
    if (dependency === risk.dependency) return rowOf(part, workspace, layout);
    const summary = `When ${dependency} is slow, ${routes.length > 0 ? counted(routes.length, 'entry point') : 'its callers'} can wait on it`;
    const reasons = [
      `It is reached through the same code as ${risk.dependency}, which does more harm and gives both their rank.`,
      `One change there also protects its ${counted(exposures.length, 'call')}.`,
    ];
    return rowOf({ ...part, summary, reasons }, workspace, layout);
  });
}

function rowOf(risk: Risk, workspace: Workspace, layout: Layout): MapDependency {
  const { rank, dependency: name, summary, reasons, fix, client } = risk;
  const sites = (client ? [client] : risk.calls).map(({ at }) => layout.place(at));
  const fixAt = layout.place(risk.fixAt);
  const waits = groupBy(
    risk.exposures.flatMap(({ waits }) => waits),
    ({ route }) => route?.id,
  );
  const holdsOf = ({ id }: Route): Resource[] =>
    client ? risk.held : (waits.get(id) ?? []).flatMap(({ holds }) => holds);
  return {
    id: `${name} ${risk.cause} ${fixAt.path}`,
    name,
    listedName: risk.calls[0] ? listedNameOf(risk.calls[0]) : name,
    rank,
    summary,
    reasons,
    sites,
    fix,
    fixAt,
    commands: {
      cascade: cascadeOf(risk, workspace, layout),
      fix: fixCommand(risk, sites),
    },
    waiting: risk.routes.map((route) => ({
      route: layout.route(route),
      holds: [...new Set(holdsOf(route).map((resource) => layout.pool(resource)))],
    })),
    held: risk.held.map((resource) => layout.pool(resource)),
    alsoLost: risk.alsoLost.map((route) => layout.route(route)),
  };
}

/** From an entry point that holds what the map shows as held, or the cascade would tell a milder story. */
function cascadeOf(
  { exposures, calls: [worst], held: [resource] }: Risk,
  workspace: Workspace,
  layout: Layout,
): CascadeCommand | undefined {
  for (const { call, waits } of exposures) {
    const holder = waits.find(({ route, holds }) => route && holds.some(({ id }) => id === resource?.id));
    if (holder) return cascadeCommand(layout.place(call.at), pathNamesOf(workspace, call).get(holder.path));
  }
  return worst && cascadeCommand(layout.place(worst.at));
}

/** The dependencies that no risk names. They stay on the map, so that one does not vanish when it is fixed. */
export function unrankedRows(
  risks: Risk[],
  inventories: FileInventory[],
  around: Surroundings,
  layout: Layout,
): MapDependency[] {
  const inRisks = new Set(risks.flatMap<OutboundCall | StoreClient>(({ calls, client }) => client ?? calls));
  const named = new Set(risks.map(({ dependency }) => dependency));
  const isRanked = (name: string, uses: (OutboundCall | StoreClient)[]): boolean =>
    named.has(name) || uses.some((use) => inRisks.has(use));
  const plainRow = (
    name: string,
    uses: (OutboundCall | StoreClient)[],
    reasons: string[],
  ): MapDependency => ({
    id: name,
    name,
    listedName: name,
    summary: 'Seawall ranks no risk for it',
    reasons,
    sites: uses.map(({ at }) => layout.place(at)),
    commands: {},
    waiting: [],
    held: [],
    alsoLost: [],
  });

  const services = dependenciesByNeed(
    inventories.flatMap(({ calls }) => calls),
    (call) => call,
  )
    .filter(({ name, calls }) => !isRanked(name, calls))
    .map(({ name, calls }): MapDependency => {
      const shares = PROTECTIONS.map(
        (each) => `Calls with a ${each}: ${shareOf(calls.map((call) => coverageOf(call)[each]))}`,
      );
      const row = plainRow(name, calls, shares);
      const paths = calls.flatMap(({ paths }) => paths).filter(({ isUnawaited }) => !isUnawaited);
      const routes = new Set(paths.flatMap((path) => around.placeOf(path)?.route ?? []));
      return {
        ...row,
        commands: { cascade: row.sites[0] && cascadeCommand(row.sites[0]) },
        waiting: [...routes].map((route) => ({ route: layout.route(route), holds: [] })),
      };
    });
  const stores = storesByNeed(
    inventories.flatMap(({ stores }) => stores),
    (client) => client,
  )
    .filter(({ name, clients }) => !isRanked(name, clients))
    .map(({ name, clients }) => {
      const facts = clients.slice(0, 1).flatMap(factsAboutStore);
      return plainRow(
        name,
        clients,
        facts.map(({ label, text }) => `${label}: ${text}`),
      );
    });
  return [...services, ...stores];
}
