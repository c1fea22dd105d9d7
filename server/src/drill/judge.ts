import type { Drilled, DrillPlan } from '../../../runtime/drill';
import type { Fault } from '../../../runtime/relay';
import { RunFailed } from '../../../runtime/run';
import { ScenarioError } from '../../../simulation/parse-scenario';
import { sum } from '../../../simulation/results';
import type { OutboundCall } from '../analysis/inventory';
import { groupBy } from '../collections';
import type { CodeService } from '../measurements/matching/code-services';
import { CodeMap } from '../recording/code-map';
import type { Reviewer } from '../reviewer';
import { listedNameOf } from '../summary/coverage';
import { callsSeen, endOf, hasNoLimit, pileOf, secondOf, type StatedHold, statedHoldOf } from './holds';
import { modelOfCalls, modelOfStore } from './model';
import { notesOn, summaryOf } from './notes';
import { predict } from './prediction';
import type { Counts, DrilledRoute, DrillReport } from './report';
import { routesSeen, type SeenRoute } from './routes';
import { clientsSeen, type Target } from './target';
import { countsOf, harmsIn, whyUnproved, whyUnready } from './verdict';

/** How long the fault stays on after its time, for a call to give up: beyond the stated hold, and with none stated. */
const GRACE = { factor: 1.25, ms: 1000, unknownMs: 30_000 };
/** Events are read a moment after they happen. */
const LAG_MS = 150;

export interface DrillSettings {
  fault: Fault;
  seconds: DrillReport['seconds'];
  patienceMs?: number;
}

/** Reads a drill against the code: what it needs to know while it runs, and its report. */
export class Judge implements Pick<DrillPlan, 'patienceOf' | 'isDecided' | 'checkHealthy'> {
  private code: CodeMap | undefined;

  constructor(
    private readonly reviewer: Reviewer,
    private readonly services: CodeService[],
    private readonly target: Target,
    private readonly settings: DrillSettings,
  ) {}

  readonly checkHealthy: DrillPlan['checkHealthy'] = (drilled) => {
    // With the user's own traffic, the first call may still come.
    if (drilled.sent.length === 0) return;
    const problem = whyUnready(this.target.name, drilled, this.routesIn(drilled));
    if (problem) throw new RunFailed(problem);
  };

  readonly patienceOf: DrillPlan['patienceOf'] = (drilled) => {
    const routes = this.routesIn(drilled);
    const patience = new Map(
      routes.flatMap(({ streams, patienceMs }) => [...streams].map((stream) => [stream, patienceMs])),
    );
    return (stream) =>
      patience.get(stream) ?? this.settings.patienceMs ?? Math.max(...patience.values(), 2000);
  };

  readonly isDecided: DrillPlan['isDecided'] = (drilled) => {
    const { faultTo, seenUntil } = drilled;
    const sinceMs = seenUntil - faultTo - LAG_MS;
    if (sinceMs < 0) return false;
    const routes = this.routesIn(drilled);
    const isOpen = routes.some(({ during, patienceMs }) =>
      during.some(
        ({ at, answeredAt, leftAt }) =>
          (answeredAt ?? leftAt) === undefined && seenUntil - at < patienceMs + LAG_MS,
      ),
    );
    if (isOpen || drilled.sent.some(({ endedAt, at }) => endedAt === undefined && at >= drilled.faultFrom))
      return false;
    // What a timeout does, such as to crash the service, is seen only once a call has met it.
    const first = drilled.log.calls.find(({ isAimedAt, at }) => isAimedAt && at >= drilled.faultFrom);
    const hasEnded = !first || endOf(first, seenUntil) + 2 * LAG_MS < seenUntil;
    return (
      sinceMs >= this.graceMs(drilled) ||
      (hasEnded && routes.every((route) => pileOf(route, seenUntil).length === 0))
    );
  };

  /** Throws `RunFailed` where nothing was proved. */
  report(drilled: Drilled): DrillReport {
    const { name } = this.target;
    const { fault } = this.settings;
    const routes = this.routesIn(drilled);
    const stated = this.statedHoldIn(drilled);
    const reasons = harmsIn(name, fault, drilled, routes, stated);
    const hasCrashed = drilled.exit?.isClean === false && drilled.log.relayed.length > 0;
    const problem = hasCrashed ? undefined : whyUnproved(name, fault, drilled, routes);
    if (problem) throw new RunFailed(problem, { cause: drilled.output });

    const during = Math.min(
      this.settings.seconds.during,
      Math.ceil((drilled.faultTo - drilled.faultFrom) / 1000),
    );
    const seconds = {
      before: Math.round((drilled.faultFrom - drilled.healthyFrom) / 1000),
      during: Math.max(1, during),
    };
    const { predictions, notes } = this.predictionFor(drilled, routes, seconds);
    const report: DrillReport = {
      version: 1,
      dependency: name,
      fault: fault.kind,
      delayMs: fault.kind === 'slow' ? fault.delayMs : undefined,
      held: reasons.length === 0,
      summary: summaryOf(name, fault, reasons.length === 0),
      reasons,
      notes: [],
      addresses: [...new Set(drilled.log.relayed.map(({ address }) => address))].sort(),
      seconds,
      routes: Object.fromEntries(
        routes.map((route) => [route.name, asReported(route, drilled, seconds, predictions.get(route))]),
      ),
      calls: callsSeen(
        drilled,
        routes,
        {
          statedHold: stated,
          isRetried: this.reviewedCallsIn(drilled).some(({ attempts }) => attempts.count > 1),
        },
        seconds.before + seconds.during,
      ),
    };
    return { ...report, notes: hasCrashed ? [] : notesOn(report, routes, notes, this.neighboursIn(drilled)) };
  }

