import ts from 'typescript';
import type { Bound, TimeoutCover } from '../../catalog/client-entry';
import { clientsOf } from '../../catalog/lookup';
import { hasEarlierHolder } from '../clients/client-versions';
import { operationOf } from '../clients/operation';
import { optionAt, writtenOption } from '../clients/options';
import type { LibraryCall } from '../clients/library-call';
import { resolve } from '../graph/resolve';
import { numberFrom, type ValueReader } from '../graph/value-reader';
import { callsWithin } from '../../syntax/file-index';
import { calleeName, isFunction, ownerOf, spanOf } from '../../syntax/nodes';
import { truthOfValue } from '../values/conditions';
import { argumentOf, evaluate } from '../values/evaluate';
import type { Slot } from '../values/members';
import { numberIn, ofKind, type Value, type Values } from '../values/value';
import { judgeListener, methodCallsOn } from './request-handles';
import { inMilliseconds } from './seconds';
import { judgeSignal } from './signals';
import { ABSENT, acrossBranches, FORWARDED, strongest, unknown, type TimeoutStatus } from './timeout-status';
import { settingsOf } from './client-settings';

/** What one of a client's mechanisms does for a call. */
export function judgeBound(bound: Bound, found: LibraryCall, reader: ValueReader): TimeoutStatus {
  switch (bound.mechanism) {
    case 'signal-option':
      return judgeSlots(optionAt(found, bound.on, bound.option, reader), found, ({ values }) =>
        judgeSignal(values, reader, found.call.frame.project),
      );
    case 'signal-argument':
      return judgeLastArgument(found, reader);
    case 'number-option':
      return inMilliseconds(bound, judgeNumberOption(bound, found, reader));
    case 'deadline-option':
      return judgeSlots(optionAt(found, 'call', bound.option, reader), found, (slot) =>
        judgeDeadline(slot, found),
      );
    case 'setter':
      return inMilliseconds(bound, judgeSetter(bound, found, reader));
    case 'hook':
      return judgeHook(bound, found, reader);
    case 'chained':
      return strongest(
        methodCallsOn(found.call)
          .filter(({ node }) => calleeName(node) === bound.method)
          .map((call) => {
            const values = reader.read(argumentOf(call, 0));
            return bound.takes === 'signal'
              ? judgeSignal(values, reader, found.call.frame.project)
              : judgeNumber(values, call.node, 'total', true);
          }),
      );
    case 'timeout-listener':
      return judgeListener(found, reader);
    case 'transport-option': {
      const isSet = optionAt(found, bound.on, bound.option, reader).some(
        ({ node, values }) => node && values.some((value) => isOn(value) && !isPlainFetch(value)),
      );
      return isSet ? unknown(`it goes through a custom ${bound.option}`) : ABSENT;
    }
  }
}

function judgeLastArgument({ call }: LibraryCall, reader: ValueReader): TimeoutStatus {
  const last = call.args.at(-1);
  if (!last || ts.isObjectLiteralExpression(last)) return ABSENT;
  const values = argumentOf(call, call.args.length - 1);
  const isSignal =
    ofKind(values, 'external').some(({ path }) => /^AbortSignal\.|\.signal$/.test(path)) ||
    /signal(\(.*\))?( as \w+)*$/is.test(last.getText());
  return isSignal ? judgeSignal(values, reader, call.frame.project) : ABSENT;
}

/** Handing over a fetch as it is, to choose between implementations, adds no timeout. */
function isPlainFetch(value: Value): boolean {
  return (
    value.kind === 'external' &&
    clientsOf(value.module).some(({ result }) => result === 'fetch-response') &&
    /^(fetch)?$/.test(value.path)
  );
}

function judgeSlots(
  slots: Slot[],
  found: LibraryCall,
  judge: (slot: Slot & { node: ts.Node }) => TimeoutStatus,
): TimeoutStatus {
  return acrossBranches(
    slots.map(({ node, values, isMissing }) => {
      if (node) return judge({ node, values });
      if (isMissing) return ABSENT;
      if (values.some(({ kind }) => kind === 'parameter'))
        return isLeftToOwnClient(values, found) ? ABSENT : FORWARDED;
      return unknown(
        found.client.declaredAt
          ? 'its client is made in code that Seawall cannot see'
          : 'its options cannot be read',
      );
    }),
  );
}

/**
 * A function that sets up a client of its own, and takes only the request from outside, is judged by that client
 * unless a caller or a type shows that the request may bring a bound.
 */
function isLeftToOwnClient(values: Values, { client, form }: LibraryCall): boolean {
  const makers: ts.Node[] = client.creations.map(({ made }) => ownerOf(made.node));
  const isRequestOfMaker = (value: Value): boolean =>
    value.kind === 'parameter' && !value.node.type && makers.includes(value.node.parent);
  return form.options === 0 && makers.some(isFunction) && resolve(values).every(isRequestOfMaker);
}

export function isOn(value: Value): boolean {
  return truthOfValue(value) !== false && numberIn([value]) !== Infinity;
}

