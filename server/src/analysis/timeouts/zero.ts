import type { Bound } from '../../catalog/client-entry';
import type { LibraryCall } from '../clients/library-call';
import { optionAt } from '../clients/options';
import type { ValueReader } from '../graph/value-reader';
import type { Values } from '../values/value';
import { settingsOf } from './client-settings';

/** Whether the first bound that is written is 0, whatever the later ones say. */
export function isZeroInForce(bounds: Bound[], found: LibraryCall, reader: ValueReader): boolean {
  const written = bounds.map((bound) => valuesOf(bound, found, reader)).find(({ length }) => length > 0);
  return written?.every((value) => value.kind === 'constant' && value.value === 0) ?? false;
}

function valuesOf(bound: Bound, found: LibraryCall, reader: ValueReader): Values {
  if (bound.mechanism === 'setter')
    return settingsOf(found, bound.member, bound.style).flatMap(({ values }) => reader.read(values));
  if (bound.mechanism !== 'number-option') return [];
  return optionAt(found, bound.on, bound.option, reader).flatMap(({ values, isMissing }) =>
    isMissing ? [] : values,
  );
}
