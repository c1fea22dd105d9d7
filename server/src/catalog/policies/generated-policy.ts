import type { PolicyEntry, Setting } from '../policy-entry';

/** In a function's comment, it marks the factory of the policy module that the quick-fix writes. */
export const POLICY_MARKER = '@seawall-policy';

const option = (name: string): Setting => ({ argument: 0, option: name });

export const generatedPolicy: PolicyEntry = {
  id: 'seawall',
  packages: [POLICY_MARKER],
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
        {
          kind: 'breaker',
          when: option('breaker'),
          settings: {
            window: [option('breaker.window')],
            minimumCalls: [option('breaker.minimumCalls')],
            threshold: [option('breaker.threshold')],
            openMs: [option('breaker.openMs')],
            jitter: [option('breaker.jitter')],
            probes: [option('breaker.probes')],
          },
        },
        { kind: 'retry', when: option('retries'), attempts: { ...option('retries'), plus: 1 } },
        { kind: 'timeout', ms: option('timeoutMs'), ends: 'by-signal' },
      ],
    },
  ],
};
