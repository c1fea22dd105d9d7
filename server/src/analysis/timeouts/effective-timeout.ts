import ts from 'typescript';
import { isOneOff } from '../entry-points/traffic';
import type { LibraryCall } from '../clients/library-call';
import { runsOnce } from '../graph/lifetime';
import { numberFrom, ValueReader } from '../graph/value-reader';
import type { CallChain } from '../chains/call-chains';
import type { Timeout, TimeoutGuard } from '../inventory';
import { callsOf } from '../../syntax/file-index';
import { accessOn, ownerOf, spanOf, withWrappers, type Owner } from '../../syntax/nodes';
import { perNode } from '../../syntax/per-node';
import { referencesTo } from '../../syntax/scopes';
import { argumentOf, evaluate } from '../values/evaluate';
import { invocationOf, type Frame } from '../values/frames';
import { isGlobal, type Invocation } from '../values/value';
import { bodyReadsOf } from './bodies';
import { isController, judgeController } from './controllers';
import { expiresBetweenAttempts, replacedDeadline } from './lost-deadlines';
import {
  isModelStream,
  pipeThatLosesErrors,
  streamCutBy,
  unwatchedChunkReadsOf,
  unwatchedReadsOf,
} from './streams';
import { ownTimeout } from './own-timeout';
import { earlyClear, readAfterClear, readAfterHelper } from './timer-lifetime';
import { toTimeout, type Present } from './timeout-status';
import { signalOfUnheldRequest } from './unheld-request';

type Ineffective = Extract<Timeout, { state: 'ineffective' }>;

/** What bounds a call in the end, given its own options and everything around it on its chains. */
export function effectiveTimeout(calls: [LibraryCall, ...LibraryCall[]], chains: CallChain[]): Timeout {
  const status = ownTimeout(calls, new ValueReader('all-callers'));
  const restsOnSignal =
    status.state === 'present' ? status.started : status.state !== 'unknown' || status.isMixed;
  const replaced = restsOnSignal && replacedDeadline(calls[0]);
  if (replaced && !hasOwnTimeout(calls[0])) return replaced;
  if (status.state === 'present') {
    const timeout = checkPresent(status, calls[0], chains);
    const overall = status.overall && checkPresent(status.overall, calls[0], chains);
    const holds = overall?.state === 'present' && !overall.untimedBodyAt;
    if (timeout.state !== 'present' || !holds) return timeout;
    return { ...timeout, overallMs: overall.ms, cutsStream: overall.cutsStream };
  }
  if (status.state === 'unknown') return toTimeout(status);

  const guards = chains.map((chain) => chain.guards.filter((guard) => guard.kind === 'timeout'));
  // Where the client offers no plain way to end a request, freeing the caller is what can be asked.
  const suffices = ({ ends, isSignalOnly }: TimeoutGuard): boolean =>
    ends === 'request' || (calls[0].entry.remedy !== undefined && !isSignalOnly);
  const ending = guards.map((each) => each.find(suffices));
  if (ending[0] && ending.every(Boolean)) {
    return { state: 'present', ms: ending[0].ms, setAt: ending[0].at, covers: 'total', perAttempt: false };
  }
  if (status.state === 'ineffective') return status;
  const guard = guards.every((each) => each.length > 0) ? guards[0]?.at(-1) : undefined;
  const flaw = unusedSignal(calls[0].call) ?? (guard && flawOf(guard));
  return flaw ? { ...flaw, defaultMs: status.defaultMs } : status;
}

function checkPresent(status: Present, found: LibraryCall, chains: CallChain[]): Timeout {
  const { call, entry } = found;
  const { started, timers = [], ms } = status;
  if (started && runsOnce(started.frame) && !isUsedOnce(call, started, chains)) {
    return { state: 'reused', at: spanOf(started.node), ms };
  }
  if (started && expiresBetweenAttempts(call, started))
    return { state: 'reused', at: spanOf(started.node), ms, byAttempts: true };
  const clear = earlyClear(call, timers);
  if (clear) {
    const reason = 'its timer is cleared before the call is awaited';
    return { state: 'ineffective', flaw: 'timer-cleared-early', reason, at: spanOf(clear), ms };
  }
  const lost = status.perAttempt ? undefined : signalOfUnheldRequest(found);
  if (lost) {
    const reason = "Node's fetch loses the signal of a Request that nothing holds";
    return {
      state: 'ineffective',
      flaw: 'unheld-request',
      reason,
      at: spanOf(lost),
      ms,
      defaultMs: entry.defaultTimeout?.ms,
    };
  }
  const timeout = toTimeout(status) as Present;
  const cut = streamCutBy(status, found);
  if (cut && ms !== undefined)
    return { ...timeout, cutsStream: { ms, at: spanOf(cut), setAt: status.setAt } };
  if (isModelStream(found)) {
    const { loops, others } = unwatchedReadsOf(found);
    const [first] = [...loops, ...others];
    return first ? { ...timeout, untimedBodyAt: spanOf(first), streamReadsAt: loops.map(spanOf) } : timeout;
  }
  const pipe = pipeThatLosesErrors(found);
  if (pipe) return { ...timeout, untimedBodyAt: spanOf(pipe), isLostInPipe: true };
  const read = untimedRead(status, found);
  return read ? { ...timeout, untimedBodyAt: spanOf(read) } : timeout;
}

