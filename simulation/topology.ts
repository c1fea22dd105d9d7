import type { Call, Route, Scenario } from './scenario';

export interface RouteNode {
  /** `service.route`, as traffic and calls name it. */
  key: string;
  service: string;
  name: string;
  route: Route;
}

export function routeKey(service: string, route: string): string {
  return `${service}.${route}`;
}

export function routesOf(scenario: Scenario): RouteNode[] {
  return Object.entries(scenario.services).flatMap(([service, { routes }]) =>
    Object.entries(routes).map(([name, route]) => ({ key: routeKey(service, name), service, name, route })),
  );
}

/** Whether a fault's `on`, which names a service or a route, covers this route. */
export function covers(on: string, node: RouteNode): boolean {
  return on === node.service || on === node.key;
}

/** Who calls whom, in a scenario that has been checked. Names may hold dots, so keys are never split. */
export class Topology {
  /** Each route comes after all that it calls. */
  readonly calleesFirst: RouteNode[] = [];
  private readonly byKey: Map<string, RouteNode>;

  constructor(readonly scenario: Scenario) {
    this.byKey = new Map(routesOf(scenario).map((node) => [node.key, node]));
    const seen = new Set<RouteNode>();
    const visit = (node: RouteNode): void => {
      if (seen.has(node)) return;
      seen.add(node);
      for (const call of node.route.calls) visit(this.node(call.to));
      this.calleesFirst.push(node);
    };
    this.byKey.forEach(visit);
  }

  node(key: string): RouteNode {
    const node = this.byKey.get(key);
    if (!node) throw new Error(`The scenario has no route "${key}".`);
    return node;
  }

  /** The keys of the routes that are, or depend on, a service or route. */
  reaching(on: string): Set<string> {
    const keys = new Set<string>();
    for (const node of this.calleesFirst) {
      if (covers(on, node) || node.route.calls.some((call) => keys.has(call.to))) keys.add(node.key);
    }
    return keys;
  }

  /** By route: how long the most patient of the users wait whose requests reach it. */
  longestPatience(): Map<string, number> {
    const patience = new Map<string, number>();
    const raise = (key: string, ms: number): void =>
      void patience.set(key, Math.max(ms, patience.get(key) ?? 0));
    for (const { to, patienceMs = Infinity } of this.scenario.traffic) raise(to, patienceMs);
    for (const { key, route } of this.calleesFirst.toReversed()) {
      for (const { to } of route.calls) raise(to, patience.get(key) ?? 0);
    }
    return patience;
  }

  /** The keys of the routes that traffic arrives at. */
  entries(): string[] {
    return [...new Set(this.scenario.traffic.map(({ to }) => to))];
  }
}

export function mostAttempts(call: Call): number {
  return (call.retry?.attempts ?? 1) * (call.outerRetry?.attempts ?? 1);
}
