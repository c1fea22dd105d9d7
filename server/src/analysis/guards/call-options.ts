import { generatedPolicy } from '../../catalog/policies/generated-policy';
import type { PolicyEntry } from '../../catalog/policy-entry';
import type { Guard } from '../inventory';
import { calleeName, spanOf } from '../../syntax/nodes';
import { numberIn, ofKind, stringsIn, type Invocation } from '../values/value';
import { optionOf } from './settings';

/** The generated policy takes a fallback with each call, which may also change or drop a protection. */
export function withCallOptions(guards: Guard[], call: Invocation, entry: PolicyEntry): Guard[] {
  const isSignalOnly = entry === generatedPolicy || undefined;
  const isRead = calleeName(call.node) === 'read';
  const isSet = (option: string): boolean => optionOf(call, 1, option).some(({ kind }) => kind !== 'nothing');
  const hasFallback =
    calleeName(call.node) !== 'run' &&
    (optionOf(call, 1, 'fallback').some(({ kind }) => kind === 'function') ||
      optionOf(call, 1, 'lastGood').some(({ kind }) => kind === 'array'));
  const isOff = (option: string): boolean =>
    ofKind(optionOf(call, 1, option), 'constant').some(({ value }) => !value);
  const isLeftOut = {
    timeout: isOff('timeoutMs'),
    bulkhead: isOff('bulkhead'),
    retry: isOff('retries') || !isRead,
  } as Partial<Record<Guard['kind'], boolean>>;
  // A key that is worked out at run time is taken to differ from every other call's.
  const key = isSet('key') && (stringsIn(optionOf(call, 1, 'key'))[0] ?? `call at ${call.node.getStart()}`);
  const own: Guard[] =
    isSet('timeoutMs') && !isLeftOut.timeout
      ? [
          {
            kind: 'timeout',
            at: spanOf(call.node),
            library: entry.id,
            ms: numberIn(optionOf(call, 1, 'timeoutMs')),
            ends: 'by-signal',
          },
        ]
      : [];
  return [
    ...(hasFallback ? [{ kind: 'fallback' as const, at: spanOf(call.node), library: entry.id }] : []),
    ...guards
      .filter(({ kind }) => !isLeftOut[kind] && !(kind === 'timeout' && own.length > 0))
      .map((guard) =>
        key && (guard.kind === 'breaker' || guard.kind === 'bulkhead') ? { ...guard, key } : guard,
      ),
    ...own,
  ].map((guard) => (guard.kind === 'timeout' && isSignalOnly ? { ...guard, isSignalOnly } : guard));
}
