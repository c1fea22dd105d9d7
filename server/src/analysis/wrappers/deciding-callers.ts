import ts from 'typescript';
import { baseAddresses, dependenciesOf } from '../clients/dependency';
import { libraryCallsAt, type LibraryCall } from '../clients/library-call';
import { getOrCreate } from '../../collections';
import { ValueReader } from '../graph/value-reader';
import { usesOf } from '../graph/resolve';
import { LIMITS } from '../../limits';
import { conditionsOf, exitsBefore } from '../../syntax/control-flow';
import { isFunction, type CallNode } from '../../syntax/nodes';
import { query } from '../query';
import { ownTimeout } from '../timeouts/own-timeout';
import { allHold } from '../values/conditions';
import { argumentOf } from '../values/evaluate';
import type { Frame } from '../values/frames';
import type { Invocation } from '../values/value';
import { bindCaller, outermostOpen } from './binding';

/** A caller whose arguments settle a question about the library call inside a wrapper. */
export interface DecidingCaller {
  site: Invocation;
  /** The library call, in the run that this caller starts. */
  inner: Invocation;
  /** The same call before this caller was chosen, when the wrapper's own parameters were still open. */
  unbound: Invocation;
  /** The caller only forwards its own parameters, and nothing calls it. */
  isUnused: boolean;
}

interface Answer {
  isSettled: boolean;
  /** Tells apart the ways through one call site that may end differently. */
  signature: string;
  /** Set where something other than a parameter, such as a branch, leaves it open. */
  mayTurnOnArguments?: boolean;
}

export type Question = (inner: Invocation, reader: ValueReader) => Answer | 'never-runs';

const ABOUT_TIME = /time|signal|deadline|\bms\b|Ms\b/i;

export const timeoutQuestion: Question = (inner, reader) => {
  // `if (!timeoutMs) return fetch(url)` is unbounded only for the callers that take that branch.
  const conditions = [...conditionsOf(inner.node), ...exitsBefore(inner.node)];
  const runs = allHold(
    conditions.filter(({ test }) => test && ABOUT_TIME.test(test.getText())),
    inner.frame,
  );
  if (runs === false) return 'never-runs';
  const status = ownTimeout(libraryCallsAt(inner), reader);
  const isConditional = status.state === 'absent' && runs === undefined;
  const isMixed = status.state === 'unknown' && status.isMixed === true;
  return {
    isSettled: status.state !== 'unknown' && !isConditional,
    signature: status.state,
    mayTurnOnArguments: isMixed || isConditional,
  };
};

/** Also climbs past a default that a caller may override. */
export const timeoutValueQuestion: Question = (inner, reader) => {
  const answer = timeoutQuestion(inner, reader);
  const isOverridable = answer !== 'never-runs' && answer.signature === 'present' && reader.open.size > 0;
  return isOverridable ? { ...answer, isSettled: false } : answer;
};

/** As in `if (message.image) download(message.image)`, for a caller whose message has no image. */
function lacksAddress({ call, form }: LibraryCall): boolean {
  if (typeof form.url !== 'number' || !call.args[form.url]) return false;
  const given = argumentOf(call, form.url);
  return given.length > 0 && given.every(({ kind }) => kind === 'nothing');
}

export const dependencyQuestion: Question = (inner, reader) => {
  const calls = libraryCallsAt(inner);
  if (calls.every((each) => lacksAddress(each) && !baseAddresses(each, reader)[0])) return 'never-runs';
  const found = dependenciesOf(calls, reader);
  const isSettled =
    found.length === 1 &&
    found[0]?.namedBy !== 'code' &&
    !(found[0]?.namedBy === 'service' && reader.open.size > 0);
  return { isSettled, signature: found.map(({ name }) => name).join() };
};

/**
 * Climbs from a library call through its callers until each has settled the question. None are found where
 * the call settles it by itself. Each call site is passed once for each answer, never once for each path.
 */
export const decidingCallersOf = query((start: Invocation, question: Question): DecidingCaller[] => {
  const deciding: DecidingCaller[] = [];
  const seen = new Map<CallNode, Set<string>>();
  const pending = [{ site: start, inner: start, unbound: start, depth: 0 }];
  for (const { site, inner, unbound, depth } of pending) {
    const { answer, reader } = answerForOneCaller(inner, question);
    const signatures = getOrCreate(seen, site.node, () => new Set());
    if (answer === 'never-runs' || signatures.has(answer.signature)) continue;
    signatures.add(answer.signature);

    const open = outermostOpen(inner.frame);
    const climbs = !answer.isSettled && turnsOnCaller(open, inner, answer, reader, question);
    const uses = climbs ? usesOf(open).filter((use) => use.kind !== 'exported') : [];
    if (uses.length > 0 && depth >= LIMITS.wrapperDepth.value) {
      inner.frame.project.memo.cut('wrapperDepth');
      deciding.push({ site, inner, unbound, isUnused: false });
      continue;
    }
    const callers = uses.flatMap(({ kind, call }) => {
      const bound = kind === 'called' ? bindCaller(inner, open, call) : undefined;
      return bound ? [{ site: call, inner: bound, unbound: inner, depth: depth + 1 }] : [];
    });
    pending.push(...callers);
    if (callers.length === 0 && depth > 0) deciding.push({ site, inner, unbound, isUnused: climbs });
  }
  return deciding;
});

// Kept for each run, so that an edit of one caller does not ask again for all the others.
const answerForOneCaller = query((inner: Invocation, question: Question) => {
  const reader = new ValueReader('one-caller');
  return { answer: question(inner, reader), reader };
});

const answerForAllCallers = query((inner: Invocation, question: Question) =>
  question(inner, new ValueReader('all-callers')),
);

function turnsOnCaller(
  open: Frame,
  inner: Invocation,
  answer: Answer,
  reader: ValueReader,
  question: Question,
): boolean {
  const { owner } = open;
  if (!isFunction(owner)) return false;
  if ([...reader.open].some(({ frame }) => frame === open)) return true;
  if (answer.mayTurnOnArguments && owner.parameters.length > 0) return true;
  // A constructor's or factory's parameter: the callers choose the object, if there is more than one kind.
  const isMember =
    ts.isClassLike(owner.parent) ||
    ts.isPropertyDeclaration(owner.parent) ||
    open.closure?.closure !== undefined;
  if (reader.open.size === 0 || !isMember) return false;
  const joined = answerForAllCallers(inner, question);
  return (
    joined !== 'never-runs' &&
    !joined.isSettled &&
    (joined.signature !== answer.signature || joined.mayTurnOnArguments === true)
  );
}
