import type { OutboundCall } from '../../analysis/inventory';
import { chainedCalls } from '../../syntax/nodes';
import { boundOnClient, isPerAttempt, takesSignal } from '../../plan/bounds';
import { rootOf } from '../../plan/root';
import { longestSilenceMs, repeats, roomFor, timingOf, type Timing } from '../../plan/timeout';
import type { Reviewer } from '../../reviewer';
import type { TimeoutRule } from '../../rules/all-rules';
import type { Draft } from '../edits/draft';
import { withhold } from '../fix';
import { siteOf, type Site } from '../site';
import { boundCall, boundThroughWrapper, callBounds, onceFor, type Bounding } from './bound-call';
import { defaultInWrapper } from './default-in-wrapper';
import { defaultOnClient } from './default-on-client';
import { awaitBody, joinSignals, repairInPlace, takeOver } from './repair';
import { addIdleTimer } from './idle-timer';
import { endsAtHeaders, refuseUnsuited } from './unsuited';

/** Gives a call that can wait without end the plan's timeout, at the root where the draft prefers that. */
export function setTimeoutOf(
  draft: Draft,
  reviewer: Reviewer,
  call: OutboundCall,
  given: Bounding = {},
): void {
  refuseUnsuited(draft, reviewer, call);
  const root = draft.prefersRoot && !call.mayNeverEnd ? rootOf(reviewer, call) : undefined;
  const atRoot = (): void => {
    (root === 'client' ? defaultOnClient : defaultInWrapper)(draft, reviewer, call);
    draft.usedRoot = true;
  };
  const onCall = (): void =>
    onceFor(draft, call, () => setOnCall(draft, reviewer, siteOf(draft, call), given));
  if (!root || draft.attempt(atRoot) !== undefined) onCall();
}

function setOnCall(draft: Draft, reviewer: Reviewer, site: Site, given: Bounding): void {
  const { call } = site;
  const { timeout } = call;
  if (timeout.state === 'reused' && timeout.byAttempts)
    withhold('with a signal for each attempt the call would wait longer in all; how long is up to you');
  if (timeout.state === 'ineffective' && timeout.flaw === 'signal-replaced')
    return joinSignals(draft, site, timeout.at);
  const isFlawed = timeout.state === 'ineffective' || timeout.state === 'reused';
  if (isFlawed && draft.attempt(() => repairInPlace(draft, site, timeout)) === undefined) return;
  const bounding = { ...given, ...(isFlawed && takeOver(draft, site, timeout)) };
  if (call.wrapper?.timeoutInput) return boundThroughWrapper(draft, site, bounding);
  if (call.wrapper || (!isFlawed && reviewer.callersOf(call).length > 0))
    return defaultInWrapper(draft, reviewer, call);
  addTimeout(draft, reviewer, site, bounding);
}

function addTimeout(draft: Draft, reviewer: Reviewer, site: Site, bounding: Bounding): void {
  const { call } = site;
  const isRace = call.timeout.state === 'ineffective' && call.timeout.flaw === 'race';
  if (isRace && (call.operation === 'stream' || call.operation === 'download'))
    withhold(
      `the race may time only the start of the ${call.operation}, and a timeout would cut off the rest`,
    );
  const requireWhole = (timing: Timing): void => {
    if (isRace && repeats(call, timing))
      withhold(
        `${site.entry.label} times each attempt, so a healthy call would get only a part of the race's time`,
      );
  };
  const suited = callBounds(site).filter((bound) => !call.mayNeverEnd || endsAtHeaders(bound));
  const onCall = suited.map((bound) => () => {
    const timing = timingOf(bound);
    requireWhole(timing);
    // Under an enclosing deadline, all the attempts together must fit.
    const ms = Math.min(bounding.duration?.ms ?? Infinity, roomFor(call, timing));
    const mustFit = bounding.duration && call.enclosingDeadline && repeats(call, timing);
    boundCall(draft, site, bound, mustFit ? { ...bounding, duration: { ms } } : bounding);
  });
  const onClient = (): void => {
    requireWhole(timingOf(boundOnClient(site.bounds)));
    defaultOnClient(draft, reviewer, call, bounding.duration?.ms);
  };
  draft.firstOf([...onCall, onClient], 'its client has no timeout');
}

/** For a timeout that works, but misses the body or outlasts the caller. */
export function mendTimeout(draft: Draft, rule: TimeoutRule, call: OutboundCall): void {
  const site = siteOf(draft, call);
  const { timeout } = call;
  if (timeout.state !== 'present') withhold('it has no timeout');
  if (rule === 'untimed-body') {
    if (timeout.isLostInPipe) withhold('no timeout helps until `pipeline` takes the place of `pipe`');
    if (timeout.streamReadsAt?.length === 0)
      withhold('no `for await` reads the stream; abort it from a timer that each part restarts');
    if (timeout.streamReadsAt) return addIdleTimer(draft, timeout.streamReadsAt, longestSilenceMs(call));
    const read = timeout.untimedBodyAt;
    if (read && draft.attempt(() => awaitBody(draft, site, read)) === undefined) return;
    const bound = callBounds(site).find(takesSignal) ?? withhold(`${site.entry.label} cannot time a body`);
    const bounding = call.operation === 'request' ? { duration: { ms: timeout.ms } } : {};
    return call.wrapper
      ? boundThroughWrapper(draft, site, bounding)
      : boundCall(draft, site, bound, bounding);
  }
  const { perAttempt, setAt } = timeout;
  const bound = callBounds(site).find((each) => isPerAttempt(each) === perAttempt);
  if (!bound || call.wrapper) withhold('its timeout is set for other calls too');
  const { pos, end } = chainedCalls(site.node).at(-1) ?? site.node;
  const isInline = setAt?.file === site.file && pos <= setAt.start && setAt.end <= end;
  boundCall(draft, site, bound, {
    duration: { ms: roomFor(call, timingOf(bound)) },
    overrides: perAttempt || isInline,
  });
}
