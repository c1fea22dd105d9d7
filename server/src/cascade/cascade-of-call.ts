import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import type { Scenario } from '../../../simulation/scenario';
import {
  callsAt,
  type Cascade,
  type FieldPath,
  type Figure,
  type Source,
} from '../../../simulation/study/cascade';
import { figureId, figuresIn } from '../../../simulation/study/figures';
import { defaultSlowMs, durationFor } from '../../../simulation/study/outage';
import { strainOf } from '../../../simulation/study/tipping-point';
import { carriesTraffic, holdsTraffic, isOneOff } from '../analysis/entry-points/traffic';
import type { CallPath, EntryPoint, OutboundCall, Span } from '../analysis/inventory';
import { pathNamesOf } from '../resources/path-name';
import type { Reviewer } from '../reviewer';
import { calleeOf } from '../summary/coverage';
import { buildScenario } from './build-scenario';
import { modelOf } from './call-model';
import type { Ledger } from './ledger';
import { callerKindOf, namedLimitOf, notesOnLimits, whatIfOf } from './limit-facts';
import { keyOf, Numbers } from './numbers';
import { RouteGraph, type GraphRoute, UNKNOWN_ENTRY } from './route-graph';
import { sizingFor } from './sizing-inputs';
import { type AtStake, suggestionFor } from './suggested';
import { Survey } from './survey';

export interface CascadeOptions {
  /** The name of the entry point to start from. The default is the first that serves traffic. */
  entry?: string;
  /** Routes to model beside those that the call bears on, as a drill's traffic needs. */
  alsoRoutes?: EntryPoint[];
  /** How the cascade names a file: a URI for the editor, a relative path for a report. */
  nameFile: (file: string) => string;
}

type Locate = (at: Pick<Span, 'file' | 'start'>) => Source;

/** The outage that a call could cause, and the ledger that says where its numbers are saved. */
export function cascadeOfCall(
  reviewer: Reviewer,
  call: OutboundCall,
  { entry, alsoRoutes, nameFile }: CascadeOptions,
): { cascade: Cascade; ledger: Ledger; path: CallPath } {
  const { workspace } = reviewer;
  const locate: Locate = ({ file, start }) => ({ file: nameFile(file), ...workspace.position(file, start) });
  const survey = new Survey(reviewer, call.at.file);
  const paths = pathsOf(pathNamesOf(workspace, call));
  const names = [...paths.keys()];
  const chosen = Math.max(0, names.indexOf(entry ?? ''));
  const path = [...paths.values()][chosen] ?? { steps: [], guards: [] };

  const graph = new RouteGraph(survey, call, path, alsoRoutes);
  const numbers = new Numbers(reviewer, survey);
  const target = graph.caller.calls[0]?.to as GraphRoute;
  const dependency = target.service.name;
  const scenario = buildScenario(graph, numbers);
  const calls = [...graph.caller.service.routes.values()].flatMap((route) =>
    route.calls.flatMap((each, index) => (graph.isStudied(each.call) ? { route: keyOf(route), index } : [])),
  );

  const inConfiguration = (field: FieldPath | undefined): Source | undefined => {
    const { file } = survey.config;
    const tree = file === undefined ? undefined : parseTree(workspace.text(file) ?? '');
    const node = tree && field && findNodeAtLocation(tree, field);
    return file !== undefined && node ? locate({ file, start: node.offset }) : undefined;
  };
  const plain = [...whatIfOf(scenario, dependency, graph), ...figuresIn(scenario)].filter(
    ({ kind, route }) => kind !== 'rate' || route !== keyOf(graph.caller) || !isOneOff(path.entry),
  );
  const figures = plain.map((figure): Figure => {
    const { origin = 'assumed', at, store } = numbers.ledger.get(figure.id) ?? {};
    const fields = origin === 'configured' && store?.kind === 'configuration' ? store.fields : [];
    const source = at ? locate(at) : fields.map(inConfiguration).find(Boolean);
    return {
      ...figure,
      origin,
      source,
      canBeSaved:
        store !== undefined || (figure.kind === 'rate' && numbers.ledger.totals.has(figure.route ?? '')),
      editedAs: numbers.ledger.twinOf(figure.id),
    };
  });

  const model = modelOf(call, path, graph.caller);
  const slots = slotsAtStake(scenario, dependency, graph);
  const { notes, ...suggestion } = suggestionFor(reviewer, call, callsAt(scenario, calls)[0], slots);
  scenario.durationMs = durationFor(defaultSlowMs({ scenario, dependency, ...suggestion }));
  const cascade: Cascade = {
    scenario,
    dependency,
    calls,
    isRead: call.effect === 'read',
    ...suggestion,
    sizing: { ...sizingFor(reviewer, call, numbers.ledger, graph.home.name), notes },
    figures: [...figures, ...protectionFigures(graph, locate)],
    premises: [...graph.premises, ...model.premises],
    notes: [...notes, ...model.notes, ...notesOnLimits(graph.caller)],
    caller: {
      kind: callerKindOf(path),
      otherRoutes: [...paths.values()].filter((each) => each !== path && each.entry && holdsTraffic(each))
        .length,
      isTimeoutUnread:
        call.timeout.state === 'unknown' ||
        (call.timeout.state === 'present' && call.timeout.ms === undefined),
    },
    steps: stepsOf(path, { name: calleeOf(call, workspace), at: call.at }).map(({ name, at }) => ({
      name,
      source: locate(at),
    })),
    paths: { names, chosen },
    services: Object.keys(scenario.services)
      .flatMap((name) => graph.services.get(name) ?? [])
      .map((service) => {
        const [first] = service.routes.values();
        const at = first?.found?.entry?.at ?? first?.standsInFor?.at ?? first?.calls[0]?.call.at;
        return {
          name: service.name,
          slotsAre: service.limit?.kind,
          limit: namedLimitOf(service, survey),
          source: at && locate(at),
        };
      }),
    routes: graph.routes.flatMap((route) => {
      const at = route.found?.entry?.at ?? route.standsInFor?.at;
      return at ? { key: keyOf(route), source: locate(at) } : [];
    }),
  };
  return { cascade, ledger: numbers.ledger, path };
}

