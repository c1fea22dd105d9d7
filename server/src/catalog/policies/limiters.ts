import type { PolicyEntry, Provision, Setting } from '../policy-entry';

const queued = (limit: Setting): Provision => ({ kind: 'bulkhead', limit, queue: { otherwise: Infinity } });
const concurrency = (argument: number): Setting => ({ argument, option: 'concurrency', otherwise: Infinity });

export const limiters: PolicyEntry[] = [
  {
    id: 'p-limit',
    packages: ['p-limit', 'promise-limit', 'throat'],
    forms: [
      { path: /\(\)/, runs: /(\.map)?\(\)/, provides: [queued({ argument: 0 })] },
      { path: /limitFunction\(\)/, runs: /(\(\))?/, fires: '', provides: [queued(concurrency(1))] },
    ],
  },
  {
    id: 'p-queue',
    packages: ['p-queue'],
    forms: [
      {
        path: /\(\)/,
        runs: /\.add(All)?\(\)/,
        provides: [
          queued(concurrency(0)),
          { kind: 'timeout', ms: { argument: 0, option: 'timeout' }, ends: 'wait' },
        ],
      },
    ],
  },
  {
    id: 'p-map',
    packages: ['p-map', 'bluebird'],
    forms: [{ path: /(map|pMapIterable)?\(\)/, runs: /(?:)/, provides: [queued(concurrency(2))] }],
  },
  {
    id: 'bottleneck',
    packages: ['bottleneck'],
    forms: [
      {
        path: /(Group)?\(\)/,
        runs: /(\.key\(\))?\.(schedule\(\)|submit\(\)|wrap\(\)(\(\))?)/,
        provides: [
          {
            kind: 'bulkhead',
            limit: { argument: 0, option: 'maxConcurrent', otherwise: Infinity },
            queue: { argument: 0, option: 'highWater', otherwise: Infinity },
          },
        ],
      },
    ],
  },
  {
    id: 'async-mutex',
    packages: ['async-mutex'],
    forms: [
      { path: /Semaphore\(\)/, runs: /\.runExclusive\(\)/, provides: [queued({ argument: 0 })] },
      { path: /Mutex\(\)/, runs: /\.runExclusive\(\)/, provides: [queued({ otherwise: 1 })] },
    ],
  },
];
