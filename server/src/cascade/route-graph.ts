import { isBackground, isOneOff } from '../analysis/entry-points/traffic';
import type { CallPath, EntryPoint, OutboundCall } from '../analysis/inventory';
import { sameSpan } from '../analysis/same-span';
import { sendsAt } from '../analysis/wrappers/sends-at';
import { LIMITS } from '../limits';
import { routeAnswering } from './route-answering';
import { limitOf, needs, type SharedLimit } from './shared-limit';
import type { FoundRoute, Process, Survey } from './survey';

export const UNKNOWN_ENTRY = 'a request';

export interface GraphService {
  name: string;
  /** Absent for a dependency whose code is not here. */
  process?: Process;
  /** As its first route has it. */
  limit?: SharedLimit;
  routes: Map<string, GraphRoute>;
}

export interface GraphRoute {
  service: GraphService;
  name: string;
  found?: FoundRoute;
  /** For a route whose code is not here, the call that tells what is known about it. */
  standsInFor?: OutboundCall;
  calls: (FoundRoute['calls'][number] & { to: GraphRoute })[];
}

/** The routes that take part in a call's outage: those above it, those below it, and their neighbours. */
export class RouteGraph {
  readonly services = new Map<string, GraphService>();
  readonly premises: string[] = [];
  readonly home: Process;
  /** The route on the chosen path. */
  readonly caller: GraphRoute;
  private readonly unfinished = new Set<GraphRoute>();

  constructor(
    private readonly survey: Survey,
    private readonly call: OutboundCall,
    path: CallPath,
    alsoRoutes: readonly EntryPoint[] = [],
  ) {
    const { entry } = path;
    this.home = survey.processOf(entry?.at.file ?? call.at.file);
    const name = entry?.name ?? UNKNOWN_ENTRY;
    const found = entry && survey.routeAt(entry);
    const { holds = [] } = found?.calls.find((each) => this.isStudied(each.call)) ?? {};
    const calls = [{ call, path, holds }, ...(found?.calls ?? [])];
    this.caller = this.addRoute(this.home, { ...found, name, entry, calls });
    if (!entry) this.premises.push('a request reaches this call (no entry point was found)');
    this.addBystanders();
    this.addMeasuredRoutes();
    this.addConfiguredRoutes();
    this.addCallersOf(this.home, new Set([this.home.name]));
    this.addConfiguredRoutes();
    for (const also of alsoRoutes) {
      const route = survey.routeAt(also);
      if (route) this.addRoute(survey.processOf(also.at.file), route);
    }
  }

  get routes(): GraphRoute[] {
    return [...this.services.values()].flatMap(({ routes }) => [...routes.values()]);
  }

  isStudied(call: OutboundCall): boolean {
    return sameSpan(call.at, this.call.at) && call.dependency.name === this.call.dependency.name;
  }

  private serviceNode(name: string, process?: Process): GraphService {
    const service = this.services.get(name) ?? { name, process, routes: new Map() };
    this.services.set(name, service);
    return service;
  }

  private addRoute(process: Process, found: FoundRoute): GraphRoute {
    const service = this.serviceNode(process.name, process);
    const known = service.routes.get(found.name);
    if (known) return known;
    const route: GraphRoute = { service, name: found.name, found, calls: [] };
    service.routes.set(found.name, route);
    this.unfinished.add(route);
    const calls = this.callsToModel(found);
    service.limit ??= limitOf(this.survey, process, { ...found, calls });
    for (const each of calls) {
      const to = this.targetOf(each.call, process);
      if (!this.unfinished.has(to) || this.isStudied(each.call)) route.calls.push({ ...each, to });
    }
    this.unfinished.delete(route);
    return route;
  }

  /** One call per dependency, since others may be branches; and none that only invented numbers would describe. */
  private callsToModel({ calls }: FoundRoute): FoundRoute['calls'] {
    const ranked = [...calls.filter(({ call }) => this.isStudied(call)), ...calls].filter(({ call }) => {
      const { name, service, p50Ms, p99Ms } = call.dependency;
      const isLeftToCallers = call.leftToCallers.dependency || call.leftToCallers.timeout;
      const isDescribed = name === this.call.dependency.name || (service ?? p50Ms ?? p99Ms) !== undefined;
      const wrapsStudied = sendsAt(call.wrapper, this.call.expression);
      return this.isStudied(call) || (isDescribed && !isLeftToCallers && !wrapsStudied);
    });
    const names = ranked.map(({ call }) => call.dependency.name);
    return ranked.filter(({ call }, index) => names.indexOf(call.dependency.name) === index);
  }

