import type { Latency } from '../../../simulation/scenario';
import {
  ASSUMED_PER_SECOND,
  ASSUMED_SCHEDULE_PER_SECOND,
  assumedP50,
  assumedP99,
} from '../../../simulation/study/assumptions';
import type { FieldPath } from '../../../simulation/study/cascade';
import { routeKey } from '../../../simulation/topology';
import { isOneOff } from '../analysis/entry-points/traffic';
import type { CallPath, OutboundCall, Span } from '../analysis/inventory';
import { measuredCall, measuredRoute } from '../measurements/measured';
import { statedFor } from '../resources/stated';
import type { Reviewer } from '../reviewer';
import { relativePath } from '../workspace/paths';
import { type Candidates, Ledger, type Store } from './ledger';
import type { GraphRoute, GraphService } from './route-graph';
import { ASSUMED_SIZE, needs } from './shared-limit';
import type { Survey } from './survey';

/** A longer deadline is a platform's last resort, and users have left by then. */
export const LONGEST_PATIENCE_MS = 60_000;
const MOST_INSTANCES = 1000;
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

/** Looks for each number in comments, seawall.json, the code and the measurements, and assumes it only after that. */
export class Numbers {
  readonly ledger = new Ledger();

  constructor(
    private readonly reviewer: Reviewer,
    private readonly survey: Survey,
  ) {}

  /** Absent where no limit is known. None is ever assumed, though its size may be. */
  slots(service: GraphService): number | undefined {
    const { process, limit } = service;
    if (!process || !limit) return undefined;
    const { kind, resource } = limit;
    const { slots, slotsAre = 'requests' } = process.configured ?? {};
    const sharing = [...service.routes.values()].filter(({ found }) => found && needs(limit, found));
    const { size = 0, at, origin } = resource ?? {};
    // seawall.json has one number for a service, which must not take on another meaning.
    const isTaken = slots !== undefined && slotsAre !== kind;
    const candidates: Candidates = {
      comment: this.comment('slots', sharing.flatMap(placesOf)),
      configured: isTaken ? undefined : slots,
      code:
        Number.isSafeInteger(size) && size > 0 ? { size, at, isDefault: origin === 'default' } : undefined,
      assumed: resource ? ASSUMED_SIZE : 0,
      store: isTaken
        ? undefined
        : this.store(service, [['slots']], kind === 'requests' ? {} : { slotsAre: kind }),
    };
    return this.ledger.choose(service.name, 'workers', candidates) || undefined;
  }

  instances(service: GraphService): number | undefined {
    const configured = service.process?.configured?.instances;
    const { kind, instances } = service.limit?.resource ?? {};
    if (!configured && kind !== 'platform') return undefined;
    const code = instances && { size: Math.min(MOST_INSTANCES, instances.count), at: instances.at };
    const store = this.store(service, [['instances']]);
    return this.ledger.choose(service.name, 'instances', { configured, code, assumed: 1, store });
  }

  work(route: GraphRoute): Latency {
    if (route.standsInFor && this.configured(route, 'workMs') === undefined)
      return this.latency(route, route.standsInFor);
    const assumed = route.calls.length > 0 ? ASSUMED_WORK_MS.besideCalls : ASSUMED_WORK_MS.alone;
    const entry = route.found?.entry;
    const measured = entry && measuredRoute(this.reviewer.workspace, entry)?.ownWork?.p50Ms;
    return this.forRoute(route, 'own work', 'workMs', { measured, assumed });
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
    const { ms = Infinity, at, isDefault } = route.found?.deadline ?? {};
    const code = ms <= LONGEST_PATIENCE_MS ? { size: ms, at, isDefault } : undefined;
    return this.forRoute(route, 'callers wait', 'patienceMs', { code, assumed });
  }

  /** The whole rate that a comment or seawall.json gives a route. */
  givenRate(route: GraphRoute): number | undefined {
    return this.comment('perSecond', placesOf(route))?.value ?? this.configured(route, 'perSecond');
  }

  /** As `givenRate`, for a route that others call. Saving their rates may have to move it. */
  totalRate(route: GraphRoute): number | undefined {
    const given = this.givenRate(route);
    const store = this.store(route.service, [['routes', route.name, 'perSecond']]);
    const comment = this.comment('perSecond', placesOf(route));
    if (given) this.ledger.noteTotal(keyOf(route), { comment, assumed: given, store });
    return given;
  }

  /** `chain` is the route and those below it that only it calls: one rate describes them all. */
  rate([route, ...below]: [GraphRoute, ...GraphRoute[]]): number {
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
    const { entry, perSecond, rateOrigin } = route.found ?? {};
    const isRegular = entry?.kind === 'schedule' || isOneOff(entry);
    return this.ledger.choose(keyOf(route), 'rate', {
      comment,
      configured,
      code:
        perSecond && rateOrigin === 'read'
          ? { size: Number(perSecond.toPrecision(4)), at: entry?.at }
          : undefined,
      measured: [route, ...below].find(({ found }) => found?.rateOrigin === 'measured')?.found?.perSecond,
      assumed: isRegular ? Number(ASSUMED_SCHEDULE_PER_SECOND.toPrecision(4)) : ASSUMED_PER_SECOND,
      store: own && { ...own, fields },
    });
  }

  /** What a route is given beyond what its callers bring. It is saved as part of the route's total. */
  directRate(route: GraphRoute, configured: number): number {
    return this.ledger.choose(keyOf(route), 'rate', { configured, assumed: configured });
  }

  private latency(route: GraphRoute, call: OutboundCall): Latency {
    const { dependency, operation, at } = call;
    const measured = measuredCall(this.reviewer.workspace, call);
    const choose = (what: string, field: 'p50Ms' | 'p99Ms', assumed: number): number =>
      this.ledger.choose(keyOf(route), what, {
        comment: this.comment(field, [at]),
        configured: dependency[field],
        measured: measured?.[field] === undefined ? undefined : Math.max(1, measured[field]),
        assumed,
        store: { kind: 'configuration', fields: [['dependencies', dependency.name, field]], needs: [] },
      });
    const p99 = choose(
      'p99',
      'p99Ms',
      dependency.p50Ms ? assumedP99(dependency.p50Ms) : ASSUMED_P99_MS[operation],
    );
    return { p50: Math.min(p99, choose('p50', 'p50Ms', assumedP50(p99))), p99 };
  }

  private forRoute(
    route: GraphRoute,
    what: string,
    field: RouteField,
    rest: Pick<Candidates, 'code' | 'measured' | 'assumed'>,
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
    const found = statedFor(this.reviewer, field, places);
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
