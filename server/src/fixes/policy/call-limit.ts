import ts from 'typescript';
import { sendsAt } from '../../analysis/wrappers/sends-at';
import type { Bound } from '../../catalog/client-entry';
import type { Reviewer } from '../../reviewer';
import type { Draft } from '../edits/draft';
import { setOptions, type Option } from '../edits/options';
import { optionsOf } from '../options-argument';
import { allCalls, type Site } from '../site';
import { boundCall, callBounds, chain, chainedArgument, takesSignal } from '../timeouts/bound-call';
import { boundClient, timeoutsOnClient } from '../timeouts/bound-client';
import { timeoutMsFor, type Duration } from '../timeouts/budget';
import { givenSignal, type GivenSignal } from '../timeouts/given-signal';
import { takeOver } from '../timeouts/repair';
import { addTimeout, fixTimeout } from '../timeouts/timeout-fixes';
import { inlineDuration, joinedParts } from '../timeouts/timeout-signal';

/** How a wrapped call is kept from waiting for ever. */
export interface CallLimit {
  /** The policy's deadline for it. Absent where it is left to its client's own timeout. */
  deadline?: Duration;
  /** It is an ordinary request that has no deadline yet, so the policy's own will do. */
  isDefault?: boolean;
  /** The caller's signal, which the policy now takes. */
  signal?: string;
  /** The code that `signal` was moved out of. */
  moved: ts.Node[];
  /** Whether the call is handed the policy's signal. */
  takesSignal: boolean;
  write(signalName: string): void;
}

/** `chosenMs` replaces whatever the call has. Otherwise an existing deadline keeps its value. */
export function limitFor(draft: Draft, reviewer: Reviewer, site: Site, chosenMs?: number): CallLimit {
  const { timeout } = site.call;
  const bounds = callBounds(draft, site);
  // A stream is better served by an idle timeout, and some end with no error on a signal.
  const bound = (site.call.operation === 'stream' ? bounds.slice(0, 1) : bounds).find(takesSignal);
  const given = bound && signalOf(site, bound);
  const isOwn = (timeout.state === 'present' && timeout.setAt) || timeout.state === 'unknown';
  const isBySignal = timeout.state === 'present' ? !timeout.perAttempt : timeout.state === 'unknown';

  if (isOwn && chosenMs === undefined && !(given?.code && isBySignal)) {
    // The policy must still hear of a cancellation, so as not to count it.
    const signal = given?.code && /^[\w$?.]+( as .+)?$/.test(given.code) ? given.code : undefined;
    return { signal, moved: [], takesSignal: false, write: () => undefined };
  }
  if (!bound || !given) return byOwnTimeout(draft, reviewer, site, chosenMs);

  const isFlawed = timeout.state === 'ineffective' || timeout.state === 'reused';
  const { duration, replaces } = isFlawed
    ? takeOver(draft, site, timeout)
    : { duration: undefined, replaces: undefined };
  const joined = joinedParts(given.written);
  const inline = inlineDuration(given.written) ?? joined?.[1];
  const signal =
    timeout.state === 'reused' ? undefined : joined ? joined[0]?.getText() : inline ? undefined : given.code;
  const ms = 'ms' in timeout ? timeout.ms : undefined;
  const kept = inline
    ? { ms, code: ts.isNumericLiteral(inline) ? undefined : inline.getText() }
    : (duration ?? { ms });
  const hasValue = kept.ms !== undefined || kept.code !== undefined;
  const fresh = isOwn ? forwardedMs(draft, reviewer, site) : timeoutMsFor(draft, site);
  const deadline =
    chosenMs !== undefined
      ? { ms: chosenMs }
      : hasValue && (isOwn || isFlawed)
        ? kept
        : fresh
          ? { ms: fresh }
          : undefined;
  return {
    deadline,
    isDefault: !isOwn && !hasValue && chosenMs === undefined && site.call.operation === 'request',
    signal,
    moved: [given.written, replaces].filter((node) => node !== undefined),
    takesSignal: true,
    write(name) {
      if (bound.mechanism === 'chained') chain(draft, site, bound.method, name);
      if (bound.mechanism !== 'signal-option') return;
      const overridesSpread = given.code !== undefined || !given.mayHide || timeout.state === 'reused';
      const own = chosenMs === undefined ? [] : ownTimeoutSetTo(draft, site, chosenMs);
      setOptions(draft, optionsOf(site), [
        { name: bound.option, value: name, overridesSpread, replaces },
        ...own,
      ]);
    },
  };
}

