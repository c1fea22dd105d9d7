import type { PolicyEntry } from '../policy-entry';

/** These take work that has already started, or a stream of it, instead of a function. */
export const promiseOperators: PolicyEntry[] = [
  {
    id: 'p-timeout',
    packages: ['p-timeout'],
    forms: [
      {
        path: /\(\)/,
        runs: /(?:)/,
        provides: [{ kind: 'timeout', ms: { argument: 1, option: 'milliseconds' }, ends: 'wait' }],
      },
    ],
  },
  {
    id: 'rxjs',
    packages: ['rxjs'],
    unsubscribes: true,
    takesBareCount: true,
    forms: [
      {
        path: /timeout\(\)/,
        runs: /(?:)/,
        provides: [{ kind: 'timeout', ms: { argument: 0 }, ends: 'wait' }],
      },
      {
        path: /retry\(\)/,
        runs: /(?:)/,
        provides: [
          { kind: 'retry', attempts: { argument: 0, option: 'count', otherwise: Infinity, plus: 1 } },
        ],
      },
    ],
  },
];
