import { attemptsOf } from '../clients/client-attempts';
import { effectOf, methodOf } from '../clients/operation';
import { withInjectedClients } from '../clients/injected-clients';
import { FAILURES } from '../../catalog/errors';
import { usesOf } from '../graph/resolve';
import { mayRepeat, repeatsForEver, type Fate } from '../guards/retry-fate';
import { enter, invocationOf } from '../values/frames';
import { uniqueBy } from '../../collections';
import { guardsOf, partsOf } from '../guards/policies';
import { type Policy } from '../values/policy-values';
import { optionOf } from '../guards/settings';
import type { Guard, Retry, RetryGuard } from '../inventory';
import type { Project } from '../project';
import { loopAround } from '../../syntax/control-flow';
import { calleeName, callTaking, contains, receiverOf, spanOf, type CallNode } from '../../syntax/nodes';
import type { ProgramPoint } from '../values/value';
import {
  callsReachableFrom,
  chainOf,
  dependenciesAmong,
  guardsAbove,
  outboundAmong,
  type Outbound,
} from './reachable-calls';
import { codeUnder } from './made-policies';
import { errorFilterOf } from './outcomes';
import { repeatAt, repeatsAmong, type Repeat } from './repeats';
import { duplicatedWriteAmong } from './duplicated-writes';
import { deciderOf, fateAfter, type Decider } from './failure-paths';

export function retriesAmong(project: Project, nodes: readonly CallNode[], policies: Policy[]): Retry[] {
  return [
    ...policies.flatMap(madeRetry),
    ...policies.flatMap(composedRetry),
    ...handWrittenRetries(project, nodes),
  ];
}

function isRetry(guard: Guard): guard is RetryGuard {
  return guard.kind === 'retry';
}

function madeRetry(policy: Policy): Retry[] {
  const guard = guardsOf(policy).find(isRetry);
  if (!guard) return [];
  const decider = deciderOf(policy);
  const reached = outboundAmong(callsReachableFrom(pipedSourceOf(policy) ?? codeUnder(policy)));
  const calls = reached.filter((call) => isAfterFailure(mayRepeat, call, decider));
  if (calls.length === 0) return [];
  const { made, form } = policy;
  const isSet = (option: string): boolean => optionOf(made, 1, option).some(({ kind }) => kind !== 'nothing');
  const isEndless = guard.attempts === 'endless' || isSet('forever');
  const hasOtherCap = ['maxRetryTime', 'signal'].some(isSet);
  const breaker = calls.flatMap(guardsAbove).find(({ kind }) => kind === 'breaker');
  const givesUp = /AbortError|bail|EOPENBREAKER|BrokenCircuit|isOurError/.test(made.node.getText());
  return [
    {
      at: spanOf(made.node.expression),
      library: guard.library,
      attempts: isEndless ? (hasOtherCap ? undefined : endlessIfProven(calls, decider)) : guard.attempts,
      duplicates: duplicatedWriteAmong(calls, decider),
      dependencies: dependenciesAmong(calls),
      inner: innerRetryOf(calls, guard),
      retriedBreaker:
        form.errorFilter && errorFilterOf(policy) === 'all-errors' && !givesUp ? breaker?.at : undefined,
    },
  ];
}

/** What an RxJS operator is piped onto. */
function pipedSourceOf({ made: { node, frame } }: Policy): ProgramPoint[] | undefined {
  const pipe = callTaking(node)?.call;
  const source = pipe && calleeName(pipe) === 'pipe' ? receiverOf(pipe) : undefined;
  return source && [{ node: source, frame }];
}

/** A composition whose retry stands outside its breaker, or outside another retry. */
function composedRetry(policy: Policy): Retry[] {
  if (policy.form.provides !== 'arguments') return [];
  const parts = partsOf(policy).filter((part) => part !== undefined);
  const index = parts.findIndex((part) => guardsOf(part).some(isRetry));
  const outer = parts[index];
  const reachable = parts.slice(index + 1).flatMap(guardsOf);
  const breaker =
    outer && errorFilterOf(outer) === 'all-errors'
      ? reachable.find(({ kind }) => kind === 'breaker')
      : undefined;
  const inner = reachable.find(isRetry);
  if (!outer || !(breaker ?? inner)) return [];
  return [
    {
      at: spanOf(policy.made.node.expression),
      library: policy.entry.id,
      dependencies: dependenciesAmong(outboundAmong(callsReachableFrom(codeUnder(outer)))),
      inner: inner && { name: inner.library, at: inner.at },
      retriedBreaker: breaker?.at,
    },
  ];
}