  private codeOf({ log }: Drilled): CodeMap {
    return (this.code ??= new CodeMap(this.reviewer.workspace, this.services, log));
  }

  private routesIn(drilled: Drilled): SeenRoute[] {
    return routesSeen(this.reviewer.workspace, this.codeOf(drilled), drilled, this.settings.patienceMs);
  }

  /** Those of the dependency's calls that were seen, or else all. */
  private reviewedCallsIn(drilled: Drilled): OutboundCall[] {
    const seen = this.codeOf(drilled).reviewedAimedCalls();
    const own = this.target.calls.filter((call) => seen.includes(call));
    return own.length > 0 ? own : seen.length > 0 ? seen : this.target.calls;
  }

  private neighboursIn({ log }: Drilled): string[] {
    const { name, calls, clients } = this.target;
    if (calls.length + clients.length === 0) return [];
    const struck = log.calls.filter(({ isAimedAt, method }) => isAimedAt && method);
    const names = struck.flatMap((call) => {
      const all = this.code?.reviewedAs(call).map(listedNameOf) ?? [];
      return all.includes(name) ? [] : all;
    });
    return [...new Set(names)].sort();
  }

  private statedHoldIn(drilled: Drilled): StatedHold {
    return statedHoldOf(this.reviewedCallsIn(drilled), clientsSeen(this.target, drilled.log));
  }

  private graceMs(drilled: Drilled): number {
    const { fault } = this.settings;
    const stated = this.statedHoldIn(drilled);
    if (fault.kind === 'slow') return Math.min(fault.delayMs, stated.ms ?? Infinity) + GRACE.ms;
    if (hasNoLimit(stated)) return 0;
    return stated.ms === undefined ? GRACE.unknownMs : GRACE.factor * stated.ms + GRACE.ms;
  }

  private predictionFor(
    drilled: Drilled,
    routes: SeenRoute[],
    seconds: DrillReport['seconds'],
  ): { predictions: Map<SeenRoute, Counts[]>; notes: string[] } {
    const [client] = clientsSeen(this.target, drilled.log);
    const model = client
      ? modelOfStore(this.reviewer, client, routes)
      : modelOfCalls(this.reviewer, this.reviewedCallsIn(drilled), routes);
    try {
      const predictions = model && predict(model, this.codeOf(drilled), routes, this.settings.fault, seconds);
      return { predictions: predictions ?? new Map(), notes: model?.notes ?? [] };
    } catch (error) {
      if (!(error instanceof ScenarioError)) throw error;
      return { predictions: new Map(), notes: [`The simulation could not run: ${error.message}`] };
    }
  }
}

function asReported(
  route: SeenRoute,
  drilled: Drilled,
  seconds: DrillReport['seconds'],
  predicted: Counts[] | undefined,
): DrilledRoute {
  const { before, during, needsDependency, isInner, patienceMs } = route;
  const length = seconds.before + seconds.during;
  const caught = new Set(during);
  const bySecond = groupBy([...before, ...during], (arrival) =>
    secondOf(caught.has(arrival) ? Math.max(arrival.at, drilled.faultFrom) : arrival.at, drilled, length),
  );
  const shareIn = (counts: Counts[]): number | null => {
    const arrived = sum(counts.map((each) => each.arrived));
    return arrived === 0 ? null : Number((sum(counts.map(({ ok }) => ok)) / arrived).toFixed(3));
  };
  return {
    before: countsOf(before, patienceMs),
    during: countsOf(during, patienceMs),
    needsDependency,
    isInner,
    patienceMs,
    series: Array.from({ length }, (_, second) => countsOf(bySecond.get(second) ?? [], patienceMs)),
    predicted: predicted && {
      before: shareIn(predicted.slice(0, seconds.before)),
      during: shareIn(predicted.slice(seconds.before)),
      series: predicted.map((counts) => shareIn([counts])),
    },
  };
}
