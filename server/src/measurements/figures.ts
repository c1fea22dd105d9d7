import type { EntryPoint } from '../analysis/inventory';
import { getOrCreate } from '../collections';
import { LIMITS } from '../limits';
import type { CallFigures, ServiceFigures } from '../workspace/config/measurements-file';
import type { Workspace } from '../workspace/workspace';
import type { CodeService } from './matching/code-services';
import { matchCalls, type Match, type SeenCalls } from './matching/match-calls';
import { entryServing } from './matching/match-routes';
import { matchServices } from './matching/match-services';
import type { MeasuredBy } from './measured';
import { OTHER_HOSTS, type Label } from './summing/observations';
import { Tally } from './summing/tally';
import type { Sampling, Traffic } from './summing/traffic';

/** What was found out about one of the project's services. */
export interface ServiceResult {
  service: CodeService;
  /** What the observations call it. */
  names: string[];
  figures: ServiceFigures;
  /** The hosts that each dependency turned out to have. */
  hosts: Map<string, Set<string>>;
  samplings: Sampling[];
  unmatchedRequests: number;
}

export interface Figures {
  results: ServiceResult[];
  otherServices: string[];
  seconds: number | undefined;
}

/** Matches the traffic to the code, and sums it up under the code's names. */
export function figuresOf(
  workspace: Workspace,
  services: CodeService[],
  traffic: Traffic,
  by: MeasuredBy,
  chosen: readonly string[] = [],
): Figures {
  const counts = new Map<Label, number>();
  const requestsOf = new Map<Label, Set<Label | undefined>>();
  traffic.visit((_, label, request) => {
    counts.set(label, (counts.get(label) ?? 0) + 1);
    if (label.kind === 'call') getOrCreate(requestsOf, label, () => new Set()).add(request);
  });
  const matched = matchServices(workspace, counts, services, chosen);
  const seconds = traffic.seconds();
  const results = [...new Set(matched.values())].map((service) => {
    const names = [...matched.keys()].filter((name) => matched.get(name) === service).sort();
    const labels = [...counts.keys()].filter((label) => names.includes(label.service));
    const entries = new Map<Label | undefined, EntryPoint | undefined>(
      labels
        .filter(({ kind }) => kind !== 'call')
        .map((label) => [label, entryServing(label, service.routes)]),
    );
    const seen = labels.flatMap((label) =>
      [...(requestsOf.get(label) ?? [])].map((request) => ({ label, request, entry: entries.get(request) })),
    );
    const sums = new Sums(counts, matchCalls(workspace, service, seen));
    const talliesOf = new Map<Label, Map<Label | undefined, Tally[]>>();
    for (const each of seen)
      getOrCreate(talliesOf, each.label, () => new Map()).set(each.request, sums.talliesFor(each));

    const samplings = new Map<number, Sampling>();
    let unmatchedRequests = 0;
    traffic.visit((row, label, request) => {
      if (!names.includes(label.service)) return;
      const sampling = traffic.samplingOf(row, label, request);
      samplings.set(sampling.rate, sampling);
      const entry = entries.get(label);
      if (entry) tallyIn(sums.routes, entry.name).add(sampling.rate, traffic.ownWorkOf(row));
      else if (label.kind !== 'call') unmatchedRequests++;
      const ms = label.hasFailed ? undefined : traffic.durationOf(row);
      talliesOf
        .get(label)
        ?.get(request)
        ?.forEach((tally) => tally.add(sampling.rate, ms));
    });
    const figures = sums.figures(seconds, by);
    return {
      service,
      names,
      figures,
      hosts: sums.hosts,
      samplings: [...samplings.values()],
      unmatchedRequests,
    };
  });
  const everyService = new Set([...counts.keys()].map(({ service }) => service));
  return { results, otherServices: [...everyService].filter((name) => !matched.has(name)).sort(), seconds };
}

interface Unmatched {
  tally: Tally;
  routes: Set<string>;
  candidates: Set<string>;
}

class Sums {
  readonly routes = new Map<string, Tally>();
  readonly hosts = new Map<string, Set<string>>();
  private readonly dependencies = new Map<string, Tally>();
  private readonly endpoints = new Map<string, Map<string, Tally>>();
  private readonly unmatched = new Map<string, Unmatched>();
  private readonly listedHosts: Set<string | undefined>;

  constructor(
    counts: ReadonlyMap<Label, number>,
    private readonly matches: ReadonlyMap<SeenCalls, Match>,
  ) {
    const calls = new Map<string | undefined, number>();
    for (const label of new Set(
      [...matches].flatMap(([{ label }, { dependency }]) => (dependency ? [] : label)),
    ))
      calls.set(label.host, (calls.get(label.host) ?? 0) + (counts.get(label) ?? 0));
    const busiest = [...calls].sort(
      ([one = '', first], [other = '', second]) => second - first || (one < other ? -1 : 1),
    );
    this.listedHosts = new Set(busiest.slice(0, LIMITS.unmatchedHosts.value).map(([host]) => host));
  }

  /** Those that each of these calls adds to. */
  talliesFor(seen: SeenCalls): Tally[] {
    const { dependency, endpoint, candidates = [] } = this.matches.get(seen) ?? {};
    const { host = '' } = seen.label;
    if (dependency === undefined) {
      const unmatched = getOrCreate(this.unmatched, this.listedHosts.has(host) ? host : OTHER_HOSTS, () => ({
        tally: new Tally(),
        routes: new Set<string>(),
        candidates: new Set<string>(),
      }));
      if (seen.entry) unmatched.routes.add(seen.entry.name);
      if (this.listedHosts.has(host)) candidates.forEach((name) => unmatched.candidates.add(name));
      return [unmatched.tally];
    }
    getOrCreate(this.hosts, dependency, () => new Set()).add(host);
    const whole = tallyIn(this.dependencies, dependency);
    if (endpoint === undefined) return [whole];
    return [
      whole,
      tallyIn(
        getOrCreate(this.endpoints, dependency, () => new Map()),
        endpoint,
      ),
    ];
  }

  figures(seconds: number | undefined, by: MeasuredBy): ServiceFigures {
    const ofCalls = (tally: Tally): CallFigures => ({
      calls: tally.count,
      successes: tally.timed,
      perSecond: tally.perSecond(seconds),
      ...tally.latency(),
      by,
    });
    return {
      routes: recordOf(this.routes, (tally) => ({
        requests: tally.count,
        perSecond: tally.perSecond(seconds),
        ownWork: tally.latency(),
        by,
      })),
      dependencies: recordOf(this.dependencies, ofCalls),
      endpoints: recordOf(this.endpoints, (tallies) => recordOf(tallies, ofCalls)),
      unmatchedHosts: recordOf(this.unmatched, ({ tally, routes, candidates }) => ({
        ...ofCalls(tally),
        routes: [...routes].sort(),
        candidates: candidates.size > 0 ? [...candidates].sort() : undefined,
      })),
    };
  }
}

function tallyIn(tallies: Map<string, Tally>, name: string): Tally {
  return getOrCreate(tallies, name, () => new Tally());
}

function recordOf<Item, Value>(
  map: Map<string, Item>,
  convert: (item: Item) => Value,
): Record<string, Value> {
  return Object.fromEntries(
    [...map]
      .sort(([first], [second]) => (first < second ? -1 : 1))
      .map(([key, item]) => [key, convert(item)]),
  );
}
