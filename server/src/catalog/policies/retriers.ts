import type { PolicyEntry, PolicyForm } from '../policy-entry';

const retrying = (path: RegExp, attempts: string, otherwise: number, plus: number): PolicyForm => ({
  path,
  runs: /(?:)/,
  errorFilter: { argument: 1, options: ['shouldRetry', 'retry'], countsAll: /nothing/ },
  provides: [
    {
      kind: 'retry',
      attempts: { argument: 1, option: attempts, otherwise, plus },
      backoffMs: { argument: 1, option: 'minTimeout', otherwise: 1000 },
    },
  ],
});

export const retriers: PolicyEntry[] = [
  { id: 'p-retry', packages: ['p-retry'], forms: [retrying(/\(\)/, 'retries', 10, 1)] },
  { id: 'async-retry', packages: ['async-retry'], forms: [retrying(/\(\)/, 'retries', 10, 1)] },
  {
    id: 'exponential-backoff',
    packages: ['exponential-backoff'],
    forms: [retrying(/backOff\(\)/, 'numOfAttempts', 10, 0)],
  },
];
