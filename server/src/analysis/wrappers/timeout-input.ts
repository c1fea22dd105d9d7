import type { Bound } from '../../catalog/client-entry';
import { libraryCallsAt } from '../calls/library-call';
import { Reader } from '../graph/reader';
import type { WrapperUse } from '../inventory';
import { judgeBound } from '../timeouts/bounds';
import { optionAt } from '../calls/options';
import type { Frame } from '../values/frames';
import { positionOf } from '../values/parameters';
import { ofKind, type Invocation } from '../values/value';

/** Where a wrapper, whose frame is open, takes a bound from its callers and hands it to the library. */
export function timeoutInputOf(inner: Invocation, wrapper: Frame): WrapperUse['timeoutInput'] {
  const [found] = libraryCallsAt(inner);
  const bounds: Bound[] = found ? (found.form.bounds ?? found.entry.bounds) : [];
  for (const bound of bounds) {
    if (!found || (bound.mechanism !== 'number-option' && bound.mechanism !== 'signal-option')) continue;
    const reader = new Reader('apart');
    if (judgeBound(bound, found, reader).state !== 'unknown') continue;
    const given = optionAt(found, bound.on, bound.option, reader).flatMap(({ values }) => values);
    const parameter = ofKind(given, 'parameter').find(
      ({ frame, path, node }) => frame === wrapper && !/[(<*]/.test(path) && !node.dotDotDotToken,
    );
    if (!parameter) continue;
    const takes = bound.mechanism === 'signal-option' ? 'signal' : 'milliseconds';
    return { argument: positionOf(parameter.node), option: parameter.path.split('.').filter(Boolean), takes };
  }
  return undefined;
}
