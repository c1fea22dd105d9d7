import type { ClientEntry, Retries } from '../client-entry';
import { IDEMPOTENT_WRITES } from './shared-names';

const retries: Retries = {
  attempts: 3,
  afterTimeout: false,
  readsOnly: true,
  alsoMethods: IDEMPOTENT_WRITES,
  chosenBy: {
    methods: 'retry.methods',
    isLowerCase: true,
    statuses: 'retry.statusCodes',
    vetoes: ['retry.shouldRetry', 'hooks.beforeRetry'],
  },
  backoff: { firstMs: 300, factor: 2 },
  backoffOptions: ['retry.delay', 'retry.backoffLimit'],
  retryAfter: 'before-retry',
  options: [
    { on: 'call', option: 'retry.limit', counts: 'retries' },
    { on: 'call', option: 'retry', counts: 'retries' },
    { on: 'client', option: 'retry.limit', counts: 'retries' },
    { on: 'client', option: 'retry', counts: 'retries' },
  ],
};

export const ky1: ClientEntry = {
  id: 'ky-1',
  label: 'ky',
  packages: ['ky', 'ky-universal'],
  versions: '>=1.2 <2',
  versionedBy: 'ky',
  evidence: 'ran',
  addressOptions: ['prefixUrl'],
  clients: [{ path: /(?:)/ }],
  derivations: [{ path: /(create|extend)\(\)/, options: 0 }],
  types: /KyInstance/,
  calls: [
    {
      path: /(get|post|put|patch|head|delete)?/,
      url: 0,
      options: 1,
      effect: 'by-method',
      returns: 'extended-promise',
    },
  ],
  takesRequest: true,
  hasPlainShortcuts: true,
  bounds: [
    { mechanism: 'number-option', on: 'call', option: 'timeout', covers: 'headers' },
    { mechanism: 'number-option', on: 'client', option: 'timeout', covers: 'headers' },
    { mechanism: 'signal-option', on: 'call', option: 'signal' },
  ],
  unsetClearsTimeout: true,
  defaultTimeout: { ms: 10_000, covers: 'headers' },
  retries,
  failure: { shows: 'throws', status: ['response.status'] },
};

/** Its timeout also covers the body in `ky(url).json()`. */
export const ky: ClientEntry = {
  ...ky1,
  id: 'ky',
  packages: ['ky'],
  versions: '>=2 <3',
  addressOptions: ['baseUrl', 'prefix'],
  bounds: [
    { mechanism: 'number-option', on: 'call', option: 'timeout', covers: 'total' },
    { mechanism: 'number-option', on: 'client', option: 'timeout', covers: 'total' },
    { mechanism: 'number-option', on: 'call', option: 'totalTimeout', covers: 'total', spansAttempts: true },
    {
      mechanism: 'number-option',
      on: 'client',
      option: 'totalTimeout',
      covers: 'total',
      spansAttempts: true,
    },
    { mechanism: 'signal-option', on: 'call', option: 'signal' },
  ],
  defaultTimeout: { ms: 10_000, covers: 'total' },
};

/** Its limit counts the first attempt. */
export const ky0: ClientEntry = {
  ...ky1,
  id: 'ky-0',
  versions: '>=0.20 <1.2',
  retries: {
    ...retries,
    attempts: 2,
    options: retries.options.map((option) => ({ ...option, counts: 'attempts' })),
  },
};
