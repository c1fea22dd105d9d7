import type { PolicyForm, Provision } from '../../catalog/policy-entry';
import { resolve } from '../graph/resolve';
import type { BreakerSettings, Guard } from '../inventory';
import { spanOf } from '../../syntax/nodes';
import { query } from '../query';
import { argumentOf } from '../values/evaluate';
import { policyOf, type Policy } from '../values/policy-values';
import { ofKind, type Invocation } from '../values/value';
import { numberOf, readSetting } from './settings';

const MAX_COMPOSITION_DEPTH = 4;

/** The policies that a composed one is made of, outermost first. `undefined` is a part that cannot be read. */
export function partsOf(policy: Policy, depth = 0): (Policy | undefined)[] {
  if (policy.form.provides !== 'arguments') return [policy];
  return policy.made.args.flatMap((_, index) => {
    const part = ofKind(resolve(argumentOf(policy.made, index)), 'external')
      .map(policyOf)
      .find(Boolean);
    return part && depth < MAX_COMPOSITION_DEPTH ? partsOf(part, depth + 1) : [undefined];
  });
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
