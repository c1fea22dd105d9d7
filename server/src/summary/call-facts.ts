import type { BreakerSettings, OutboundCall, Protection, Span, Timeout } from '../analysis/inventory';
import { describeOutside } from '../catalog/versions';
import { describeHold, orLonger } from '../rules/hold-wording';
import { isWaitedFor, needsBreaker, needsBulkhead, needsIsolation } from '../rules/unprotected-calls';
import { counted, duration } from '../rules/wording';
import { stoppedAt } from '../limits';

/** One line of a hover, or of `seawall calls`. */
export interface Fact {
  label: string;
  text: string;
  /** Where it is set. */
  at?: Span;
}

const ENTRY_POINTS_SHOWN = 5;
const COVERS = { total: 'in all', idle: 'of silence', headers: 'to the headers' };

export function factsAbout(call: OutboundCall): Fact[] {
  const { timeout, breaker, bulkhead } = call;
  return [
    { label: 'Timeout', ...timeoutFact(timeout) },
    { label: 'Attempts', ...attemptsFact(call) },
    { label: 'Worst-case hold', text: holdFact(call) },
    { label: 'Breaker', ...protectionFact(breaker, call, ({ settings }) => breakerWords(settings)) },
    {
      label: 'Bulkhead',
      ...protectionFact(bulkhead, call, ({ limit, queue }) => [
        limit && `${limit} at once`,
        queue && `${queue} queued`,
      ]),
    },
    { label: 'Reached from', text: entryPointsFact(call) },
    ...(call.outsideVersion ? [{ label: 'Version', text: describeOutside(call.outsideVersion) }] : []),
  ];
}

function timeoutFact(timeout: Timeout): Omit<Fact, 'label'> {
  switch (timeout.state) {
    case 'present': {
      const amount =
        timeout.ms === undefined ? 'set at run time' : `${duration(timeout.ms)} ${COVERS[timeout.covers]}`;
      return { text: timeout.setAt ? amount : `${amount} (the library's default)`, at: timeout.setAt };
    }
    case 'absent':
      return {
        text: timeout.defaultMs ? `none (the library gives up after ${duration(timeout.defaultMs)})` : 'none',
      };
    case 'ineffective':
      return { text: `none: ${timeout.reason}`, at: timeout.at };
    case 'reused':
      return { text: 'a signal that is made once and stays expired', at: timeout.at };
    case 'unknown':
      return { text: `unknown: ${timeout.reason}` };
  }
}

function retriesAround({ paths }: OutboundCall): number {
  const perPath = paths.map(({ guards }) =>
    guards.reduce((total, guard) => {
      const attempts = guard.kind === 'retry' ? (guard.attempts ?? NaN) : 1;
      return total * (attempts === 'endless' ? Infinity : attempts);
    }, 1),
  );
  return Math.max(1, ...perPath);
}

function attemptsFact(call: OutboundCall): Omit<Fact, 'label'> {
  const { count, setAt } = call.attempts;
  const around = retriesAround(call);
  if (around === 1) return { text: count > 1 ? `${count}, by the client itself` : '1', at: setAt };
  const times = Number.isNaN(around) ? 'an unknown number' : around === Infinity ? 'any number' : around;
  return { text: `${times}, by a retry around it${count > 1 ? `, × ${count} by the client itself` : ''}` };
}

function holdFact(call: OutboundCall): string {
  const isRepeated = call.holdMs !== undefined && retriesAround(call) !== 1;
  return `${describeHold(call)}${isRepeated ? ' for each try of the retry around it' : ''}${orLonger(call)}`;
}

function protectionFact<Found extends { at: Span; library: string }>(
  protection: Protection<Found>,
  call: OutboundCall,
  describe: (guard: Found) => unknown[],
): Omit<Fact, 'label'> {
  if (protection.state === 'present') {
    const { guard } = protection;
    return { text: [guard.library, ...describe(guard)].filter(Boolean).join(', '), at: guard.at };
  }
  if (!needsIsolation(call)) return { text: 'not needed: no steady traffic reaches this call' };
  if (protection === call.bulkhead && !needsBulkhead(call))
    return { text: 'not needed: its worker takes one job at a time' };
  if (protection === call.breaker && !isWaitedFor(call))
    return { text: 'not needed: no caller waits for this call' };
  if (protection === call.breaker && !needsBreaker(call))
    return { text: 'not needed: each call may go to another host' };
  if (protection.state === 'unknown') return { text: `unknown: ${protection.reason}` };
  return { text: protection.note ? `none: ${protection.note}` : 'none' };
}

function breakerWords({ threshold, consecutiveFailures, openMs }: BreakerSettings): unknown[] {
  return [
    threshold && `opens at ${Math.round(threshold * 100)}%`,
    consecutiveFailures && `opens after ${counted(consecutiveFailures, 'failure')} in a row`,
    openMs && `stays open for ${duration(openMs)}`,
  ];
}

function entryPointsFact({ paths, pathsCutAt }: OutboundCall): string {
  const names = [...new Set(paths.flatMap(({ entry }) => entry?.name ?? []))];
  const rest = names.length - ENTRY_POINTS_SHOWN;
  const found = names.slice(0, ENTRY_POINTS_SHOWN).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
  if (!pathsCutAt) return found || 'no known entry point';
  return `${found ? `${found}, and perhaps others` : 'unknown'}: ${stoppedAt(pathsCutAt)}`;
}
