import type { Bound } from '../../catalog/client-entry';
import { libraryCallsAt, type LibraryCall } from '../clients/library-call';
import { optionAt } from '../clients/options';
import { ValueReader } from '../graph/value-reader';
import type { TimeoutInput } from '../inventory';
import { callsWithin } from '../../syntax/file-index';
import { calleeName, spanOf } from '../../syntax/nodes';
import { bodyReadsOf } from '../timeouts/bodies';
import { judgeBound } from '../timeouts/bounds';
import { evaluate } from '../values/evaluate';
import { pointOf, type Frame } from '../values/frames';
import { positionOf } from '../values/parameters';
import { ofKind, type Invocation, type Values } from '../values/value';

/** Where a wrapper, whose frame is open, takes a bound from the caller that starts `run`. */
export function timeoutInputOf(inner: Invocation, wrapper: Frame, run: Invocation): TimeoutInput | undefined {
  const [found] = libraryCallsAt(inner);
  const forwarded = found && forwardedInput(found, wrapper);
  if (forwarded?.takes === 'milliseconds') return forwarded;
  // The wrapper's own timeout comes first, unless its timer is cleared before this caller reads the body.
  const missesBody =
    callsWithin(inner.frame.owner).some((call) => calleeName(call) === 'clearTimeout') &&
    found?.entry.failure.shows === 'resolves' &&
    bodyReadsOf(run).inCallers.length > 0;
  return (missesBody ? forwarded : undefined) ?? timerInput(inner, wrapper) ?? forwarded;
}

/** The parameter that the wrapper hands to the first of the library's own options that it forwards. */
function forwardedInput(found: LibraryCall, wrapper: Frame): TimeoutInput | undefined {
  const bounds: Bound[] = found.form.bounds ?? found.entry.bounds;
  const inputs = bounds.flatMap((bound): TimeoutInput[] => {
    if (bound.mechanism !== 'number-option' && bound.mechanism !== 'signal-option') return [];
    const reader = new ValueReader('one-caller');
    if (judgeBound(bound, found, reader).state !== 'unknown') return [];
    const given = optionAt(found, bound.on, bound.option, reader).flatMap(({ values }) => values);
    const place = parameterIn(given, wrapper);
    return place
      ? [{ ...place, takes: bound.mechanism === 'signal-option' ? 'signal' : 'milliseconds' }]
      : [];
  });
  return inputs[0];
}

/** The parameter that sets the wrapper's own timer or timeout signal. */
function timerInput(inner: Invocation, wrapper: Frame): TimeoutInput | undefined {
  for (
    let frame: Frame | undefined = inner.frame;
    frame?.closure;
    frame = frame.call?.frame ?? frame.closure
  ) {
    for (const call of callsWithin(frame.owner)) {
      const [first, second] = call.arguments ?? [];
      const aborts = calleeName(call) === 'setTimeout' && /abort/i.test(first?.getText() ?? '');
      const delay = aborts ? second : call.expression.getText() === 'AbortSignal.timeout' ? first : undefined;
      const place = delay && parameterIn(evaluate(delay, pointOf(delay, frame).frame), wrapper);
      if (place) return { ...place, takes: 'milliseconds', timerDelay: spanOf(delay) };
    }
    if (frame === wrapper) break;
  }
  return undefined;
}

function parameterIn(values: Values, wrapper: Frame): Pick<TimeoutInput, 'argument' | 'option'> | undefined {
  const parameter = ofKind(values, 'parameter').find(
    ({ frame, path, node }) => frame === wrapper && !/[(<*]/.test(path) && !node.dotDotDotToken,
  );
  return (
    parameter && { argument: positionOf(parameter.node), option: parameter.path.split('.').filter(Boolean) }
  );
}
