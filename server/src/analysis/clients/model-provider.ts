import { packageNameOf } from '../../catalog/lookup';
import type { ValueReader } from '../graph/value-reader';
import { argumentOf } from '../values/evaluate';
import { madeBy, type External, type Values } from '../values/value';
import type { LibraryCall } from './library-call';
import { writtenOption } from './options';

export interface Provider {
  service?: string;
  /** What its maker was given in the place of the usual address. */
  addresses: Values;
}

/** The provider of the model that a call is given, where all its models are known to come from one package. */
export function providerOf(found: LibraryCall, reader: ValueReader): Provider | undefined {
  const { providers } = found.entry;
  if (!providers) return undefined;
  const values = reader.read(writtenOption(found, providers.option, reader).flatMap((slot) => slot.values));
  const models = values.filter((value) => value.kind === 'external');
  const [name, rival] = new Set(models.map(({ module }) => packageNameOf(module)));
  if (!name || rival || models.length < values.length) return undefined;
  const addresses = models.flatMap(stepsTo).flatMap((step) => {
    const made = madeBy(step);
    const slots =
      made && /^create\w+\(\)$/.test(step.path) ? reader.option(argumentOf(made, 0), providers.address) : [];
    return slots.flatMap((slot) => (slot.isMissing ? [] : slot.values));
  });
  return { service: addresses.length > 0 ? undefined : providers.services[name], addresses };
}

function stepsTo(value: External): External[] {
  return value.parent ? [...stepsTo(value.parent), value] : [value];
}
