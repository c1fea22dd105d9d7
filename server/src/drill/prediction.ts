import type { SeenCall } from '../../../runtime/run-log';
import type { Fault } from '../../../runtime/relay';
import { sum } from '../../../simulation/results';
import type { Call, Latency, Route, Scenario } from '../../../simulation/scenario';
import { simulate } from '../../../simulation/simulate';
import { routeKey, routesOf } from '../../../simulation/topology';
import type { CodeMap } from '../recording/code-map';
import type { Model } from './model';
import { isWaitedFor } from './needs';
import { percentile } from './percentile';
import type { Counts, DrillReport } from './report';
import type { Arrival, SeenRoute } from './routes';

const SEEDS = [1, 2, 3, 4, 5];
const LEAST_MS = 0.1;
/** A route that calls for fewer of its requests, as behind a cache, is simulated as two. */
const NEARLY_ALWAYS = 0.95;
const WITHOUT_CALL = ' without the call';

/**
 * What the simulation expects of each route that it knows, second by second. The protections and limits are the
 * code's, and the rates and latencies are the healthy phase's. The fault only tells which calls are waited for.
 */
export function predict(
  model: Model,
  code: CodeMap,
  routes: SeenRoute[],
  fault: Fault,
  seconds: DrillReport['seconds'],
): Map<SeenRoute, Counts[]> {
  const scenario = structuredClone(model.scenario);
  const nodes = new Map(routesOf(scenario).map((node) => [node.key, node]));
  const keyOf = ({ service = '', entry }: SeenRoute): string => routeKey(service, entry?.name ?? '');
  const isToDependency = ({ to }: Call): boolean => nodes.get(to)?.service === model.dependency;
  const isKnown = (route: SeenRoute, above: SeenRoute[] = []): boolean => {
    const calls = nodes.get(keyOf(route))?.route.calls;
    if (!calls || route.before.length === 0 || above.includes(route)) return false;
    const needed = [...route.callees].filter(({ needsDependency }) => needsDependency);
    return (
      (!route.waitsForDependency || (route.callsDependency && calls.some(isToDependency))) &&
      needed.every(
        (callee) => calls.some(({ to }) => to === keyOf(callee)) && isKnown(callee, [...above, route]),
      )
    );
  };
  const known = routes.filter((route) => isKnown(route));

  scenario.durationMs = 1000 * (seconds.before + seconds.during);
  scenario.traffic = [];
  // What runs here counts, and not what seawall.json says of production. Each worker of a cluster has its own pools.
  for (const [name, service] of Object.entries(scenario.services)) {
    const served = routes.flatMap((seen) => (seen.service === name ? seen.before : []));
    service.instances = new Set(served.flatMap(({ pid }) => pid ?? [])).size || 1;
  }
  for (const seen of known) {
    const { route, service, name } = nodes.get(keyOf(seen)) as ReturnType<typeof routesOf>[number];
    const callees = new Set([...seen.callees].filter((callee) => known.includes(callee)).map(keyOf));
    const isModelled = (call: SeenCall): boolean =>
      call.isAimedAt ? seen.callsDependency : callees.size > 0 && code.ownPortOf(call) !== undefined;
    const calling = seen.before.filter(
      ({ calls }) => seen.callsDependency && calls.some(({ isAimedAt }) => isAimedAt),
    );
    const callsEach = Math.round(
      calling.flatMap(({ calls }) => calls.filter(({ isAimedAt }) => isAimedAt)).length / calling.length,
    );
    const asWritten = route.calls;
    const workOf = (arrivals: Arrival[]): Latency =>
      latencyOf(arrivals.flatMap((arrival) => ownWorkOf(arrival, isModelled)));
    route.workMs = workOf(seen.before);
    route.calls = asWritten.flatMap((call) => {
      if (!isToDependency(call)) return callees.has(call.to) ? call : [];
      if (calling.length === 0) return [];
      return call.fanOut
        ? { ...call, fanOut: callsEach }
        : Array.from({ length: Math.min(callsEach, 10) }, () => call);
    });
    if (seen.isInner) continue;

    const perSecond =
      seen.streams.size > 0
        ? sum([...seen.streams].map((each) => each.perSecond))
        : seen.before.length / seconds.before;
    const send = (to: string, share: number): void =>
      void scenario.traffic.push({
        to,
        perSecond: perSecond * share,
        patienceMs: seen.patienceMs,
        isRegular: seen.streams.size > 0 && share === 1,
      });
    const share = calling.length / seen.before.length;
    if (share === 0 || share >= NEARLY_ALWAYS) {
      send(keyOf(seen), 1);
      continue;
    }
    const other: Route = {
      ...route,
      workMs: workOf(seen.before.filter((arrival) => !calling.includes(arrival))),
      calls: route.calls.filter((call) => !isToDependency(call)),
    };
    Object.assign(scenario.services[service]?.routes ?? {}, { [name + WITHOUT_CALL]: other });
    send(keyOf(seen), share);
    send(keyOf(seen) + WITHOUT_CALL, 1 - share);
  }
  if (scenario.traffic.length === 0) return new Map();
  addFault(scenario, model.dependency, routes, fault, 1000 * seconds.before);

  const runs = SEEDS.map((seed) => simulate({ ...scenario, seed }));
  return new Map(
    known.map((seen) => {
      const all = runs.flatMap((run) =>
        [keyOf(seen), keyOf(seen) + WITHOUT_CALL].flatMap((key) => run.routes.get(key) ?? []),
      );
      const counts = Array.from({ length: seconds.before + seconds.during }, (_, second) => {
        const total = (field: 'arrived' | 'ok' | 'degraded' | 'declined' | 'late'): number =>
          sum(all.map((series) => series[field][second] ?? 0));
        return {
          arrived: total('arrived'),
          ok: total('ok') + total('degraded') + total('declined') - total('late'),
        };
      });
      return [seen, counts];
    }),
  );
}

