import type { PolicyEntry, Setting } from '../policy-entry';

const option = (name: string, otherwise?: number): Setting => ({ argument: 1, option: name, otherwise });

export const opossum: PolicyEntry = {
  id: 'opossum',
  packages: ['opossum'],
  runMethods: ['fire'],
  observers: ['on', 'once', 'addListener', 'opened', 'halfOpen', 'stats'],
  breaker: {
    countsUnfinished: true,
    optionsArgument: 1,
    options: {
      minimumCalls: { name: 'volumeThreshold' },
      threshold: { name: 'errorThresholdPercentage', times: 100 },
      openMs: { name: 'resetTimeout' },
    },
    jitter: { mechanism: 'drawn-open-time', option: 'resetTimeout' },
    filter: { mechanism: 'predicate-option', option: 'errorFilter' },
    listener: {
      mechanism: 'events',
      method: 'on',
      states: { open: 'open', halfOpen: 'half-open', close: 'closed' },
    },
  },
  forms: [
    {
      path: /\(\)/,
      runs: /(\.(fire|call)\(\))?/,
      fires: 'fire',
      errorFilter: { argument: 1, options: ['errorFilter'], countsAll: /nothing/ },
      provides: [
        {
          kind: 'breaker',
          settings: {
            windowMs: [option('rollingCountTimeout', 10_000)],
            minimumCalls: [option('volumeThreshold', 0)],
            threshold: [{ ...option('errorThresholdPercentage', 50), times: 0.01 }],
            openMs: [option('resetTimeout', 30_000)],
            jitter: [{ otherwise: 0 }],
            probes: [{ otherwise: 1 }],
          },
        },
        { kind: 'bulkhead', limit: option('capacity', Infinity), queue: { otherwise: 0 } },
        { kind: 'timeout', ms: option('timeout', 10_000), ends: 'wait' },
      ],
    },
  ],
};
