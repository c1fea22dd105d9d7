import type { Latency } from '../../../simulation/scenario';
import type { FieldPath, SlotKind } from '../../../simulation/study/cascade';
import { routeKey } from '../../../simulation/topology';
import type { SettingsComment } from '../analysis/comments';
import type { CallPath, OutboundCall, Span } from '../analysis/inventory';
import type { Reviewer } from '../reviewer';
import { relativePath } from '../workspace/paths';
import { type Candidates, Ledger, type Store } from './ledger';
import { isBackground, type GraphRoute, type GraphService } from './route-graph';
import type { Survey } from './survey';

const ASSUMED_SLOTS: Record<SlotKind, number> = { requests: 20, database: 10, jobs: 5 };
const ASSUMED_WORK_MS = { alone: 50, besideCalls: 10 };
const ASSUMED_FAN_OUT = 5;
const ASSUMED_P99_MS: Record<OutboundCall['operation'], number> = {
  request: 500,
  upload: 5000,
  download: 5000,
  model: 20_000,
  stream: 20_000,
  'long-poll': 30_000,
};
const ASSUMED_P99_TO_P50 = 2.5;

const COMMENT_KEYS = {
  slots: { key: 'slots', unit: '' },
  perSecond: { key: 'rate', unit: '/s' },
  p50Ms: { key: 'p50', unit: 'ms' },
  p99Ms: { key: 'p99', unit: 'ms' },
};

type RouteField = 'perSecond' | 'workMs' | 'patienceMs' | 'fanOut';

export function keyOf(route: GraphRoute): string {
  return routeKey(route.service.name, route.name);
}

/** Looks for each number in comments, seawall.json and the code, and assumes it only after that. */
export class Numbers {
  readonly ledger = new Ledger();

  constructor(
    private readonly reviewer: Reviewer,
    private readonly survey: Survey,
  ) {}

  slotKind({ process, routes }: GraphService): SlotKind {
    const [first] = routes.values();
    const { slotsAre, slots } = process?.configured ?? {};
    if (slotsAre) return slotsAre;
    if (first && isBackground(first)) return 'jobs';
    const transaction = first?.calls[0]?.path.guards.find((guard) => guard.kind === 'transaction');
    // A pool that the call holds is the limit, unless a configured one is known to be lower.
    return transaction && (slots === undefined || (transaction.pool?.size ?? Infinity) < slots)
      ? 'database'
      : 'requests';
  }

  /** Absent where no limit is known and none need be assumed. */
  slots(service: GraphService, mustAssume: boolean): number | undefined {
    const { process } = service;
    if (!process) return undefined;
    const routes = [...service.routes.values()];
    const kind = this.slotKind(service);
    const guards = routes.flatMap(({ calls }) => calls.flatMap(({ path }) => path.guards));
    const pool = guards.flatMap((guard) => (guard.kind === 'transaction' && guard.pool) || [])[0];
    const { slots, slotsAre } = process.configured ?? {};
    const candidates: Candidates = {
      comment: this.comment('slots', routes.flatMap(placesOf)),
      configured: kind === 'database' && !slotsAre ? undefined : slots,
      code: kind === 'database' ? pool : kind === 'jobs' ? routes[0]?.found?.entry?.concurrency : undefined,
      assumed: ASSUMED_SLOTS[kind],
      store: this.store(service, [['slots']], kind === 'database' ? { slotsAre: kind } : {}),
    };
    if (candidates.code && !(Number.isSafeInteger(candidates.code.size) && candidates.code.size > 0))
      candidates.code = undefined;
    if (!mustAssume && !candidates.comment && !candidates.configured && !candidates.code) return undefined;
    return this.ledger.choose(service.name, 'workers', candidates);
  }

  instances(service: GraphService): number | undefined {
    const configured = service.process?.configured?.instances;
    const store = this.store(service, [['instances']]);
    return configured && this.ledger.choose(service.name, 'instances', { configured, assumed: 1, store });
  }

  work(route: GraphRoute): Latency {
    if (route.standsInFor && this.configured(route, 'workMs') === undefined)
      return this.latency(route, route.standsInFor);
    const assumed = route.calls.length > 0 ? ASSUMED_WORK_MS.besideCalls : ASSUMED_WORK_MS.alone;
    return this.forRoute(route, 'own work', 'workMs', { assumed });
  }

