import type { BreakerSettingName, PolicyEntry, Setting } from '../policy-entry';

/** In a function's comment, it marks the factory of a policy module. Alone, it marks the first release's. */
export const POLICY_MARKER = '@seawall-policy';
export const POLICY_MARKER_V2 = `${POLICY_MARKER} v2`;

const option = (name: string): Setting => ({ argument: 0, option: name });

function policyEntry(marker: string, defaults: Partial<Record<BreakerSettingName, number>>): PolicyEntry {
  const names = ['window', 'minimumCalls', 'threshold', 'openMs', 'jitter', 'probes'] as const;
  const settings = Object.fromEntries(
    names.map((name) => [name, [{ ...option(`breaker.${name}`), otherwise: defaults[name] }]]),
  );
  return {
    id: 'seawall',
    packages: [marker],
    isGenerated: true,
    breaker: {
      optionsArgument: 0,
      options: Object.fromEntries(names.map((name) => [name, { name: `breaker.${name}` }])),
      jitter: { mechanism: 'option', option: 'breaker.jitter' },
    },
    forms: [
      {
        path: /\(\)/,
        runs: /(\.\w+\(\))+/,
        provides: [
          {
            kind: 'bulkhead',
            when: option('bulkhead'),
            limit: option('bulkhead.limit'),
            queue: { otherwise: 0 },
          },
          { kind: 'breaker', when: option('breaker'), settings },
          { kind: 'retry', when: option('retries'), attempts: { ...option('retries'), plus: 1 } },
          { kind: 'timeout', ms: option('timeoutMs'), ends: 'by-signal' },
        ],
      },
    ],
  };
}

/** What the module's breaker does where a policy does not say. */
const DEFAULTS = { window: 20, minimumCalls: 10, threshold: 0.5, openMs: 5000, jitter: 0.2, probes: 1 };

export const generatedPolicy = policyEntry(POLICY_MARKER_V2, DEFAULTS);
export const releasedPolicy = policyEntry(POLICY_MARKER, {});
