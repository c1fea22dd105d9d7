import ts from 'typescript';
import { databasesOf } from '../../catalog/lookup';
import { asConfigured, dependenciesOf } from '../clients/dependency';
import { dependencyAt } from '../calls/dependency-at';
import { append, uniqueBy } from '../../collections';
import { ValueReader } from '../graph/value-reader';
import { accessesByMaker } from '../graph/references';
import { isOnlyRun } from '../graph/lifetime';
import { calleesOf, resolve, resolveCallees } from '../graph/resolve';
import { guardsOf } from '../guards/policies';
import { policyOf, type Policy } from '../values/policy-values';
import { optionOf } from '../guards/settings';
import type { Breaker, BreakerGuard, Bulkhead } from '../inventory';
import { calleeName, callOf, callTaking, spanOf } from '../../syntax/nodes';
import { argumentOf, evaluate } from '../values/evaluate';
import { ofKind, type Invocation, type ProgramPoint } from '../values/value';
import { callsReachableFrom, dependenciesAmong, outboundAmong, type Reached } from './reachable-calls';
import { codeRunBy, codeUnder, mentionsOfHolder, runsOf, type PolicyCall } from './made-policies';
import { errorFilterOf, outcomeOf } from './outcomes';
import { rebuiltIn } from './rebuilt';

export function breakersAmong(policies: Policy[]): Breaker[] {
  return policies.flatMap((policy) => {
    const guard = guardsOf(policy).find((each) => each.kind === 'breaker');
    return guard ? [describeBreaker(policy, guard)] : [];
  });
}

export function bulkheadsAmong(policies: Policy[]): Bulkhead[] {
  return policies
    .filter((policy) => {
      const kinds = guardsOf(policy).map(({ kind }) => kind);
      return kinds.includes('bulkhead') && !kinds.includes('breaker');
    })
    .map((policy) => describe(policy, callsReachableFrom(codeUnder(policy))));
}

function describe({ made, entry }: Policy, reached: Reached[]): Bulkhead {
  return {
    at: spanOf(made.node.expression),
    expression: spanOf(made.node),
    library: entry.id,
    rebuiltIn: rebuiltIn(made),
    dependencies: dependenciesAmong(outboundAmong(reached)),
  };
}

function describeBreaker(policy: Policy, { settings }: BreakerGuard): Breaker {
  const runs = runsOf(policy);
  const reached = callsReachableFrom(codeUnder(policy, runs), 'all');
  const outcomes = outboundAmong(reached).map(outcomeOf);
  const filter = errorFilterOf(policy);
  const common = describe(policy, reached);
  const shared = sharedBetween(runs);
  return {
    ...common,
    dependencies: shared.length > 1 ? shared : common.dependencies,
    isShared: shared.length > 1,
    settings: variesItsOpenTime(policy) ? { ...settings, jitter: undefined } : settings,
    countsClientErrors: filter === 'all-errors' && outcomes.includes('all-throw'),
    ignoresServerErrors:
      filter !== 'results-too' && outcomes.length > 0 && outcomes.every((each) => each === 'all-resolve'),
    observed: isObserved(policy),
    databaseCall: outcomes.length === 0 ? databaseCallUnder(policy, reached) : undefined,
  };
}

