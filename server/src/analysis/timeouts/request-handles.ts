import ts from 'typescript';
import type { LibraryCall } from '../clients/library-call';
import { optionAt } from '../clients/options';
import { numberFrom, type ValueReader } from '../graph/value-reader';
import { timerDelay } from '../guards/race';
import { callsWithin } from '../../syntax/file-index';
import {
  accessOn,
  calleeName,
  chainedCalls,
  isAssignment,
  keyOf,
  spanOf,
  withWrappers,
} from '../../syntax/nodes';
import { declarationOf, referencesTo } from '../../syntax/scopes';
import { reachableFrom } from '../search';
import { argumentOf, evaluate } from '../values/evaluate';
import { invocationOf, pointOf } from '../values/frames';
import { ofKind, type Invocation, type Values } from '../values/value';
import { isOn } from './bounds';
import { takersOf } from './controllers';
import { ABSENT, unknown, type TimeoutStatus } from './timeout-status';

const ENDS_REQUEST = /^(destroy|abort)$/;

/** The other mentions of the variable that an expression is stored in. */
export function laterMentionsOf(node: ts.Node): ts.Identifier[] {
  const { parent } = withWrappers(node);
  const name = isAssignment(parent) ? parent.left : undefined;
  const declaration =
    name && ts.isIdentifier(name) ? declarationOf(name) : ts.isVariableDeclaration(parent) && parent;
  return declaration ? referencesTo(declaration).filter((reference) => reference !== name) : [];
}

/** The methods that are called on a call's result, chained to it or through a variable. */
export function methodCallsOn({ node, frame }: Invocation): Invocation[] {
  const chain = chainedCalls(node);
  const later = laterMentionsOf(chain.at(-1) ?? node).flatMap(chainedCalls);
  return [...chain, ...later].map((call) => invocationOf(pointOf(call, frame)));
}

/** A raw request's `timeout` is only an event: something has to hear it and destroy the request. */
export function judgeListener(found: LibraryCall, reader: ValueReader): TimeoutStatus {
  const methods = methodCallsOn(found.call);
  const named = (pattern: RegExp): Invocation[] =>
    methods.filter(({ node }) => pattern.test(calleeName(node) ?? ''));
  const timer = named(ENDS_REQUEST)
    .flatMap((end) => takersOf(end))
    .find((taker) => timerDelay(taker));
  if (timer) {
    return {
      state: 'present',
      ms: numberFrom(timerDelay(timer) ?? []),
      setAt: spanOf(timer.node),
      covers: 'total',
      perAttempt: true,
    };
  }

  const [setter] = named(/^setTimeout$/);
  const option = optionAt(found, 'call', 'timeout', reader).find(
    ({ node, values }) => node && values.some(isOn),
  );
  const setting = setter ? { node: setter.node, values: argumentOf(setter, 0) } : option;
  const listeners = [
    ...named(/^(on|once)$/).filter(({ args }) => /^(timeout|socket)$/.test(keyOf(args[0]) ?? '')),
    ...named(/^setTimeout$/),
  ];
  const listener = listeners.find((each) => endsRequest(argumentOf(each, 1)));
  const ms = setting && numberFrom(setting.values);
  if (listener)
    return {
      state: 'present',
      ms,
      setAt: spanOf(setting?.node ?? listener.node),
      covers: 'idle',
      perAttempt: true,
    };

  const last = chainedCalls(found.call.node).at(-1) ?? found.call.node;
  const isHandedOn =
    ts.isReturnStatement(withWrappers(last).parent) ||
    laterMentionsOf(last).some((mention) => !accessOn(mention) && !isPiped(mention));
  if (isHandedOn) return unknown('the request is handed to other code');
  if (!setting?.node) return ABSENT;
  const reason = 'timeout only raises an event, and no listener destroys the request';
  return { state: 'ineffective', flaw: 'incomplete-option', reason, at: spanOf(setting.node), ms };
}

function isPiped({ parent }: ts.Node): boolean {
  return ts.isCallExpression(parent) && /^(pipe|pipeline)$/.test(calleeName(parent) ?? '');
}

function endsRequest(listeners: Values): boolean {
  if (listeners.some(({ kind }) => kind === 'external')) return true;
  const functions = reachableFrom(
    ofKind(listeners, 'function'),
    ({ node, closure }) =>
      callsWithin(node).flatMap((call) => ofKind(evaluate(call.expression, closure), 'function')),
    ({ node }) => node,
  );
  for (const { node } of functions)
    if (callsWithin(node).some((call) => ENDS_REQUEST.test(calleeName(call) ?? ''))) return true;
  return false;
}
