import { chainMakerAt } from '../../catalog/clients/platforms/chains';
import { clientsOf } from '../../catalog/lookup';
import { argumentOf } from './evaluate';
import { elementsOf, member } from './members';
import { extend, ofKind, union, unionOver, type External, type Invocation, type Values } from './value';

/** A chain of steps waits on the model among them, so it is followed as that model. */
export function modelInChain(maker: External, call: Invocation): Values | undefined {
  const form = chainMakerAt(maker.module, maker.path);
  if (!form) return undefined;
  const given = argumentOf(call, 0);
  const steps = form.option
    ? member(given, form.option)
    : unionOver(given, (value) => (value.kind === 'array' ? elementsOf([value]) : [value]));
  const models = ofKind(steps, 'external').filter(({ module }) =>
    clientsOf(module).some(({ runsInChains }) => runsInChains),
  );
  if (models.length > 0) return models;
  // A step that is handed in may turn out to be the model.
  return union(ofKind(steps, 'parameter'), extend(maker, { kind: 'call', invocation: call }));
}
