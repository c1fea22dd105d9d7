import ts from 'typescript';
import { holdOf } from '../../analysis/calls/hold';
import type { OutboundCall } from '../../analysis/inventory';
import { takesSignal } from '../../plan/bounds';
import { keptMs, planFor } from '../../plan/plan';
import { MANY_CALLERS, rootOf, runsOf } from '../../plan/root';
import { isUnbounded, repeats, type Timing } from '../../plan/timeout';
import type { Reviewer } from '../../reviewer';
import { OVERLAPS, type Draft } from '../edits/draft';
import { withhold } from '../fix';
import { isIgnored } from '../ignore';
import type { Site } from '../site';
import { callBounds, writtenSignal, type Bounding } from '../timeouts/bound-call';
import type { Duration } from '../timeouts/budget';
import { setChosenTimeout } from '../timeouts/chosen-timeout';
import { setTimeoutOf } from '../timeouts/set-timeout';
import { inlineDuration } from '../timeouts/timeout-signal';
import type { Protection } from './policy-values';

/** How long a call under a policy may take. */
export interface CallTiming {
  /** All its attempts together. Absent where that is endless or cannot be read. */
  total?: Duration;
  /** A signal ends it, so the policy must know the time to tell a timeout from a cancellation. */
  isBySignal: boolean;
  /** The name under which it takes the policy's signal, if it does. */
  signal?: string;
  /** It took the policy's signal already. */
  isByPolicy?: boolean;
  /** The code that the policy's signal took the place of. */
  moved: ts.Node[];
}

/** Gives the name for the policy's signal, once it is known which code leaves the call. */
export type NameSignal = (moved: ts.Node[]) => string;

/**
 * Times a call just as the timeout fix would, so that the order of the two does not matter. Only a timeout
 * signal that stands alone moves into the policy; the client's own option and a joined signal stay.
 */
export function timeCall(
  draft: Draft,
  reviewer: Reviewer,
  site: Site,
  wanted: Protection,
  nameSignal: NameSignal | undefined,
): CallTiming {
  const { call } = site;
  const timing: CallTiming = { ...timingAfterFix(reviewer, call, wanted), moved: [] };
  const policySignal: Bounding['policySignal'] =
    nameSignal &&
    (({ ms = keptMs(call), code }, moved) => {
      // A value that is worked out at run time stays, as the policy would read 0 as no timeout at all.
      if (!ms) return undefined;
      const total = { ms, code: /^[\d_]+$/.test(code ?? '') ? undefined : code };
      Object.assign(timing, { total, moved, isBySignal: true, signal: nameSignal(moved) });
      return timing.signal;
    });
  if (wanted.chosen?.timeoutMs !== undefined || wanted.chosen?.attempts !== undefined) {
    setChosenTimeout(draft, reviewer, wanted.chosen, policySignal);
    return timing;
  }
  if (policySignal && call.timeout.state === 'present')
    draft.attempt(() => moveInlineSignal(draft, site, policySignal));
  const calls = call.leftToCallers.timeout ? runsOf(reviewer, call) : [call];
  const bare = wanted.keepsTimeout ? [] : calls.filter(isUnbounded);
  const [first] = bare;
  // Hundreds of edits would bury the wrap, and one that failed its check would block it.
  if (first && first !== call && bare.length > MANY_CALLERS && rootOf(reviewer, first) !== 'client') {
    draft.note(
      `${call.dependency.name}: ${bare.length} of its callers still have no timeout, which "seawall fix" adds.`,
    );
    return { isBySignal: false, moved: [] };
  }
  for (const each of bare) {
    if (isIgnored(reviewer, each, 'missing-timeout')) continue;
    const earlier = { ...timing };
    const reason = draft.attempt(() =>
      setTimeoutOf(draft, reviewer, each, each === call ? { policySignal } : {}),
    );
    if (reason === OVERLAPS) withhold(reason);
    if (reason === undefined) continue;
    Object.assign(timing, earlier, { signal: undefined }, each === call && { total: undefined });
    draft.note(`${each.dependency.name} still has no timeout: ${reason}.`);
  }
  return timing;
}

function moveInlineSignal(
  draft: Draft,
  site: Site,
  policySignal: NonNullable<Bounding['policySignal']>,
): void {
  const { timeout } = site.call;
  const bound = callBounds(site).find(takesSignal);
  const written = bound && writtenSignal(site, bound);
  const code = inlineDuration(written)?.getText();
  if (!written || !code || timeout.state !== 'present') return;
  const name = policySignal({ ms: timeout.perAttempt ? timeout.overallMs : timeout.ms, code }, [written]);
  if (!name) return;
  const { parent } = written;
  draft.replace(ts.isPropertyAssignment(parent) && parent.name.getText() === name ? parent : written, name);
}

/** In a wrapper whose callers differ, the shortest, so that each of their timeouts is counted as one. */
export function timingAfterFix(
  reviewer: Reviewer,
  library: OutboundCall,
  wanted: Protection,
): Pick<CallTiming, 'total' | 'isBySignal'> {
  const timings = timingsOf(reviewer, library, wanted).sort(
    (first, second) => first.total.ms - second.total.ms,
  );
  return timings.find(({ isBySignal }) => isBySignal) ?? timings[0] ?? { isBySignal: false };
}

/** One for each caller that decides a library call's timeout, where that is known. */
export function timingsOf(
  reviewer: Reviewer,
  library: OutboundCall,
  { keepsTimeout, chosen }: Protection,
): { total: { ms: number }; isBySignal: boolean }[] {
  return runsOf(reviewer, library).flatMap((run) => {
    const planned = keepsTimeout ? undefined : planFor(reviewer, run).timeout;
    const own: (Timing & { ms?: number }) | undefined =
      run.timeout.state === 'present' ? run.timeout : planned;
    const ms = chosen?.timeoutMs ?? own?.ms;
    if (!own || ms === undefined) return [];
    const attempts = { ...run.attempts, count: chosen?.attempts ?? run.attempts.count };
    const holdMs = holdOf({ ...own, state: 'present', ms }, attempts) ?? ms;
    const totalMs =
      repeats({ ...run, attempts }, own) && holdMs > 1000 ? Math.ceil(holdMs / 1000) * 1000 : holdMs;
    return { total: { ms: totalMs }, isBySignal: !own.perAttempt };
  });
}