/** By a name that tells them apart. Those that no traffic waits on come last. */
function pathsOf(names: Map<CallPath, string | undefined>): Map<string, CallPath> {
  const isQuiet = (path: CallPath): number => Number(!carriesTraffic(path)) + Number(!holdsTraffic(path));
  const named = new Map<string, CallPath>();
  for (const [path, name = UNKNOWN_ENTRY] of [...names].sort(([a], [b]) => isQuiet(a) - isQuiet(b))) {
    if (!named.has(name)) named.set(name, path);
  }
  return named;
}

function stepsOf({ entry, steps }: CallPath, call: CallPath['steps'][number]): CallPath['steps'] {
  return [...(entry ? [entry] : []), ...steps.filter(({ name }) => name !== entry?.name), call];
}

/** For one instance of the caller, since each has its own bulkhead. */
function slotsAtStake(scenario: Scenario, dependency: string, graph: RouteGraph): AtStake | undefined {
  const strain = strainOf(scenario, dependency);
  if (!strain) return undefined;
  const count = strain.slots / (scenario.services[graph.home.name]?.instances ?? 1);
  return { count, slotsAre: graph.services.get(strain.service)?.limit?.kind };
}

function protectionFigures({ routes }: RouteGraph, locate: Locate): Figure[] {
  return routes.flatMap((route) =>
    route.calls.flatMap(({ call, path, to }) =>
      modelOf(call, path, route).readings.map(({ what, value, unit, at, isAssumed }, index): Figure => ({
        id: figureId([keyOf(route), keyOf(to), index]),
        kind: 'protection',
        service: route.service.name,
        route: keyOf(route),
        label: `${route.name} → ${to.service.name}: ${what}`,
        value,
        unit,
        origin: isAssumed ? 'assumed' : at ? 'read' : 'default',
        source: locate(at ?? call.at),
        canBeSaved: false,
      })),
    ),
  );
}
