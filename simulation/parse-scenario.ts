import type { z } from 'zod';
import { type Scenario, scenarioSchema } from './scenario';
import { covers, mostAttempts, type RouteNode, routesOf } from './topology';

/** Arrivals plus the calls that they can lead to, every retry taken. */
const MAX_EVENTS = 5_000_000;
/** Simulated seconds times routes and services. */
const MAX_SAMPLES = 1_000_000;
const MAX_DEPTH = 50;
const MAX_CALL_SITES = 100_000;

type Path = readonly PropertyKey[];

export class ScenarioError extends Error {
  constructor(path: Path, problem: string) {
    super(`${fieldName(path)}: ${problem}`);
  }
}

/** Fills in the defaults, or throws a `ScenarioError` that names the first wrong field. */
export function parseScenario(input: unknown): Scenario {
  const parsed = scenarioSchema.safeParse(input);
  if (!parsed.success) throw errorFor(parsed.error.issues);
  const scenario = parsed.data;
  const routes = indexRoutes(scenario);
  if (routes.size === 0) throw new ScenarioError(['services'], 'expected at least one route');
  checkFaults(scenario, [...routes.values()]);
  checkSize(scenario, routes, requestsPerArrival(routes));
  return scenario;
}

function errorFor(issues: z.core.$ZodIssue[]): ScenarioError {
  // A misspelt key also leaves the right one missing, and is the better clue.
  const unknown = issues.find((issue) => issue.code === 'unrecognized_keys');
  if (unknown) return new ScenarioError([...unknown.path, ...unknown.keys.slice(0, 1)], 'unknown field');
  const { path = [], message = 'invalid' } = issues[0] ?? {};
  return new ScenarioError(path, message.replace(/^(Invalid input|Too small|Too big): /, ''));
}

function fieldName(path: Path): string {
  const parts = path.map((part) =>
    typeof part === 'string' && /^[\w-]+$/.test(part) ? `.${part}` : `[${JSON.stringify(part)}]`,
  );
  return parts.join('').replace(/^\./, '') || 'scenario';
}

function pathOf(node: RouteNode): Path {
  return ['services', node.service, 'routes', node.name];
}

function unknownTarget(path: Path, target: string, known: Iterable<string>): ScenarioError {
  const choices = [...known].slice(0, 8).map((name) => JSON.stringify(name));
  return new ScenarioError(
    path,
    `unknown target ${JSON.stringify(target)}; known: ${choices.join(', ') || 'none'}`,
  );
}

function indexRoutes(scenario: Scenario): Map<string, RouteNode> {
  const routes = new Map<string, RouteNode>();
  for (const node of routesOf(scenario)) {
    if (routes.has(node.key))
      throw new ScenarioError(pathOf(node), `${JSON.stringify(node.key)} names two routes`);
    routes.set(node.key, node);
    node.route.calls.forEach(({ breaker }, index) => {
      if (!breaker || breaker.windowMs !== undefined || breaker.minimumCalls <= breaker.window) return;
      const path = [...pathOf(node), 'calls', index, 'breaker', 'minimumCalls'];
      throw new ScenarioError(path, `${breaker.minimumCalls} calls never fit a window of ${breaker.window}`);
    });
  }
  return routes;
}

function checkFaults(scenario: Scenario, routes: RouteNode[]): void {
  scenario.faults.forEach(({ on, fromMs, toMs = Infinity }, index) => {
    if (!routes.some((node) => covers(on, node))) {
      throw unknownTarget(['faults', index, 'on'], on, new Set(routes.map(({ service }) => service)));
    }
    if (toMs < fromMs) throw new ScenarioError(['faults', index, 'toMs'], 'must not be before fromMs');
  });
}

/** Walks every call, so it also finds unknown targets, cycles and chains that are too deep. */
function requestsPerArrival(routes: Map<string, RouteNode>): Map<string, number> {
  const requests = new Map<string, number>();
  const depths = new Map<string, number>();
  const visit = (node: RouteNode, callers: string[]): void => {
    if (requests.has(node.key)) return;
    const chain = [...callers, node.key];
    let total = 1;
    let depth = 1;
    node.route.calls.forEach((call, index) => {
      const path = [...pathOf(node), 'calls', index, 'to'];
      const target = routes.get(call.to);
      if (!target) throw unknownTarget(path, call.to, routes.keys());
      if (chain.includes(call.to)) {
        const cycle = [...chain.slice(chain.indexOf(call.to)), call.to];
        throw new ScenarioError(
          path,
          `makes a cycle: ${cycle.map((key) => JSON.stringify(key)).join(' → ')}`,
        );
      }
      if (chain.length + (depths.get(call.to) ?? 1) > MAX_DEPTH) {
        throw new ScenarioError(path, `calls are nested deeper than the limit of ${MAX_DEPTH}`);
      }
      visit(target, chain);
      total += (call.fanOut ?? 1) * mostAttempts(call) * (requests.get(call.to) ?? 0);
      depth = Math.max(depth, 1 + (depths.get(call.to) ?? 0));
      if (total > MAX_EVENTS)
        throw new ScenarioError(path, `one request ${overLimit(total, MAX_EVENTS, 'events')}`);
    });
    requests.set(node.key, total);
    depths.set(node.key, depth);
  };
  for (const node of routes.values()) visit(node, []);
  return requests;
}

function checkSize(scenario: Scenario, routes: Map<string, RouteNode>, requests: Map<string, number>): void {
  const seconds = scenario.durationMs / 1000;
  let events = 0;
  scenario.traffic.forEach(({ to, perSecond }, index) => {
    const each = requests.get(to);
    if (each === undefined) throw unknownTarget(['traffic', index, 'to'], to, routes.keys());
    events += perSecond * seconds * each;
    if (events <= MAX_EVENTS) return;
    const problem = `over a durationMs of ${scenario.durationMs}, this ${overLimit(events, MAX_EVENTS, 'events')}`;
    throw new ScenarioError(['traffic', index, 'perSecond'], problem);
  });
  const samples = seconds * (routes.size + Object.keys(scenario.services).length);
  if (samples > MAX_SAMPLES)
    throw new ScenarioError(['durationMs'], overLimit(samples, MAX_SAMPLES, 'samples'));
  let callSites = 0;
  for (const { service, route } of routes.values()) {
    callSites += (1 + route.calls.length) * (scenario.services[service]?.instances ?? 1);
  }
  if (callSites > MAX_CALL_SITES) {
    throw new ScenarioError(
      ['services'],
      overLimit(callSites, MAX_CALL_SITES, 'routes and calls over all instances'),
    );
  }
}

function overLimit(amount: number, limit: number, unit: string): string {
  const [found, allowed] = [amount, limit].map((value) => Math.round(value).toLocaleString('en-US'));
  return `can make ${found} ${unit}; the limit is ${allowed}`;
}
