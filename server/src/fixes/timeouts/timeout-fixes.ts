import type { OutboundCall } from '../../analysis/inventory';
import { CLIENTS } from '../../catalog/clients';
import type { Reviewer } from '../../reviewer';
import type { RuleId } from '../../rules/rule-ids';
import type { Draft } from '../edits/draft';
import { withhold, type Fix } from '../fix';
import { libraryCallOf, siteOf, writableBounds, type Site } from '../site';
import { boundCall, boundThroughWrapper, callBounds, takesSignal, type Bounding } from './bound-call';
import { boundClient, clientBound, timeoutsOnClient } from './bound-client';
import { isPerAttempt, roomFor } from './budget';
import { repairInPlace, takeOver } from './repair';

const TITLES = {
  'missing-timeout': 'Add a timeout',
  'ineffective-timeout': 'Make the timeout end the request',
  'reused-timeout-signal': 'Make a new timeout signal for each call',
  'untimed-body': 'Time the body too',
  'timeout-exceeds-caller': "Shorten the timeout to fit the caller's deadline",
} satisfies Partial<Record<RuleId, string>>;

type TimeoutRule = keyof typeof TITLES;

export const TIMEOUT_RULES = Object.keys(TITLES) as TimeoutRule[];

export function isTimeoutRule(rule: RuleId): rule is TimeoutRule {
  return rule in TITLES;
}

export function timeoutFixes(reviewer: Reviewer, rule: TimeoutRule, call: OutboundCall): Fix[] {
  const onCall: Fix = {
    title: TITLES[rule],
    isPreferred: true,
    write: (draft) => fixTimeout(draft, reviewer, rule, call),
  };
  const entry = CLIENTS.find(({ id }) => id === call.client);
  const bounds = entry ? writableBounds(entry, entry.calls[call.form]) : [];
  const hasBothPlaces =
    bounds.some((bound) => 'on' in bound && bound.on === 'call') && clientBound({ bounds });
  if (rule !== 'missing-timeout' || !call.clientCreation || !hasBothPlaces) return [onCall];
  const onClient: Fix = {
    title: `Add a timeout to the ${entry?.label} client, for all its calls`,

    write: (draft) => boundClient(draft, reviewer, siteOf(draft, call)),
  };
  return [onCall, onClient];
}

/** For fixing in bulk: one edit on the client where several calls share it and would all get the same value. */
export function fixTimeoutInBulk(
  draft: Draft,
  reviewer: Reviewer,
  rule: TimeoutRule,
  call: OutboundCall,
): void {
  const onClient = (): void => {
    const site = siteOf(draft, call);
    const bound = clientBound(site);
    const isAsGood =
      bound &&
      'covers' in bound &&
      bound.covers !== 'headers' &&
      !callBounds(draft, site).slice(0, 1).some(takesSignal);
    const timeouts =
      rule === 'missing-timeout' && isAsGood && call.clientCreation
        ? timeoutsOnClient(draft, reviewer, site)
        : [];
    if (timeouts.length < 2 || new Set(timeouts).size > 1) withhold('its calls differ');
    boundClient(draft, reviewer, site);
  };
  if (draft.attempt(onClient) !== undefined) fixTimeout(draft, reviewer, rule, call);
}

export function fixTimeout(draft: Draft, reviewer: Reviewer, rule: TimeoutRule, call: OutboundCall): void {
  const site = siteOf(draft, call);
  const { timeout } = call;
  if (timeout.state === 'present') {
    return rule === 'untimed-body'
      ? timeBody(draft, site, timeout.ms)
      : shorten(draft, site, timeout.perAttempt);
  }
  const isFlawed = timeout.state === 'ineffective' || timeout.state === 'reused';
  if (isFlawed && draft.attempt(() => repairInPlace(draft, site, timeout)) === undefined) return;
  const bounding = isFlawed ? takeOver(draft, site, timeout) : {};
  if (!call.wrapper) return addTimeout(draft, reviewer, site, bounding);
  if (call.wrapper.timeoutInput) return boundThroughWrapper(draft, site, bounding);

  const inner = siteOf(draft, libraryCallOf(reviewer, call));
  if (inner.call.leftToCallers.timeout) withhold(`only ${call.wrapper.name} can tell how it takes a timeout`);
  draft.once(`timeout ${inner.file} ${inner.node.pos}`, () => addTimeout(draft, reviewer, inner, {}));
}

export function addTimeout(draft: Draft, reviewer: Reviewer, site: Site, bounding: Bounding): void {
  const onCall = callBounds(draft, site).map((bound) => () => {
    // Under the deadline of a race or policy, all the attempts together must fit.
    const { attempts, enclosingDeadline } = site.call;
    const repeats = enclosingDeadline && isPerAttempt(bound) && attempts.afterTimeout && attempts.count > 1;
    boundCall(
      draft,
      site,
      bound,
      repeats
        ? { ...bounding, duration: { ms: Math.min(bounding.duration?.ms ?? Infinity, roomFor(site, bound)) } }
        : bounding,
    );
  });
  const ms = bounding.duration?.ms;
  const onClient = (): void =>
    boundClient(draft, reviewer, site, ms === undefined ? undefined : { ms, others: [] });
  draft.firstOf([...onCall, onClient], 'its client has no timeout');
}

function timeBody(draft: Draft, site: Site, ms: number | undefined): void {
  const bound =
    callBounds(draft, site).find(takesSignal) ?? withhold(`${site.entry.label} cannot time a body`);
  const bounding = site.call.operation === 'request' ? { duration: { ms } } : {};
  if (site.call.wrapper) boundThroughWrapper(draft, site, bounding);
  else boundCall(draft, site, bound, bounding);
}

function shorten(draft: Draft, site: Site, perAttempt: boolean): void {
  const bound = callBounds(draft, site).find((each) => isPerAttempt(each) === perAttempt);
  if (!bound || site.call.wrapper) withhold('its timeout is set for other calls too');
  const { timeout } = site.call;
  const setAt = timeout.state === 'present' ? timeout.setAt : undefined;
  const isInline = setAt?.file === site.file && site.node.pos <= setAt.start && setAt.end <= site.node.end;
  boundCall(draft, site, bound, {
    duration: { ms: roomFor(site, bound) },
    overrides: perAttempt || isInline,
  });
}
