import { isOneOff } from '../analysis/entry-points/traffic';
import type { CallPath, OutboundCall } from '../analysis/inventory';
import { sameSpan } from '../analysis/same-span';
import { sendsAt } from '../analysis/wrappers/sends-at';
import { LIMITS } from '../limits';
import { routeAnswering } from './route-answering';
import type { FoundRoute, Process, Survey } from './survey';

export const UNKNOWN_ENTRY = 'a request';
const UNKNOWN_BYSTANDER = 'other traffic';

export interface GraphService {
  name: string;
  /** Absent for a dependency whose code is not here. */
  process?: Process;
  routes: Map<string, GraphRoute>;
}

export interface GraphRoute {
  service: GraphService;
  name: string;
  found?: FoundRoute;
  /** For a route whose code is not here, the call that tells what is known about it. */
  standsInFor?: OutboundCall;
  calls: { call: OutboundCall; path: CallPath; to: GraphRoute }[];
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
  ) {
    const { entry } = path;
    this.home = survey.processOf(entry?.at.file ?? call.at.file);
    const name = entry?.name ?? UNKNOWN_ENTRY;
    const otherCalls = survey.routesOf(this.home).find((route) => route.name === name)?.calls ?? [];
    this.caller = this.addRoute(this.home, { name, entry, calls: [{ call, path }, ...otherCalls] });
    if (!entry) this.premises.push('a request reaches this call (no entry point was found)');
    this.addConfiguredRoutes();
    this.addBystanders();
    this.addCallersOf(this.home, new Set([this.home.name]));
    this.addConfiguredRoutes();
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
    for (const { call, path } of this.callsToModel(found)) {
      const to = this.targetOf(call, process);
      if (!this.unfinished.has(to) || this.isStudied(call)) route.calls.push({ call, path, to });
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
        if (!process || !perSecond) continue;
        const found = this.survey.routesOf(process).find((route) => route.name === name);
        this.addRoute(process, found ?? { name, calls: [] });
      }
    }
  }

  /** Routes that share the process and never make the call. A queue's worker has slots of its own. */
  private addBystanders(): void {
    const { name } = this.call.dependency;
    const avoidsDependency = ({ calls }: Pick<FoundRoute, 'calls'>): boolean =>
      calls.every(({ call }) => call.dependency.name !== name);
    if (isBackground(this.caller) || isOneOff(this.caller.found?.entry)) return;
    if ([...this.caller.service.routes.values()].some(avoidsDependency)) return;
    const candidates = this.survey
      .routesOf(this.home)
      .filter((route) => avoidsDependency(route) && route.entry?.kind === 'route');
    const chosen = candidates
      .sort((a, b) => a.calls.length - b.calls.length)
      .slice(0, LIMITS.bystanders.value);
    for (const route of chosen) this.addRoute(this.home, route);
    // Where seawall.json lists the routes, there is no call to invent one.
    if (chosen.length > 0 || this.home.configured?.routes?.[this.caller.name]) return;
    this.addRoute(this.home, { name: UNKNOWN_BYSTANDER, calls: [] });
    this.premises.push('it serves other traffic');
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

export function isBackground({ found }: GraphRoute): boolean {
  return found?.entry?.kind === 'job' || found?.entry?.kind === 'schedule';
}
