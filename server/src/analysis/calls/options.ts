import type { Place as OptionPlace } from '../../catalog/client-entry';
import type { Reader } from '../graph/reader';
import { argumentOf } from '../values/evaluate';
import { MISSING, type Slot } from '../values/members';
import { overlay } from '../values/objects';
import { UNKNOWN } from '../values/value';
import type { LibraryCall } from './library-call';

/** An option of the call or of its client. A number stands for another argument of the call. */
export function optionAt(
  found: LibraryCall,
  on: OptionPlace | number,
  option: string,
  reader: Reader,
): Slot[] {
  if (typeof on === 'number') return reader.option(argumentOf(found.call, on), option);
  return on === 'call' ? callOption(found, option, reader) : clientOption(found, option, reader);
}

function callOption({ call, form }: LibraryCall, option: string, reader: Reader): Slot[] {
  const { options, optionsFloat } = form;
  if (options === undefined) return MISSING;
  if (!optionsFloat) return reader.option(argumentOf(call, options), option);
  const layers = call.args.slice(optionsFloat.from).map((_, offset) => () => {
    const index = optionsFloat.from + offset;
    const found = reader.option(argumentOf(call, index), option);
    // Only at the usual position is something opaque likely to be the options.
    return index === options ? found : found.flatMap((slot) => (slot.node ? [slot] : MISSING));
  });
  return overlay(layers);
}

function clientOption({ client }: LibraryCall, option: string, reader: Reader): Slot[] {
  const layers = client.creations.map(
    ({ options }) =>
      () =>
        options ? reader.option(options, option) : MISSING,
  );
  return overlay(client.declaredAt ? [() => [{ values: UNKNOWN }], ...layers] : layers);
}

/** The slots in which the option is written out, on the call or else on the client. */
export function writtenOption(found: LibraryCall, option: string, reader: Reader): Slot[] {
  const own = callOption(found, option, reader).filter(({ node }) => node);
  return own.length > 0 ? own : clientOption(found, option, reader).filter(({ node }) => node);
}
