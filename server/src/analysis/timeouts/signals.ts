import { COMBINES_SIGNALS } from '../../catalog/helpers';
import { numberFrom, type ValueReader } from '../graph/value-reader';
import { optionOf } from '../guards/settings';
import { policyRunBy } from '../guards/surroundings';
import { spanOf } from '../../syntax/nodes';
import type { Project } from '../project';
import { recursion } from '../search';
import { argumentOf } from '../values/evaluate';
import { elementsOf } from '../values/members';
import { GLOBALS, madeBy, prefixesOf, type External, type Value, type Values } from '../values/value';
import { judgeController, isController } from './controllers';
import { signalsFollowedBy } from './followed-signals';
import { ABSENT, acrossBranches, FORWARDED, strongest, unknown, type TimeoutStatus } from './timeout-status';

const FROM_ELSEWHERE = unknown('its signal comes from code that Seawall cannot follow');

type Judge = (signals: Values) => TimeoutStatus;

/** Whether a signal ends the call in time. */
export function judgeSignal(signals: Values, reader: ValueReader, project: Project): TimeoutStatus {
  const judge: Judge = (each) => acrossBranches(reader.read(each).map((signal) => judgeOnce(signal)));
  const judgeOnce = recursion(
    project,
    () => FROM_ELSEWHERE,
    (signal: Value) => judgeOne(signal, reader, judge),
  );
  return judge(signals);
}

function judgeOne(signal: Value, reader: ValueReader, judge: Judge): TimeoutStatus {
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
    return firstToAbort(parts.map((part) => judge([part])));
  }
  const controller =
    signal.path.endsWith('.signal') && isController(signal.parent) ? madeBy(signal.parent) : undefined;
  if (!controller) return judgePolicySignal(signal, judge) ?? FROM_ELSEWHERE;
  const own = judgeController(controller);
  if (own.state === 'present') return own;
  const followed = signalsFollowedBy(controller).map((each) => judge(each));
  return firstToAbort([own, ...followed]);
}

function firstToAbort(statuses: TimeoutStatus[]): TimeoutStatus {
  const best = strongest(statuses);
  // Clearing a controller's timer does not stop a timeout signal beside it.
  const lasts = statuses.some((each) => each.state === 'present' && !each.timers?.length);
  return best.state === 'present' && lasts ? { ...best, timers: [] } : best;
}

/** The signal that a policy gives to its callback. */
function judgePolicySignal(signal: External, judge: Judge): TimeoutStatus | undefined {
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
  return judge(given.some(({ kind }) => kind === 'object') ? optionOf(call, 1, 'signal') : given);
}