  private targetOf(call: OutboundCall, from: Process): GraphRoute {
    const { dependency, request } = call;
    const process = this.survey.configured.find(
      ({ name }) => name === dependency.service && name !== from.name,
    );
    const found = process && routeAnswering(call, this.survey.routesOf(process));
    if (process && found) return this.addRoute(process, found);

    const isTaken = [this.home, ...this.survey.configured].some(({ name }) => name === dependency.name);
    const service = this.serviceNode(
      process?.name ?? (isTaken ? `${dependency.name} (remote)` : dependency.name),
      process,
    );
    if (process) service.limit ??= limitOf(this.survey, process, { name: '', calls: [] });
    // One route stands for all of a remote dependency, as one latency describes it.
    const [existing] = process ? [] : service.routes.values();
    const name = existing?.name ?? (request.path ? `${request.method ?? ''} ${request.path}`.trim() : 'call');
    const route = service.routes.get(name) ?? { service, name, standsInFor: call, calls: [] };
    service.routes.set(name, route);
    return route;
  }

  /** A route with a configured rate loads its service whether or not its code was found. */
  private addConfiguredRoutes(): void {
    for (const { process } of this.services.values()) {
      for (const [name, { perSecond }] of Object.entries(process?.configured?.routes ?? {})) {
        if (!process || perSecond === undefined) continue;
        const found = this.survey.routesOf(process).find((route) => route.name === name);
        this.addRoute(process, found ?? { name, calls: [] });
      }
    }
  }

  /** The busiest of the routes that were seen to need the same slots, or the same dependency. */
  private addMeasuredRoutes(): void {
    const { limit } = this.caller.service;
    if (!limit || isOneOff(this.caller.found?.entry)) return;
    // As measured, so that saving another rate for one of them leaves it in its place.
    const rateOf = (route: FoundRoute): number => this.survey.measuredRateOf(route);
    const measured = this.survey
      .routesOf(this.home)
      .filter((route) => rateOf(route) > 0 && needs(limit, route))
      .sort((a, b) => rateOf(b) - rateOf(a));
    for (const route of measured.slice(0, LIMITS.measuredRoutes.value)) this.addRoute(this.home, route);
  }

  /** Routes that never make the call: some that need the same slots and, beside a pool, one that does not. */
  private addBystanders(): void {
    const { limit } = this.caller.service;
    const entry = this.caller.found?.entry;
    if (!limit || isOneOff(entry) || (isBackground(entry) && limit.kind !== 'database')) return;
    const { name } = this.call.dependency;
    const isPlain = ({ entry: own, calls }: FoundRoute): number =>
      Number(own?.method === 'GET') - 2 * calls.length;
    const candidates = this.survey
      .routesOf(this.home)
      .filter(
        (route) =>
          !isBackground(route.entry) && route.calls.every(({ call }) => call.dependency.name !== name),
      )
      .sort((a, b) => isPlain(b) - isPlain(a));
    const sharing = candidates.filter((route) => route.entry?.kind !== 'health-probe' && needs(limit, route));
    // Saving one's rate keeps it among them, and in its place.
    const chosen = sharing
      .toSorted((a, b) => Number(b.perSecond !== undefined) - Number(a.perSecond !== undefined))
      .slice(0, LIMITS.bystanders.value);
    const spared = limit.kind === 'database' && candidates.find((route) => !needs(limit, route));
    for (const route of [...sharing.filter((each) => chosen.includes(each)), ...(spared ? [spared] : [])])
      this.addRoute(this.home, route);
  }

  private addCallersOf(callee: Process, seen: Set<string>): void {
    for (const process of this.survey.configured.filter(({ name }) => name !== callee.name)) {
      const callers = this.survey.routesOf(process).filter(({ calls }) =>
        calls.some(({ call }) => {
          const target =
            call.dependency.service === callee.name && routeAnswering(call, this.survey.routesOf(callee));
          return target && this.services.get(callee.name)?.routes.has(target.name);
        }),
      );
      for (const route of callers) this.addRoute(process, route);
      if (callers.length > 0 && !seen.has(process.name)) this.addCallersOf(process, seen.add(process.name));
    }
  }
}