  fanOut(route: GraphRoute, to: GraphRoute, { guards }: CallPath): number | undefined {
    const fanOut = guards.findLast((guard) => guard.kind === 'fan-out');
    if (!fanOut || (fanOut.size !== undefined && fanOut.size <= 1)) return undefined;
    const code = fanOut.size === undefined ? undefined : { size: fanOut.size, at: fanOut.at };
    return this.forRoute(route, `calls at once to ${keyOf(to)}`, 'fanOut', {
      code,
      assumed: ASSUMED_FAN_OUT,
    });
  }

  patience(route: GraphRoute, assumed: number): number {
    const deadline = route.found?.entry?.deadline;
    const code = deadline && deadline.ms > 0 ? { size: deadline.ms, at: deadline.at } : undefined;
    return this.forRoute(route, 'callers wait', 'patienceMs', { code, assumed });
  }

  /** The whole rate that a comment or seawall.json gives a route. */
  givenRate(route: GraphRoute): number | undefined {
    return this.comment('perSecond', placesOf(route))?.value ?? this.configured(route, 'perSecond');
  }

  /** `chain` is the route and those below it that only it calls: one rate describes them all. */
  rate([route, ...below]: [GraphRoute, ...GraphRoute[]], assumed: number): number {
    const source = [route, ...below].find((each) => this.givenRate(each) !== undefined) ?? route;
    const configured = this.configured(source, 'perSecond');
    const sharing = below.filter(
      (each) => configured !== undefined && this.configured(each, 'perSecond') === configured,
    );
    const fields = [route, ...sharing].map(({ service, name }) => [
      'services',
      service.name,
      'routes',
      name,
      'perSecond',
    ]);
    const own = this.store(route.service, []);
    const comment = this.comment('perSecond', placesOf(source));
    return this.ledger.choose(keyOf(route), 'rate', {
      comment,
      configured,
      assumed,
      store: own && { ...own, fields },
    });
  }

  /** What a route is given beyond what its callers bring. It has no field of its own to be saved to. */
  directRate(route: GraphRoute, configured: number): number {
    return this.ledger.choose(keyOf(route), 'rate', { configured, assumed: configured });
  }

  private latency(route: GraphRoute, { dependency, operation, at }: OutboundCall): Latency {
    const choose = (what: string, field: 'p50Ms' | 'p99Ms', assumed: number): number =>
      this.ledger.choose(keyOf(route), what, {
        comment: this.comment(field, [at]),
        configured: dependency[field],
        assumed,
        store: { kind: 'configuration', fields: [['dependencies', dependency.name, field]], needs: [] },
      });
    const p99 = choose(
      'p99',
      'p99Ms',
      dependency.p50Ms ? dependency.p50Ms * ASSUMED_P99_TO_P50 : ASSUMED_P99_MS[operation],
    );
    return { p50: Math.min(p99, choose('p50', 'p50Ms', Math.ceil(p99 / ASSUMED_P99_TO_P50))), p99 };
  }

  private forRoute(
    route: GraphRoute,
    what: string,
    field: RouteField,
    rest: Pick<Candidates, 'code' | 'assumed'>,
  ): number {
    const store = this.store(route.service, [['routes', route.name, field]]);
    return this.ledger.choose(keyOf(route), what, {
      configured: this.configured(route, field),
      store,
      ...rest,
    });
  }

  private configured({ service, name }: GraphRoute, field: RouteField): number | undefined {
    return service.process?.configured?.routes?.[name]?.[field];
  }

  private comment(field: keyof typeof COMMENT_KEYS, places: Span[]): Candidates['comment'] {
    const covering = places.flatMap(({ file, start }): SettingsComment[] => {
      const comments = this.reviewer.review(file).inventory?.comments.settings ?? [];
      return comments.filter(({ covers }) => covers.start <= start && start < covers.end).reverse();
    });
    const found = covering.find((comment) => comment[field] !== undefined);
    return found && { value: found[field], at: found.at, ...COMMENT_KEYS[field] };
  }

  private store(
    { name, process }: GraphService,
    fields: FieldPath[],
    extra: Record<string, string> = {},
  ): Extract<Store, { kind: 'configuration' }> | undefined {
    if (!process) return undefined;
    const { folder } = this.survey.config;
    const written =
      process.configured?.folder ?? (process.folder === folder ? '.' : relativePath(folder, process.folder));
    const needs = Object.entries({ folder: written, ...extra }).map(([key, value]) => ({
      field: ['services', name, key],
      value,
    }));
    return { kind: 'configuration', fields: fields.map((field) => ['services', name, ...field]), needs };
  }
}

/** Where a comment about a route may stand: above the route, or above a call that it makes. */
function placesOf({ found, calls }: GraphRoute): Span[] {
  return [...(found?.entry ? [found.entry.at] : []), ...calls.map(({ call }) => call.at)];
}
