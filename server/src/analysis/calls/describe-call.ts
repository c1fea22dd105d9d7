import ts from 'typescript';
import { uniqueBy } from '../collections';
import { carriesTraffic } from '../entry-points/traffic';
import { Reader } from '../graph/reader';
import { routesTo, type Hop, type Route } from '../graph/routes';
import type { CallPath, Dependency, OutboundCall } from '../inventory';
import { commentsIn } from '../read-comments';
import { nameOf, spanOf } from '../syntax/nodes';
import { effectiveTimeout } from '../timeouts/effective-timeout';
import { readsBodyLate } from '../timeouts/late-body';
import { leavesBodyUnread } from '../timeouts/unread-body';
import type { Invocation } from '../values/value';
import { attemptsOf } from './client-attempts';
import { clientCreationOf, isExposed } from './client-creation';
import { asConfigured, dependenciesOf, requestPathOf } from './dependency';
import { holdOf } from './hold';
import { withInjectedClients } from './injected-clients';
import { libraryCallsAt, type LibraryCall } from './library-call';
import { effectOf, methodOf } from './operation';
import { operationAt } from './operation-signs';
import { optionsPlaceOf } from './options-place';
import { breakerOn, bulkheadOn, enclosingDeadlineOn, guardOn } from './protections';
import { widthOf } from './width';

const MAX_PATHS = 50;

/** Describes a library call, in the run of it that `site` leads to. For a direct call both are the same. */
export function describeCall(site: Invocation, inner: Invocation): OutboundCall | undefined {
  const [found, ...others] = libraryCallsAt(inner);
  if (!found) return undefined;
  const routes = routesTo(inner);
  const timeout = effectiveTimeout([found, ...others], routes);
  const method = methodOf(found);
  const effect = effectOf(found, method);
  const [injected = found, rival] = withInjectedClients(found);
  const attempts = attemptsOf(rival ? found : injected, effect);
  const creation = others.length > 0 || rival ? undefined : clientCreationOf(injected);
  const path = requestPathOf(found, new Reader('joined'));
  const width = Math.max(...routes.map(widthOf));
  return {
    at: spanOf(site.node.expression),
    expression: spanOf(site.node),
    client: found.entry.id,
    form: found.entry.calls.indexOf(found.form),
    optionsPlace: optionsPlaceOf(found),
    clientCreation: creation && spanOf(creation),
    isClientExposed: creation && isExposed(creation, found.call.node),
    leftToCallers: { timeout: false, dependency: false },
    dependency: dependencyAt(site, [found, ...others]),
    request: { method, path },
    effect,
    ...operationAt(site, found, routes, path),
    timeout,
    attempts,
    holdMs: holdOf(timeout, attempts),
    breaker: breakerOn(routes),
    bulkhead: bulkheadOn(routes, found),
    paths: pathsOf(routes, site),
    enclosingDeadline: enclosingDeadlineOn(routes, timeout.state === 'present' ? timeout.setAt : undefined),
    transaction: guardOn(routes, 'transaction'),
    fanOut: guardOn(routes, 'fan-out'),
    width: Number.isFinite(width) ? width : undefined,
    readsBodyLate: readsBodyLate(found) || undefined,
    unreadBody: site === inner && leavesBodyUnread(found, method),
  };
}

/** The dependency of a library call, under the name that a comment or seawall.json gives it at `site`. */
export function dependencyAt({ node, frame }: Invocation, calls: LibraryCall[]): Dependency {
  const source = node.getSourceFile();
  const { config } = frame.project.workspace.configFor(source.fileName);
  const comments = commentsIn(source).settings.filter(
    ({ covers }) => covers.start <= node.getStart() && node.end <= covers.end,
  );
  const name = comments.findLast(({ dependency }) => dependency)?.dependency;
  const candidates: Dependency[] = name
    ? [{ name, namedBy: 'comment', hostVaries: false }]
    : dependenciesOf(calls, new Reader('joined'));
  const configured = uniqueBy(
    candidates.map((each) => asConfigured(each, config)),
    (each) => each.name,
  );
  const found = configured.find(({ namedBy }) => namedBy !== 'code') ??
    configured[0] ?? { name: 'unknown', namedBy: 'code', hostVaries: true };
  return {
    ...found,
    hostVaries: found.hostVaries || configured.length > 1,
    p50Ms: comments.findLast(({ p50Ms }) => p50Ms)?.p50Ms ?? found.p50Ms,
    p99Ms: comments.findLast(({ p99Ms }) => p99Ms)?.p99Ms ?? found.p99Ms,
  };
}

function pathsOf(routes: Route[], site: Invocation): CallPath[] {
  const entered = uniqueBy(
    routes.filter(({ entry }) => entry),
    ({ entry }) => `${entry?.at.file} ${entry?.at.start} ${entry?.name}`,
  );
  // A call that start-up makes is exempt from some rules only if nothing else is seen to make it.
  const other = entered.some(carriesTraffic) ? undefined : routes.find(({ entry }) => !entry);
  return [...(other ? [other] : []), ...entered]
    .slice(0, MAX_PATHS)
    .map(({ entry, guards, top }) => ({ entry, guards: [...guards], steps: stepsOf(top, site) }));
}

function stepsOf(top: Hop, site: Invocation): CallPath['steps'] {
  const steps: CallPath['steps'] = [];
  for (let hop: Hop | undefined = top; hop; hop = hop.node === site.node ? undefined : hop.below) {
    const { owner } = hop.frame;
    const name = ts.isSourceFile(owner) ? undefined : nameOf(owner);
    if (name) steps.push({ name, at: spanOf(hop.node.expression) });
  }
  return steps.length > 0 ? steps : [{ name: 'handler', at: spanOf(site.node.expression) }];
}