function untimedRead({ covers, timers = [] }: Present, found: LibraryCall): ts.Node | undefined {
  const { call, entry, form } = found;
  if (covers === 'headers') return firstBodyRead(call, form.returns);
  if (timers.length === 0 || (entry.failure.shows !== 'resolves' && form.pinnedBody === undefined))
    return undefined;
  const { here, inCallers } = bodyReadsOf(call);
  const chunks = unwatchedChunkReadsOf(
    found,
    timers.map(({ node }) => node),
  );
  const isHere = (read: ts.Node): boolean => ownerOf(read) === ownerOf(call.node);
  return (
    readAfterClear(call, timers, {
      here: [...here, ...chunks.filter(isHere)],
      inCallers: [...inCallers, ...chunks.filter((read) => !isHere(read))],
    }) ?? readAfterHelper(call, timers)
  );
}

/** Whether the client's own option or default holds, whatever becomes of the signal. */
function hasOwnTimeout(found: LibraryCall): boolean {
  const bounds = (found.form.bounds ?? found.entry.bounds).filter(
    ({ mechanism }) => mechanism !== 'signal-option',
  );
  const { state } = ownTimeout(
    [{ ...found, form: { ...found.form, bounds } }],
    new ValueReader('all-callers'),
  );
  return state === 'present' || state === 'unknown';
}

/** Shortcuts such as ky's `.json()` on the call itself are timed by the library. */
function firstBodyRead(call: Invocation, returns: LibraryCall['form']['returns']): ts.Node | undefined {
  const { here, inCallers } = bodyReadsOf(call);
  const isShortcut = (read: ts.Node): boolean => returns === 'extended-promise' && call.node.parent === read;
  return [...here, ...inCallers].find((read) => !isShortcut(read));
}

/** A script's overall deadline is made once on purpose. */
function isUsedOnce(call: Invocation, started: Invocation, chains: CallChain[]): boolean {
  return call.frame === started.frame || chains.every(({ entry }) => isOneOff(entry));
}

function flawOf({ ends, library, at, ms }: TimeoutGuard): Ineffective {
  return ends === 'by-signal'
    ? {
        state: 'ineffective',
        flaw: 'signal-not-passed',
        reason: "the policy's signal is not passed to the call",
        at,
        ms,
      }
    : {
        state: 'ineffective',
        flaw: 'race',
        reason: `the ${library} timeout frees the caller but leaves the request open`,
        at,
        ms,
      };
}

const abortVariablesIn = perNode((owner: Owner) =>
  callsOf(owner).flatMap((node) => {
    const { parent } = withWrappers(node);
    const isNamed = ts.isVariableDeclaration(parent) && ts.isIdentifier(parent.name);
    return isNamed && node.getText().includes('Abort') ? { node, parent } : [];
  }),
);

/** A deadline that was set up earlier in the function and whose signal nothing takes. */
function unusedSignal(call: Invocation): Ineffective | undefined {
  for (let frame: Frame | undefined = call.frame; frame?.closure; frame = frame.closure) {
    for (const { node, parent } of abortVariablesIn(frame.owner)) {
      if (node.end > call.node.pos) continue;
      const made = invocationOf({ node, frame });
      const [value] = evaluate(node, frame);
      const mentions = referencesTo(parent);
      const isUnusedTimeout = value && isGlobal(value, 'AbortSignal.timeout()') && mentions.length === 0;
      const isUnusedController =
        isController(value) && mentions.every((each) => accessOn(each)?.name.text === 'abort');
      const timer = isUnusedController ? judgeController(made) : undefined;
      if (!isUnusedTimeout && timer?.state !== 'present') continue;
      const ms = timer?.state === 'present' ? timer.ms : numberFrom(argumentOf(made, 0));
      const reason = `the signal of ${parent.name.getText()} is not passed to the call`;
      return { state: 'ineffective', flaw: 'signal-not-passed', reason, at: spanOf(node), ms };
    }
  }
  return undefined;
}
