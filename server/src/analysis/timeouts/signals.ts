import { COMBINES_SIGNALS } from '../../catalog/helpers';
import { numberFrom, type ValueReader } from '../graph/value-reader';
import { optionOf } from '../guards/settings';
import { policyRunBy } from '../guards/surroundings';
import { spanOf } from '../../syntax/nodes';
import { argumentOf } from '../values/evaluate';
import { elementsOf } from '../values/members';
import { GLOBALS, madeBy, prefixesOf, type External, type Value, type Values } from '../values/value';
import { judgeController, isController } from './controllers';
import { signalsFollowedBy } from './followed-signals';
import { ABSENT, acrossBranches, FORWARDED, strongest, unknown, type TimeoutStatus } from './timeout-status';

const MAX_NESTING = 4;
const FROM_ELSEWHERE = unknown('its signal comes from code that Seawall cannot follow');

/** Whether a signal ends the call in time. */
export function judgeSignal(signals: Values, reader: ValueReader, depth = 0): TimeoutStatus {
  if (depth > MAX_NESTING) return FROM_ELSEWHERE;
  return acrossBranches(reader.read(signals).map((signal) => judgeOne(signal, reader, depth)));
}

function judgeOne(signal: Value, reader: ValueReader, depth: number): TimeoutStatus {
  if (signal.kind === 'nothing' || signal.kind === 'constant') return ABSENT;
  if (signal.kind === 'parameter') return FORWARDED;
  if (signal.kind !== 'external') return FROM_ELSEWHERE;

  const made = madeBy(signal);
  if (made && signal.module === GLOBALS && signal.path === 'AbortSignal.timeout()') {
    const ms = numberFrom(argumentOf(made, 0));
    return {
      state: 'present',
      ms,
      setAt: spanOf(made.node),
      covers: 'total',
      perAttempt: false,
      started: made,
    };
  }
  if (made && (signal.path === 'AbortSignal.any()' || COMBINES_SIGNALS.test(signal.module))) {
    const parts = reader.read(elementsOf(reader.read(argumentOf(made, 0))));
    return firstToAbort(parts.map((part) => judgeSignal([part], reader, depth + 1)));
  }
  const controller =
    signal.path.endsWith('.signal') && isController(signal.parent) ? madeBy(signal.parent) : undefined;
  if (!controller) return judgePolicySignal(signal, reader, depth) ?? FROM_ELSEWHERE;
  const own = judgeController(controller);
  if (own.state === 'present') return own;
  const followed = signalsFollowedBy(controller).map((each) => judgeSignal(each, reader, depth + 1));
  return firstToAbort([own, ...followed]);
}

function firstToAbort(statuses: TimeoutStatus[]): TimeoutStatus {
  const best = strongest(statuses);
  // Clearing a controller's timer does not stop a timeout signal beside it.
  const lasts = statuses.some((each) => each.state === 'present' && !each.timers?.length);
  return best.state === 'present' && lasts ? { ...best, timers: [] } : best;
}

/** The signal that a policy gives to its callback. */
function judgePolicySignal(signal: External, reader: ValueReader, depth: number): TimeoutStatus | undefined {
  const run = prefixesOf(signal).find(({ step }) => step?.kind === 'callback')?.parent;
  const call = madeBy(run);
  const policy = run && policyRunBy(run);
  if (!call || !policy || policy.uncertainty) return undefined;
  const timeout = policy.guards.findLast((guard) => guard.kind === 'timeout' && guard.ends === 'by-signal');
  if (timeout?.kind === 'timeout') {
    return { state: 'present', ms: timeout.ms, setAt: timeout.at, covers: 'total', perAttempt: false };
  }
  // With no timeout of its own, it passes on the signal that it was given.
  const given = optionOf(call, 1);
  return judgeSignal(
    given.some(({ kind }) => kind === 'object') ? optionOf(call, 1, 'signal') : given,
    reader,
    depth + 1,
  );
}