/** For a call that is wrapped already: its own timeout must exist, and must agree with a chosen one. */
export function limitUnderPolicy(draft: Draft, reviewer: Reviewer, site: Site, chosenMs?: number): void {
  const { call } = site;
  if (call.timeout.state === 'absent' || call.timeout.state === 'ineffective') {
    return addTimeout(draft, reviewer, site, { duration: { ms: chosenMs } });
  }
  const own = chosenMs === undefined ? [] : ownTimeoutSetTo(draft, site, chosenMs);
  if (own.length > 0) setOptions(draft, optionsOf(site), own);
}

function signalOf(site: Site, bound: Bound): GivenSignal {
  if (bound.mechanism === 'signal-option') return givenSignal(site, optionsOf(site), bound.option);
  const written = bound.mechanism === 'chained' ? chainedArgument(site, bound.method) : undefined;
  return { code: written?.getText(), written, mayHide: false };
}

/** In a wrapper that only some callers bound, a deadline for the rest that cuts none of the others short. */
function forwardedMs(draft: Draft, reviewer: Reviewer, site: Site): number | undefined {
  if (!site.call.leftToCallers.timeout) return undefined;
  const callers = allCalls(draft, reviewer).filter(({ wrapper }) => sendsAt(wrapper, site.call.expression));
  const timeouts = callers.flatMap(({ timeout }) =>
    timeout.state === 'present' ? (timeout.ms ?? Infinity) : [],
  );
  // One caller's enclosing deadline is no limit for the rest.
  const usual = timeoutMsFor(draft, { ...site, call: { ...site.call, enclosingDeadline: undefined } });
  const longest = Math.max(usual, ...timeouts);
  return Number.isFinite(longest) ? longest : undefined;
}

/** A chosen value also replaces the call's own numeric timeout, which would otherwise contradict it. */
function ownTimeoutSetTo(draft: Draft, site: Site, ms: number): Option[] {
  const { timeout } = site.call;
  const bound = callBounds(draft, site).find(({ mechanism }) => mechanism === 'number-option');
  const isSet = timeout.state === 'present' && timeout.setAt && timeout.perAttempt;
  return isSet && bound?.mechanism === 'number-option'
    ? [{ name: bound.option, value: String(ms), overridesSpread: true }, ...noRetries(site, 'call')]
    : [];
}

/** With no signal to abort it, the client's own timeout and retries have to end it by the deadline. */
function byOwnTimeout(draft: Draft, reviewer: Reviewer, site: Site, chosenMs: number | undefined): CallLimit {
  const { timeout } = site.call;
  const [bound] = callBounds(draft, site);
  const leftToClient = (write: () => void): CallLimit => ({ moved: [], takesSignal: false, write });
  if (timeout.state === 'ineffective' || timeout.state === 'reused' || site.call.operation === 'stream') {
    return leftToClient(() => {
      if (timeout.state !== 'present') fixTimeout(draft, reviewer, 'missing-timeout', site.call);
    });
  }
  if (bound) {
    const ms = chosenMs ?? timeoutMsFor(draft, site);
    const bounding = { duration: { ms }, overrides: chosenMs !== undefined, others: noRetries(site, 'call') };
    return { ...leftToClient(() => boundCall(draft, site, bound, bounding)), deadline: { ms } };
  }
  if (timeout.state === 'present' && !site.call.clientCreation) return leftToClient(() => undefined);
  const ms = chosenMs ?? Math.max(...timeoutsOnClient(draft, reviewer, site));
  const others = noRetries(site, 'client');
  return {
    ...leftToClient(() => {
      boundClient(draft, reviewer, site, { ms, others });
      if (others.length > 0)
        draft.note(
          `The ${site.entry.label} client no longer retries, so that a call ends by the policy's deadline.`,
        );
    }),
    // The parts of an upload keep their retries, and a deadline could not abort them.
    deadline: site.entry.sendsThrough && chosenMs === undefined ? undefined : { ms },
  };
}

function noRetries({ call, form, entry }: Site, on: 'call' | 'client'): Option[] {
  const option = (form.retries ?? entry.retries)?.options.find((each) => each.on === on);
  if (!option || entry.sendsThrough || call.attempts.count <= 1 || !call.attempts.afterTimeout) return [];
  return [{ name: option.option, value: option.counts === 'retries' ? '0' : '1' }];
}
