import { append, getOrCreate } from '../../collections';
import type { OutboundCall } from '../../analysis/inventory';
import { CLIENTS } from '../../catalog/clients';
import { describeOutside } from '../../catalog/versions';
import { isUnbounded, measuredTimeout, repeats } from '../../plan/timeout';
import { describeHold, holdCaveats } from '../../rules/hold-wording';
import { duration, listed, subject } from '../../rules/wording';
import { SOURCES } from '../../summary/measured-facts';
import { MEASUREMENTS_NAME } from '../../workspace/config/measurements-file';
import type { Workspace } from '../../workspace/workspace';
import type { Pair } from './pairs';

/** What the user should know of the timeouts that an edit sets. Each sentence stands once, for all its calls. */
export function timeoutNotes(workspace: Workspace, pairs: Pair[]): string[] {
  const namesBySentence = new Map<string, Set<string>>();
  for (const { before, after } of pairs) {
    const isNew = isUnbounded(before) || before.holdMs !== after?.holdMs;
    for (const sentence of after && isNew
      ? [...sourceOf(workspace, before, after), ...sentencesOn(after)]
      : [])
      getOrCreate(namesBySentence, sentence, () => new Set()).add(subject(before.dependency));
  }
  const sentencesByNames = new Map<string, string[]>();
  for (const [sentence, names] of namesBySentence)
    append(sentencesByNames, listed([...names].map((name) => ({ name }))), sentence);
  return [...sentencesByNames].map(([names, sentences]) => `For ${names}: ${sentences.join(' ')}`);
}

function sourceOf(workspace: Workspace, before: OutboundCall, { timeout }: OutboundCall): string[] {
  const found = measuredTimeout(workspace, before);
  if (!found || timeout.state !== 'present' || timeout.ms !== found.ms) return [];
  const { ms, p99Ms, measured } = found;
  const rule = ms - 2 * p99Ms < 100 ? 'twice' : 'the least that a fix sets, for';
  return [
    `The timeout of ${duration(ms)} is ${rule} the p99 of ${duration(p99Ms)} that was measured over ${measured.successes} successes ${SOURCES[measured.by]} (${MEASUREMENTS_NAME}).`,
  ];
}

function sentencesOn(call: OutboundCall): string[] {
  const { timeout, operation, effect, paths } = call;
  if (timeout.state !== 'present' || timeout.ms === undefined) return [];
  const retries = paths.flatMap(({ guards }) => guards.filter((guard) => guard.kind === 'retry'));
  const isResent = effect !== 'read' && (retries.length > 0 || repeats(call, timeout));
  const isCut = timeout.covers === 'total' && ['stream', 'download', 'upload'].includes(operation);
  const entry = CLIENTS.find(({ id }) => id === call.client);
  const more = [
    ...(retries.length > 0
      ? [
          retriesAround(
            call,
            retries.map(({ attempts }) => attempts),
          ),
        ]
      : []),
    ...holdCaveats(call),
    ...(call.outsideVersion ? [`Check the option, as ${describeOutside(call.outsideVersion)}.`] : []),
    ...(call.readsBodyLate && timeout.covers === 'total'
      ? ['The timeout runs on while other work is awaited, so read the body first.']
      : []),
    ...(entry?.swallowsAbortedBody
      ? [`If the time runs out during the body, ${entry.label} gives empty data and no error.`]
      : []),
    ...(entry?.disguisesTimeouts
      ? [`${entry.label} reports a timeout as a 4xx, so a breaker does not count it.`]
      : []),
    // A signal, which spans the attempts, does end the request.
    ...(entry?.leavesSocketOpen && timeout.perAttempt
      ? [`${entry.label} frees the caller when the time runs out, and leaves the request open.`]
      : []),
    ...(isCut ? [`A healthy ${operation} that takes over ${duration(timeout.ms)} is cut off too.`] : []),
    ...(isResent
      ? [
          'It is retried after a timeout, so a write may now be sent twice: check that it has an idempotency key.',
        ]
      : []),
  ];
  return call.holdMs === timeout.ms ? more : [`A call waits up to ${describeHold(call)}.`, ...more];
}

function retriesAround({ holdMs = 0 }: OutboundCall, attempts: (number | 'endless' | undefined)[]): string {
  const most = Math.max(...attempts.map((each) => (typeof each === 'number' ? each : Infinity)));
  return Number.isFinite(most)
    ? `The retry around it makes ${most} tries, or ${duration(most * holdMs)} in all, plus its backoff.`
    : 'The retry around it waits that long for each try.';
}
