import { FRAMEWORKS } from '../../catalog/frameworks';
import { matches } from '../../catalog/lookup';
import { keyOf, spanOf } from '../../syntax/nodes';
import type { Holder } from '../graph/function-flow';
import type { EntryPoint } from '../inventory';
import { evaluate } from '../values/evaluate';
import { member } from '../values/members';
import { stringsIn } from '../values/value';
import { entryPoint } from './entry-point';

/** The entry point that a function is by the key that holds it, as in `{ command: 'sync', handler }`. */
export function heldEntry({ node, frame, object }: Holder): EntryPoint | undefined {
  const key = keyOf(node.name) ?? '';
  const keys = object.properties.flatMap(({ name }) => keyOf(name) ?? []);
  for (const { id: framework, properties = [] } of FRAMEWORKS) {
    for (const { kind, beside, ...convention } of properties) {
      const naming = keys.find((each) => matches(beside, each));
      if (!matches(convention.key, key) || (beside && !naming)) continue;
      const [label = key] = naming ? stringsIn(member(evaluate(object, frame), naming)) : [];
      return entryPoint({ kind, framework, at: spanOf(node.name ?? node) }, label);
    }
  }
  return undefined;
}
