import type { PolicyForm, Provision } from '../../catalog/policy-entry';
import { resolve } from '../graph/resolve';
import type { BreakerSettings, Guard } from '../inventory';
import { spanOf } from '../../syntax/nodes';
import { query } from '../query';
import { reachableFrom } from '../search';
import { argumentOf } from '../values/evaluate';
import { policyOf, type Policy } from '../values/policy-values';
import { ofKind, type Invocation } from '../values/value';
import { numberOf, readSetting } from './settings';

/** The policies that a composed one is made of, outermost first. `undefined` is a part that cannot be read. */
export function partsOf(policy: Policy): (Policy | undefined)[] {
  const inner = (each: Policy | undefined): (Policy | undefined)[] =>
    each && isComposed(each)
      ? each.made.args.map((_, index) =>
          ofKind(resolve(argumentOf(each.made, index)), 'external')
            .map(policyOf)
            .find(Boolean),
        )
      : [];
  // A plain policy counts each time that it is named, and a composed one is opened once.
  const parts = reachableFrom([policy], inner, (each) => (each && isComposed(each) ? each.made : {}));
  return [...parts].filter((each) => !each || !isComposed(each));
}

function isComposed({ form }: Policy): boolean {
  return form.provides === 'arguments';
}

/** What one policy, not a composed one, does. Outermost first. */
export function guardsOf({ entry, form, made }: Policy): Guard[] {
  return guardsMadeBy(made, entry.id, form);
}

const guardsMadeBy = query((made: Invocation, library: string, { provides }: PolicyForm): Guard[] =>
  provides === 'arguments' ? [] : provides.flatMap((provision) => guardFrom(provision, made, library) ?? []),
);

function guardFrom(provision: Provision, made: Invocation, library: string): Guard | undefined {
  const switchedTo = provision.when && readSetting(made, provision.when);
  if (switchedTo === 'off' || switchedTo === 0) return undefined;
  const common = { at: spanOf(made.node), library };
  switch (provision.kind) {
    case 'fallback':
      return { kind: 'fallback', ...common };
    case 'timeout': {
      const ms = readSetting(made, provision.ms);
      return ms === 'off' || ms === 0
        ? undefined
        : { kind: 'timeout', ...common, ms: numberOf(ms), ends: provision.ends };
    }
    case 'retry': {
      const attempts = numberOf(readSetting(made, provision.attempts));
      const backoffMs = provision.backoffMs && numberOf(readSetting(made, provision.backoffMs));
      return { kind: 'retry', ...common, attempts: attempts === Infinity ? 'endless' : attempts, backoffMs };
    }
    case 'bulkhead': {
      const limit = numberOf(readSetting(made, provision.limit));
      const queue = numberOf(readSetting(made, provision.queue));
      if (limit === Infinity) return undefined;
      return queue === Infinity
        ? { kind: 'limiter', ...common, limit }
        : { kind: 'bulkhead', ...common, limit, queue };
    }
    case 'breaker': {
      const entries = Object.entries(provision.settings).flatMap(([name, settings]) => {
        const number = settings
          .map((setting) => numberOf(readSetting(made, setting)))
          .find((each) => each !== undefined);
        return number === undefined ? [] : [[name, number]];
      });
      return { kind: 'breaker', ...common, settings: Object.fromEntries(entries) as BreakerSettings };
    }
  }
}
