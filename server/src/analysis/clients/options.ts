import type { OptionScope as OptionPlace } from '../../catalog/client-entry';
import type { ValueReader } from '../graph/value-reader';
import { resolve } from '../graph/resolve';
import { receiverOf } from '../../syntax/nodes';
import { argumentOf, evaluate } from '../values/evaluate';
import { member, MISSING, type Slot } from '../values/members';
import { overlay } from '../values/objects';
import { UNKNOWN, type Values } from '../values/value';
import { requestMadeBy } from './address';
import { isNamedLikeOptions, type LibraryCall } from './library-call';
import { optionsArgumentOf } from './options-argument';

/** An option of the call or of its client. A number stands for another argument of the call. */
export function optionAt(
  found: LibraryCall,
  on: OptionPlace | number,
  option: string,
  reader: ValueReader,
): Slot[] {
  if (typeof on === 'number') return reader.option(argumentOf(found.call, on), option);
  return on === 'call' ? callOption(found, option, reader) : clientOption(found, option, reader);
}

function callOption(found: LibraryCall, option: string, reader: ValueReader): Slot[] {
  const { call, form } = found;
  if (form.signatures) return atPlace(found, option, reader);
  if (form.options === undefined) return MISSING;
  const inArgument = (index: number): Slot[] => {
    const slots = reader.option(argumentOf(call, index), option);
    return mayBeOptions(found, index) ? slots : slots.flatMap((slot) => (slot.node ? [slot] : MISSING));
  };
  const from = form.optionsFloat?.from;
  const { options } = form;
  if (from === undefined)
    return overlay([
      () => (form.url === 0 ? inRequest(argumentOf(call, 0), option, reader) : MISSING),
      () => inArgument(options),
    ]);
  return overlay(call.args.slice(from).map((_, offset) => () => inArgument(from + offset)));
}

/** Where the position is uncertain, an option in any argument that may hold the options makes it unknown. */
function atPlace(found: LibraryCall, option: string, reader: ValueReader): Slot[] {
  const indexes = optionsArgumentOf(found)?.indexes ?? [];
  const slots = indexes.flatMap((index) => reader.option(argumentOf(found.call, index), option));
  if (slots.every(({ isMissing }) => isMissing)) return MISSING;
  return indexes.length === 1 ? slots : [{ values: UNKNOWN }];
}

/** A Request, in the place of a URL, brings its own method and signal. */
function inRequest(targets: Values, option: string, reader: ValueReader): Slot[] {
  if (option !== 'signal' && option !== 'method') return MISSING;
  const found = resolve(targets).flatMap((target): Slot[] => {
    const made = requestMadeBy(target);
    if (made) return reader.option(argumentOf(made, 1), option);
    const type = target.kind === 'parameter' && target.path === '' ? target.node.type?.getText() : undefined;
    return type === 'Request' ? [{ values: [target] }] : MISSING;
  });
  return found.length > 0 ? found : MISSING;
}

/** Whether an argument that cannot be seen into is likely to be the options. */
function mayBeOptions({ call, entry, form: { options = 0 } }: LibraryCall, index: number): boolean {
  const argument = call.args[index];
  if (!argument || index < options) return index === options;
  if (index === 0 || isNamedLikeOptions(argument)) return true;
  if (entry.failure.shows !== 'callback') return index === options;
  // The callback, as in `https.get(url, resolve)`, or gRPC's metadata may stand where the options would.
  const isCallback = index === call.args.length - 1 && !argument.getText().startsWith('{');
  return !isCallback && !/meta|^md$/i.test(argument.getText());
}

function clientOption(found: LibraryCall, option: string, reader: ValueReader): Slot[] {
  const { client, entry } = found;
  const overridden = entry.isConfiguredBySubclass && ownMember(found, option, reader);
  if (overridden) return [overridden];
  const layers = client.creations.map(
    ({ options }) =>
      () =>
        options ? reader.option(options, option) : MISSING,
  );
  return overlay(client.declaredAt ? [() => [{ values: UNKNOWN }], ...layers] : layers);
}

/** What a subclass puts in the place of its base's member. */
function ownMember({ call, client }: LibraryCall, name: string, reader: ValueReader): Slot | undefined {
  const node = receiverOf(call.node);
  const values = (node ? member(evaluate(node, call.frame), name) : []).filter(
    (value) => value.kind !== 'external' || value.module !== client.value.module,
  );
  return values.length > 0 ? { node, values: reader.read(values) } : undefined;
}

/** The slots in which the option is written out, on the call or else on the client. */
export function writtenOption(found: LibraryCall, option: string, reader: ValueReader): Slot[] {
  const own = callOption(found, option, reader).filter(({ node }) => node);
  return own.length > 0 ? own : clientOption(found, option, reader).filter(({ node }) => node);
}