/** The dependencies of the instance that has the most. A factory makes an instance for each of its callers. */
function sharedBetween(runs: PolicyCall[]): Breaker['dependencies'] {
  const byInstance = new Map<Invocation, PolicyCall[]>();
  runs
    .filter(({ call }) => optionOf(call, 1, 'key').every(({ kind }) => kind === 'nothing'))
    .forEach((run) => append(byInstance, run.part.made, run));
  const lists = [...byInstance].map(([made, own]) => {
    const servesAllCallers = isOnlyRun(made.frame);
    const code = own.flatMap((run) => codeRunBy(run, servesAllCallers ? resolve : (values) => values));
    const named = outboundAmong(callsReachableFrom(code)).flatMap(({ call, found }) => {
      const first = dependencyAt(call, [found]);
      const reader = new ValueReader('one-caller');
      dependenciesOf([found], reader);
      // Several hosts in one expression are alternatives, such as live and sandbox, unless callers choose them.
      const callersChoose = reader.open.size > 0 && servesAllCallers && first.namedBy !== 'comment';
      const { config } = call.frame.project.workspace.configFor(call.node.getSourceFile().fileName);
      const all = callersChoose
        ? dependenciesOf([found], new ValueReader('all-callers')).map((each) => asConfigured(each, config))
        : [first];
      return all
        .filter(({ namedBy }) => namedBy !== 'code')
        .map(({ name }) => ({ name, at: spanOf(call.node.expression) }));
    });
    return uniqueBy(named, ({ name }) => name);
  });
  return lists.sort((first, second) => second.length - first.length)[0] ?? [];
}

/** Every `something.name` in the project where the something is this policy. */
function accessesOf({ made }: Policy, name: string): ts.PropertyAccessExpression[] {
  return (accessesByMaker(made.frame.project, name, policiesAccessedAt).get(made.node) ?? []).map(
    ({ node }) => node,
  );
}

function policiesAccessedAt({ node, frame }: ProgramPoint<ts.PropertyAccessExpression>): ts.Node[] {
  return ofKind(resolveCallees(evaluate(node.expression, frame)), 'external').flatMap(
    (value) => policyOf(value)?.made.node ?? [],
  );
}

const OUTCOME_EVENTS = /^(fire|success|failure|timeout|fallback|semaphoreLocked|cache\w+)$/;

function isObserved(policy: Policy): boolean | undefined {
  const { observers } = policy.entry;
  if (!observers) return true;
  const hearsState = (access: ts.Node): boolean => {
    const [event] = callOf(access)?.arguments ?? [];
    return !event || !ts.isStringLiteralLike(event) || !OUTCOME_EVENTS.test(event.text);
  };
  if (observers.some((name) => accessesOf(policy, name).some(hearsState))) return true;
  // It may be handed to a metrics library or to a function that adds the listeners.
  const isHandedOn = [policy.made.node, ...mentionsOfHolder(policy.made)].some((mention) => {
    const { parent } = mention;
    const taker = callTaking(ts.isArrayLiteralExpression(parent) ? parent : mention)?.call;
    return taker ? !/^(wrap|set)$/.test(calleeName(taker) ?? '') : ts.isArrayLiteralExpression(parent);
  });
  return isHandedOn ? undefined : false;
}

/** Where a breaker has no jitter of its own, people draw its open time afresh as it opens. */
function variesItsOpenTime(policy: Policy): boolean {
  const { breaker } = policy.entry;
  if (breaker?.jitter.mechanism !== 'drawn-open-time') return false;
  const { option } = breaker.jitter;
  const isDrawn = optionOf(policy.made, breaker.optionsArgument, option).some(
    ({ kind }) => kind === 'unknown' || kind === 'text',
  );
  const { project } = policy.made.frame;
  return (
    isDrawn ||
    project.sourcesUsing(option, new RegExp(String.raw`${option}\s*=[^=].*\s*.*(random|jitter)`, 'i'))
      .length > 0
  );
}

function databaseCallUnder({ made }: Policy, reached: Reached[]): Breaker['databaseCall'] {
  const candidates = [
    ...made.args.slice(0, 1).map((node) => ({ node, callees: argumentOf(made, 0) })),
    ...reached.map(({ call }) => ({ node: call.node.expression, callees: calleesOf(call) })),
  ];
  for (const { node, callees } of candidates) {
    const [database] = ofKind(callees, 'external').flatMap(({ module, path }) =>
      /[(!]/.test(path) ? databasesOf(module) : [],
    );
    if (database) return { library: database.id, at: spanOf(node) };
  }
  return undefined;
}
