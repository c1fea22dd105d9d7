import type { Bound, ClientEntry, Retries } from '../../client-entry';

// Google's HTTP client, under googleapis and google-auth-library. It sends through node-fetch.

/** A signal that runs out while a token is fetched makes node-fetch throw an error that no caller can catch. */
export const GAXIOS_SIGNAL: Bound = {
  mechanism: 'signal-option',
  on: 'call',
  option: 'signal',
  detectOnly: true,
};

export const GAXIOS_BOUNDS: Bound[] = [
  { mechanism: 'number-option', on: 'call', option: 'timeout', covers: 'total' },
  { mechanism: 'number-option', on: 'client', option: 'timeout', covers: 'total' },
  GAXIOS_SIGNAL,
  { mechanism: 'transport-option', on: 'client', option: 'fetchImplementation' },
  { mechanism: 'transport-option', on: 'client', option: 'adapter' },
];

/** With `retry: true`, which Google's libraries pass. It sleeps 100 ms, 500 ms and 1.5 s. */
export const GAXIOS_RETRIES: Retries = {
  attempts: 4,
  afterTimeout: false,
  backoff: { firstMs: 170, factor: 3 },
  options: [],
};

export const gaxios: ClientEntry = {
  id: 'gaxios',
  versions: '>=6 <8',
  label: 'gaxios',
  packages: ['gaxios'],
  evidence: 'ran',
  addressOptions: ['baseURL', 'baseUrl'],
  clients: [{ path: /(instance)?/ }, { path: /Gaxios\(\)/, options: 0 }],
  calls: [
    { path: /request/, url: 'url', options: 0, effect: 'by-method' },
    { path: /fetch/, url: 0, options: 1, effect: 'by-method' },
  ],
  result: 'data-field',
  bounds: [
    ...GAXIOS_BOUNDS,
    ...['defaults', 'instance.defaults'].flatMap((member): Bound[] => [
      { mechanism: 'setter', member, style: 'assignment', within: 'timeout', covers: 'total' },
      { mechanism: 'setter', member: `${member}.timeout`, style: 'assignment', covers: 'total' },
    ]),
  ],
  failure: { shows: 'throws', status: ['status', 'response.status'] },
};
