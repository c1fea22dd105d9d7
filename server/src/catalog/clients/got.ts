import type { Bound, ClientEntry, Decoy, OptionScope, Retries } from '../client-entry';
import { IDEMPOTENT_WRITES } from './shared-names';

const SCOPES: OptionScope[] = ['call', 'client'];

const bounds: Bound[] = [
  ...SCOPES.map((on): Bound => ({
    mechanism: 'number-option',
    on,
    option: 'timeout.request',
    covers: 'total',
  })),
  ...SCOPES.map((on): Bound => ({
    mechanism: 'number-option',
    on,
    option: 'timeout.response',
    covers: 'headers',
  })),
  ...SCOPES.map((on): Bound => ({
    mechanism: 'number-option',
    on,
    option: 'timeout.socket',
    covers: 'idle',
  })),
  { mechanism: 'hook', style: 'option', name: 'hooks.init.*' },
  { mechanism: 'hook', style: 'option', name: 'hooks.beforeRequest.*' },
];

const decoys = SCOPES.map((on): Decoy => ({
  on,
  option: 'timeout.connect',
  because: 'covers only connecting',
}));

const retries: Retries = {
  attempts: 3,
  afterTimeout: true,
  readsOnly: true,
  alsoMethods: IDEMPOTENT_WRITES,
  chosenBy: {
    methods: 'retry.methods',
    statuses: 'retry.statusCodes',
    errorCodes: 'retry.errorCodes',
    vetoes: ['retry.calculateDelay', 'hooks.beforeRetry'],
  },
  backoff: { firstMs: 1_100, factor: 2 },
  backoffOptions: ['retry.calculateDelay', 'retry.backoffLimit'],
  retryAfter: 'before-retry',
  options: SCOPES.map((on) => ({ on, option: 'retry.limit', counts: 'retries' })),
};

export const got: ClientEntry = {
  id: 'got',
  label: 'got',
  packages: ['got', 'got-cjs'],
  versions: '>=12 <17',
  evidence: 'ran',
  addressOptions: ['prefixUrl'],
  clients: [{ path: /(got)?/ }],
  derivations: [{ path: /extend\(\)/, options: 0 }],
  types: /Got/,
  calls: [
    {
      path: /(get|post|put|patch|head|delete)?/,
      firstArgument: 'object',
      url: 'url',
      options: 0,
      effect: 'by-method',
      returns: 'extended-promise',
    },
    {
      path: /(get|post|put|patch|head|delete)?/,
      url: 0,
      options: 1,
      effect: 'by-method',
      returns: 'extended-promise',
    },
    {
      path: /stream(\.(get|post|put|patch|head|delete))?/,
      url: 0,
      options: 1,
      effect: 'by-method',
      operation: 'stream',
      returns: 'handle',
      retries: { attempts: 1, afterTimeout: false, options: [] },
    },
    { path: /paginate(\.each)?/, url: 0, options: 1, effect: 'read', returns: 'iterable' },
    { path: /paginate\.all/, url: 0, options: 1, effect: 'read' },
  ],
  bounds: [...bounds, { mechanism: 'signal-option', on: 'call', option: 'signal' }],
  decoys,
  unsetClearsTimeout: true,
  retries,
  failure: { shows: 'throws', status: ['response.statusCode'] },
  socketLimits: [
    { on: 'client', option: 'agent.http.maxSockets' },
    { on: 'client', option: 'agent.https.maxSockets' },
  ],
};

/** It also takes plain numbers for `timeout` and `retry`. */
export const got11: ClientEntry = {
  ...got,
  id: 'got-11',
  packages: ['got'],
  versions: '>=9 <12',
  bounds: [
    ...bounds,
    ...SCOPES.map((on): Bound => ({ mechanism: 'number-option', on, option: 'timeout', covers: 'total' })),
    { mechanism: 'signal-option', on: 'call', option: 'signal', detectOnly: true },
  ],

  retries: {
    ...retries,
    sleepsThroughSignal: true,
    options: [
      ...retries.options,
      ...SCOPES.map((on) => ({ on, option: 'retry', counts: 'retries' as const })),
    ],
  },
};
