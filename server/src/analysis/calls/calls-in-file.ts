import type ts from 'typescript';
import { blindSpotAt, unknownAt, withLimit } from '../cuts';
import type { BlindSpot, OutboundCall, Span, WrapperUse } from '../inventory';
import type { Project } from '../project';
import { callBetween } from '../../syntax/file-index';
import { nameOf, spanOf, type CallNode } from '../../syntax/nodes';
import { query } from '../query';
import { invocationOf, openPoint } from '../values/frames';
import { type Invocation } from '../values/value';
import { outermostOpen } from '../wrappers/binding';
import { decidingCallersOf, timeoutValueQuestion, type DecidingCaller } from '../wrappers/deciding-callers';
import { delegatingCallsReachableFrom, delegationOf } from '../wrappers/delegation';
import { timeoutInputOf } from '../wrappers/timeout-input';
import { outlastsDeadline } from './deadline';
import { describeCall } from './describe-call';
import { libraryCallsAt } from '../clients/library-call';
import { staysInBrowser } from '../clients/browser-calls';

/** The library calls, and the calls of wrappers that leave the timeout or the dependency to their caller. */
export function outboundCallsAmong(
  project: Project,
  nodes: readonly CallNode[],
): { calls: OutboundCall[]; cutShort: BlindSpot[] } {
  const calls: OutboundCall[] = [];
  const cutShort: BlindSpot[] = [];
  for (const node of nodes) {
    const site = invocationOf(openPoint(project, node));
    const { result, cuts } = project.memo.contain(() =>
      libraryCallsAt(site).length > 0 ? directCall(site) : wrapperCall(site),
    );
    if (result) calls.push(result);
    for (const limit of cuts) cutShort.push(blindSpotAt(spanOf(node.expression), limit));
  }
  return { calls, cutShort };
}

function directCall(site: Invocation): OutboundCall | undefined {
  const call = staysInBrowser(site) ? undefined : describeCall(site, site);
  if (!call) return undefined;
  const { result: delegation, limit } = withLimit(site.frame.project, () => delegationOf(site));
  const { timeout, dependency, representative, callers } = delegation;
  const leftToCallers = { timeout: timeout.size > 0, dependency: dependency.size > 0 };
  // A wrapper that no caller bounds is as unbounded as it is for any of them.
  const shown =
    (representative && call.timeout.state === 'unknown' && describeCall(site, representative.inner)) || call;
  const wrapper = nameOf(outermostOpen(site.frame).owner) ?? 'this wrapper';
  return {
    ...call,
    leftToCallers,
    callers: callers.count > 0 ? callers : undefined,
    timeout: leftToCallers.timeout
      ? { state: 'unknown', reason: `only some callers of ${wrapper} set one` }
      : limit && shown.timeout.state === 'unknown'
        ? unknownAt(limit)
        : shown.timeout,
    holdMs: leftToCallers.timeout ? undefined : shown.holdMs,
    enclosingDeadline: leftToCallers.timeout ? call.enclosingDeadline : deadlineOverCallers(site, call),
    dependency: leftToCallers.dependency
      ? { name: `the hosts of ${wrapper}`, namedBy: 'code', hostVaries: true }
      : call.dependency,
  };
}

/** One caller's long timeout says nothing about the short deadline above another. */
function deadlineOverCallers(
  { node, frame }: Invocation,
  call: OutboundCall,
): OutboundCall['enclosingDeadline'] {
  if (!call.enclosingDeadline || call.timeout.state !== 'present') return call.enclosingDeadline;
  const callers = callersOf(frame.project, node.getSourceFile(), call.expression);
  const isExceeded = callers.some(outlastsDeadline);
  return callers.length === 0 || isExceeded ? call.enclosingDeadline : undefined;
}

function wrapperCall(site: Invocation): OutboundCall | undefined {
  const described = [...new Set(delegatingCallsReachableFrom(site))].flatMap((library) => {
    const delegation = site.frame.project.memo.contain(() => delegationOf(library)).result;
    const timing = delegation.timeout.get(site.node);
    const naming = delegation.dependency.get(site.node);
    const caller = timing ?? naming;
    const call = caller && describeCaller(library, { ...caller, site });
    return call ? [{ ...call, leftToCallers: { timeout: !timing, dependency: !naming } }] : [];
  });
  // A wrapper that can send in several ways is as safe as the weakest.
  const [weakest, ...others] = described.sort((first, second) => weaknessOf(second) - weaknessOf(first));
  if (!weakest) return undefined;
  const otherLibraryCalls = others
    .filter(({ dependency }) => dependency.name === weakest.dependency.name)
    .map(({ wrapper }) => wrapper.libraryCall);
  return { ...weakest, wrapper: { ...weakest.wrapper, otherLibraryCalls } };
}

/** Each caller that decides the timeout of the library call in a wrapper, whether or not they all agree. */
export function callersOf(project: Project, source: ts.SourceFile, { start, end }: Span): OutboundCall[] {
  const node = callBetween(source, start, end);
  return node ? describedCallersOf(invocationOf(openPoint(project, node))) : [];
}

const describedCallersOf = query((library: Invocation): OutboundCall[] =>
  decidingCallersOf(library, timeoutValueQuestion)
    .filter(({ isUnused }) => !isUnused)
    .flatMap((caller) => describeCaller(library, caller) ?? []),
);

const describeRun = query((inner: Invocation, site: Invocation): OutboundCall | undefined =>
  staysInBrowser(inner) ? undefined : describeCall(site, inner),
);

function describeCaller(
  library: Invocation,
  { site, inner, unbound }: DecidingCaller,
): (OutboundCall & { wrapper: WrapperUse }) | undefined {
  const call = describeRun(inner, site);
  if (!call) return undefined;
  const open = outermostOpen(unbound.frame);
  const wrapper = {
    name: nameOf(open.owner) ?? site.node.expression.getText(),
    libraryCall: spanOf(library.node),
    otherLibraryCalls: [],
    timeoutInput: timeoutInputOf(unbound, open, inner),
  };
  return { ...call, wrapper };
}

/** A missing timeout outweighs a missing breaker, and that a missing bulkhead. */
function weaknessOf({ timeout, breaker, bulkhead, leftToCallers }: OutboundCall): number {
  const lacks = [
    !leftToCallers.timeout && timeout.state === 'absent',
    !leftToCallers.dependency && breaker.state === 'absent',
    !leftToCallers.dependency && bulkhead.state === 'absent',
  ];
  return lacks.reduce((rank, isMissing) => 2 * rank + Number(isMissing), 0);
}