function isAfterFailure(holds: (fate: Fate) => boolean, call: Outbound, decider: Decider): boolean {
  return FAILURES.some((end) => holds(fateAfter(end, call, decider)));
}

function endlessIfProven(calls: Outbound[], decider: Decider): 'endless' | undefined {
  return calls.some((call) => isAfterFailure(repeatsForEver, call, decider)) ? 'endless' : undefined;
}

function handWrittenRetries(project: Project, nodes: readonly CallNode[]): Retry[] {
  const found = repeatsAmong(project, nodes).flatMap((repeat) => {
    const { call, style, attempts, decider } = repeat;
    const calls = callsRepeatedBy(repeat);
    if (calls.length === 0) return [];
    const retry: Retry = {
      at: spanOf(call.node.expression),
      library: style,
      attempts: attempts === 'endless' && decider ? endlessIfProven(calls, decider) : attempts,
      dependencies: dependenciesAmong(calls),
      inner: style === 'interceptor' ? undefined : innerRetryOf(calls),
      duplicates: calls.some(mayWrite) ? duplicatedBy(repeat) : undefined,
    };
    return [{ retry, construct: style === 'loop' ? loopAround(call.node) : call.node }];
  });
  // A loop is reported once: at the call that it may duplicate, or else at its first.
  const ranked = found.toSorted(
    (first, second) => Number(!first.retry.duplicates) - Number(!second.retry.duplicates),
  );
  return uniqueBy(ranked, ({ construct }) => construct).map(({ retry }) => retry);
}

/** The calls whose failure can lead to another attempt. */
function callsRepeatedBy({ call, style, repeats, decider }: Repeat): Outbound[] {
  return outboundAmong(callsReachableFrom([repeats])).filter(
    (each) =>
      (style !== 'recursion' || chainOf(each).at(-1)?.call.node !== call.node) &&
      (!decider || isAfterFailure(mayRepeat, each, decider)),
  );
}

function mayWrite({ found }: Outbound): boolean {
  return effectOf(found, methodOf(found)) !== 'read';
}

/** Each caller is judged apart, as one may bring the method and another the path, or switch the retry off. */
function duplicatedBy(repeat: Repeat): Retry['duplicates'] {
  const { node, frame } = repeat.call;
  const { owner, closure, self } = frame;
  const callers = usesOf(frame).flatMap((use) =>
    use.kind === 'called' && !contains(owner, use.call.node) ? use.call : [],
  );
  const runs = callers.flatMap((caller) => (closure && enter({ node: owner, closure, self }, caller)) ?? []);
  for (const run of runs.length > 0 ? runs : [frame]) {
    const each = repeatAt(invocationOf({ node, frame: run }));
    const write =
      each?.decider && each.attempts !== 1 && duplicatedWriteAmong(callsRepeatedBy(each), each.decider);
    if (write) return write;
  }
  return undefined;
}

function innerRetryOf(calls: Outbound[], outer?: RetryGuard): Retry['inner'] {
  for (const outbound of calls) {
    const guard = guardsAbove(outbound)
      .filter(isRetry)
      .find(({ at, attempts }) => at !== outer?.at && attempts !== 1);
    if (guard) {
      const name = guard.library === 'loop' ? 'An inner loop' : guard.library;
      return { name, at: guard.at, attempts: guard.attempts === 'endless' ? undefined : guard.attempts };
    }
    // A client that is made out of sight may have had its retries switched off.
    const [found, rival] = withInjectedClients(outbound.found);
    const own =
      found && !rival && !found.client.declaredAt
        ? attemptsOf(found, effectOf(found, methodOf(found)))
        : undefined;
    if (own && own.count > 1) {
      return {
        name: outbound.found.entry.label,
        attempts: own.count,
        at: own.setAt ?? spanOf(outbound.call.node.expression),
      };
    }
  }
  return undefined;
}
