import type { Bound } from '../../catalog/client-entry';
import { libraryCallsAt, type LibraryCall } from '../calls/library-call';
import { optionAt } from '../calls/options';
import { Reader } from '../graph/reader';
import type { TimeoutInput } from '../inventory';
import { callsWithin } from '../syntax/file-index';
import { calleeName, spanOf } from '../syntax/nodes';
import { judgeBound } from '../timeouts/bounds';
import { evaluate } from '../values/evaluate';
import { placeOf, type Frame } from '../values/frames';
import { positionOf } from '../values/parameters';
import { ofKind, type Invocation, type Values } from '../values/value';

/** Where a wrapper, whose frame is open, takes a bound from its callers. Its own timeout comes before a signal. */
export function timeoutInputOf(inner: Invocation, wrapper: Frame): TimeoutInput | undefined {
  const [found] = libraryCallsAt(inner);
  const forwarded = found ? forwardedInputs(found, wrapper) : [];
  return (
    forwarded.find(({ takes }) => takes === 'milliseconds') ?? timerInput(inner, wrapper) ?? forwarded[0]
  );
}

/** The parameters that the wrapper hands to the library's own options. */
function forwardedInputs(found: LibraryCall, wrapper: Frame): TimeoutInput[] {
  const bounds: Bound[] = found.form.bounds ?? found.entry.bounds;
  const inputs = bounds.flatMap((bound): TimeoutInput[] => {
    if (bound.mechanism !== 'number-option' && bound.mechanism !== 'signal-option') return [];
    const reader = new Reader('apart');
    if (judgeBound(bound, found, reader).state !== 'unknown') return [];
    const given = optionAt(found, bound.on, bound.option, reader).flatMap(({ values }) => values);
    const place = parameterIn(given, wrapper);
    return place
      ? [{ ...place, takes: bound.mechanism === 'signal-option' ? 'signal' : 'milliseconds' }]
      : [];
  });
  // The catalog's first choice stands, as a number that is merely forwarded may be a weaker bound.
  return inputs.slice(0, 1);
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
      const place = delay && parameterIn(evaluate(delay, placeOf(delay, frame).frame), wrapper);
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