/** The relay stands for the whole of the dependency, whatever code lies behind it. */
function addFault(
  scenario: Scenario,
  dependency: string,
  routes: SeenRoute[],
  fault: Fault,
  fromMs: number,
): void {
  const durations = routes.flatMap(({ before }) =>
    before.flatMap(({ calls }) =>
      calls.flatMap(({ isAimedAt, at, endedAt, outcome }) =>
        isAimedAt && endedAt && outcome !== 'no-answer' ? endedAt - at : [],
      ),
    ),
  );
  const names = Object.keys(scenario.services[dependency]?.routes ?? {});
  const route: Route = { workMs: latencyOf(durations), calls: [] };
  scenario.services[dependency] = { routes: Object.fromEntries(names.map((name) => [name, route])) };
  const effect =
    fault.kind === 'slow'
      ? {
          workMs: latencyOf(
            durations.map((ms) => ms + fault.delayMs),
            fault.delayMs,
          ),
        }
      : { [fault.kind]: true };
  scenario.faults = [{ on: dependency, fromMs, share: 1, ...effect }];
}

/** The time in which it waited for none of the calls that are simulated apart. */
function ownWorkOf({ at, answeredAt, calls }: Arrival, isModelled: (call: SeenCall) => boolean): number[] {
  if (answeredAt === undefined) return [];
  let covered = at;
  let waited = 0;
  for (const call of calls.filter((each) => isModelled(each) && isWaitedFor(each))) {
    const until = Math.min(answeredAt, call.endedAt ?? answeredAt);
    waited += Math.max(0, until - Math.max(covered, call.at));
    covered = Math.max(covered, until);
  }
  return [answeredAt - at - waited];
}

/** A few seconds hold too few requests for a true p99, and the slowest is most often one that warmed something up. */
function latencyOf(durations: number[], otherwiseMs = LEAST_MS): Latency {
  const [p50 = 0, p90 = 0] = [0.5, 0.9].map((share) =>
    Math.max(LEAST_MS, percentile(durations, share) ?? otherwiseMs),
  );
  // Of a log-normal distribution, the p99 lies 1.8 times as many deviations above the median as the p90.
  return { p50, p99: Math.max(p50, Math.min(p50 * (p90 / p50) ** 1.8, percentile(durations, 1) ?? p50)) };
}