/** A timeout of unknown value counts as present. */
export function judgeNumber(
  values: Values,
  node: ts.Node,
  covers: TimeoutCover,
  perAttempt: boolean,
): TimeoutStatus {
  const present: TimeoutStatus = {
    state: 'present',
    ms: numberFrom(values.filter(isOn)),
    setAt: spanOf(node),
    covers,
    perAttempt,
  };
  return acrossBranches(
    values.map((value) => {
      if (value.kind !== 'parameter') return isOn(value) ? present : ABSENT;
      const isRequired =
        value.path === '' &&
        value.node.type?.kind === ts.SyntaxKind.NumberKeyword &&
        !value.node.questionToken;
      return isRequired ? present : FORWARDED;
    }),
  );
}

function judgeNumberOption(
  bound: Extract<Bound, { mechanism: 'number-option' }>,
  found: LibraryCall,
  reader: ValueReader,
): TimeoutStatus {
  const { on, option, skipsStreams, spansAttempts, needs, droppedBy, overriddenBy = option } = bound;
  const isSet = (slots: Slot[]): boolean => slots.some(({ values }) => values.some(isOn));
  const isSwitchedOff = (slot: Slot): boolean =>
    (found.entry.unsetClearsTimeout && slot.node !== undefined) ||
    slot.values.every((value) => value.kind === 'constant' && !value.value);
  if (on === 'client' && optionAt(found, 'call', overriddenBy, reader).every(isSwitchedOff)) return ABSENT;

  return judgeSlots(optionAt(found, on, option, reader), found, ({ node, values }) => {
    // An object of several timeouts is judged by the bounds that name its members.
    if (values.every(({ kind }) => kind === 'object')) return ABSENT;
    const covers = skipsStreams && operationOf(found) === 'stream' ? 'headers' : bound.covers;
    const status = judgeNumber(values, node, covers, !spansAttempts);
    if (status.state !== 'present') return status;
    const flawed = {
      state: 'ineffective',
      flaw: 'incomplete-option',
      at: spanOf(node),
      ms: status.ms,
    } as const;
    const name = option.split('.').at(-1);
    if (hasEarlierHolder(bound, found, reader)) return { ...status, covers: 'idle' };
    if (needs && ![on, 'client' as const].some((scope) => isSet(optionAt(found, scope, needs, reader)))) {
      return { ...flawed, reason: `${name} aborts nothing without ${needs.split('.').at(-1)}` };
    }
    if (droppedBy && isSet(optionAt(found, 'call', droppedBy, reader).filter((slot) => slot.node))) {
      return { ...flawed, flaw: 'ignored-option', reason: `${name} is ignored beside ${droppedBy}` };
    }
    return status;
  });
}

/** A date this early is a duration that was mistaken for one. */
const EARLIEST_DEADLINE = 1e12;

function judgeDeadline({ node, values }: Slot & { node: ts.Node }, { call }: LibraryCall): TimeoutStatus {
  const ms = values.every(({ kind }) => kind === 'constant') ? numberIn(values) : undefined;
  if (ms !== undefined && ms < EARLIEST_DEADLINE) {
    const reason = 'deadline is a point in time, so a duration fails every call at once';
    return { state: 'ineffective', flaw: 'ignored-option', reason, at: spanOf(node), ms };
  }
  const status = judgeNumber(values, node, 'total', false);
  const now = callsWithin(node).find((each) => calleeName(each) === 'now');
  const sum = now && ts.isBinaryExpression(now.parent) ? now.parent : undefined;
  const duration = sum && numberFrom(evaluate(sum.left === now ? sum.right : sum.left, call.frame));
  return status.state === 'present' ? { ...status, ms: duration } : status;
}

function judgeSetter(
  { member, style, covers, within }: Extract<Bound, { mechanism: 'setter' }>,
  found: LibraryCall,
  reader: ValueReader,
): TimeoutStatus {
  const isReplaced =
    found.entry.unsetClearsTimeout &&
    methodCallsOn(found.call).some(({ node }) => calleeName(node) === member);
  if (isReplaced) return ABSENT;
  return strongest(
    settingsOf(found, member, style).map(({ setting, values }) => {
      const given = within
        ? reader.option(values, within).flatMap((slot) => (slot.node ? slot.values : []))
        : reader.read(values);
      return judgeNumber(given, setting, covers, true);
    }),
  );
}

const SETS_BOUND = /[.{,]\s*(timeout|signal|cancelToken)\s*(:|[,}]|(\?\?|\|\|)?=(?!=))/;

function judgeHook(
  { style, name }: Extract<Bound, { mechanism: 'hook' }>,
  found: LibraryCall,
  reader: ValueReader,
): TimeoutStatus {
  const given = style === 'call' ? settingsOf(found, name, 'call') : writtenOption(found, name, reader);
  const hooks = ofKind(
    given.flatMap(({ values }) => values),
    'function',
  );
  return hooks.some(({ node }) => SETS_BOUND.test(node.getText()))
    ? unknown('a request hook may set one')
    : ABSENT;
}
