import ts from 'typescript';
import { groupBy, uniqueBy } from '../../collections';
import { holdsTraffic } from '../entry-points/traffic';
import { ValueReader } from '../graph/value-reader';
import { callChainsTo, type CallLink, type CallChain } from '../chains/call-chains';
import type { CallPath, OutboundCall, Timeout } from '../inventory';
import { unknownAt, withLimit } from '../cuts';
import { nameOf, spanOf } from '../../syntax/nodes';
import { effectiveTimeout } from '../timeouts/effective-timeout';
import { readsBodyLate } from '../timeouts/late-body';
import { leavesBodyUnread } from '../timeouts/unread-body';
import type { Invocation } from '../values/value';
import { attemptsOf } from '../clients/client-attempts';
import { clientCreationOf, isExposed } from '../clients/client-creation';
import { outsideVersionOf } from '../clients/client-versions';
import { requestPathOf } from '../clients/dependency';
import { dependencyAt } from './dependency-at';
import { isInTool } from './tools';
import { holdOf } from './hold';
import { withInjectedClients } from '../clients/injected-clients';
import { libraryCallsAt, type LibraryCall } from '../clients/library-call';
import { effectOf, methodOf } from '../clients/operation';
import { operationAt } from './operation-signs';
import { optionsArgumentOf } from '../clients/options-argument';
import { socketsOf } from '../clients/sockets';
import { breakerOn, bulkheadOn, enclosingDeadlineOn, guardOn } from './protections';
import { Recovery } from './recovery';
import { renderPartsOf } from './render-parts';
import { widthOf } from './width';

/** Describes a library call, in the run of it that `site` leads to. For a direct call both are the same. */
export function describeCall(site: Invocation, inner: Invocation): OutboundCall | undefined {
  const [found, ...others] = libraryCallsAt(inner);
  if (!found) return undefined;
  const chains = callChainsTo(inner);
  const timeout = timeoutOf([found, ...others], chains);
  if (found.form.onlyWhereUnbounded && timeout.state !== 'absent') return undefined;
  const method = methodOf(found);
  const effect = effectOf(found, method);
  const [injected = found, rival] = withInjectedClients(found);
  const attempts = attemptsOf(rival ? found : injected, effect);
  const creation = others.length > 0 || rival ? undefined : clientCreationOf(injected);
  const path = requestPathOf(found, new ValueReader('all-callers'));
  const width = chains.reduce((widest, chain) => Math.max(widest, widthOf(chain)), -Infinity);
  return {
    at: spanOf(site.node.expression),
    expression: spanOf(site.node),
    client: found.entry.id,
    form: found.entry.calls.indexOf(found.form),
    outsideVersion: outsideVersionOf(found),
    optionsArgument: optionsArgumentOf(found),
    clientCreation: creation && spanOf(creation),
    isClientExposed: creation && isExposed(creation, found.call.node),
    leftToCallers: { timeout: false, dependency: false },
    dependency: dependencyAt(site, [found, ...others]),
    request: { method, path },
    effect,
    ...operationAt(site, found, chains, path),
    renderParts: renderPartsOf(found, method),
    timeout,
    attempts,
    holdMs: holdOf(timeout, attempts),
    breaker: breakerOn(chains),
    bulkhead: bulkheadOn(chains, found),
    paths: pathsOf(chains, site),
    isInTool: isInTool(site) || undefined,
    pathsCutAt: chains.find(({ cutAt }) => cutAt)?.cutAt,
    enclosingDeadline: enclosingDeadlineOn(chains, timeout.state === 'present' ? timeout.setAt : undefined),
    transaction: guardOn(chains, 'transaction'),
    sockets: socketsOf(rival ? found : injected, creation),
    fanOut: guardOn(chains, 'fan-out'),
    width: Number.isFinite(width) ? width : undefined,
    readsBodyLate: readsBodyLate(found) || undefined,
    unreadBody: site === inner && leavesBodyUnread(found, method),
  };
}

/** What was not followed may hold the bound that seems to be missing. */
function timeoutOf(calls: [LibraryCall, ...LibraryCall[]], chains: CallChain[]): Timeout {
  const { result, limit } = withLimit(calls[0].call.frame.project, () => effectiveTimeout(calls, chains));
  if (limit && result.state !== 'present') return unknownAt(limit);
  const bare = chains.filter(({ guards }) => guards.every(({ kind }) => kind !== 'timeout'));
  const cutAt = bare.every((chain) => chain.cutAt) ? bare[0]?.cutAt : undefined;
  return cutAt && result.state === 'absent' ? unknownAt(cutAt) : result;
}

function pathsOf(chains: CallChain[], site: Invocation): CallPath[] {
  const entered = uniqueBy(
    chains.filter(({ entry }) => entry).sort((a, b) => awaitedFirst(a, b) || holdingFirst(a, b)),
    entryKeyOf,
  );
  const caught = entriesThatRecover(chains);
  // A call that start-up makes is exempt from some rules only if nothing else is seen to make it.
  const other = entered.some(holdsTraffic)
    ? undefined
    : chains.toSorted(awaitedFirst).find(({ entry }) => !entry);
  return [...(other ? [other] : []), ...entered].map(({ entry, guards, top, isUnawaited }) => ({
    entry,
    isUnawaited,
    isCaught: caught.has(entryKeyOf({ entry })) || undefined,
    guards: [...guards],
    steps: stepsOf(top, site),
  }));
}

function entryKeyOf({ entry }: Pick<CallChain, 'entry'>): string {
  return `${entry?.at.file} ${entry?.at.start} ${entry?.name}`;
}

/** Those that recover on each of the ways by which they wait for the call. */
function entriesThatRecover(chains: CallChain[]): Set<string> {
  const ways = groupBy(
    chains.filter(({ entry, isUnawaited }) => entry && !isUnawaited),
    entryKeyOf,
  );
  const recovery = new Recovery();
  return new Set(
    [...ways].flatMap(([key, all]) => (all.every((each) => recovery.isSureOn(each)) ? key : [])),
  );
}

function awaitedFirst(first: CallChain, second: CallChain): number {
  return Number(first.isUnawaited ?? false) - Number(second.isUnawaited ?? false);
}

/** Of two ways from one entry point, the one that holds a connection is the one that can hurt. */
function holdingFirst(first: CallChain, second: CallChain): number {
  const holds = ({ guards }: CallChain): number =>
    Number(guards.some(({ kind }) => kind === 'transaction' || kind === 'connection'));
  return holds(second) - holds(first);
}

function stepsOf(top: CallLink, site: Invocation): CallPath['steps'] {
  const steps: CallPath['steps'] = [];
  for (let link: CallLink | undefined = top; link; link = link.node === site.node ? undefined : link.below) {
    const { owner } = link.frame;
    const name = ts.isSourceFile(owner) ? undefined : nameOf(owner);
    if (name) steps.push({ name, at: spanOf(link.node.expression) });
  }
  return steps.length > 0 ? steps : [{ name: 'handler', at: spanOf(site.node.expression) }];
}
