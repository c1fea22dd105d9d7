import type { ClientEntry } from '../client-entry';

/** What Node's fetch does with a silent server, and so does every client that is built on it. */
export const FETCH_DEFAULT: ClientEntry['defaultTimeout'] = { ms: 300_000, covers: 'idle' };

export const globalFetch: ClientEntry = {
  id: 'fetch',
  label: 'fetch',
  packages: ['globalThis'],
  evidence: 'ran',
  clients: [{ path: /fetch/ }],
  calls: [{ path: /(?:)/, url: 0, options: 1, effect: 'by-method' }],
  alteredBy: 'patched-global',
  takesRequest: true,
  losesRequestSignal: true,
  result: 'fetch-response',
  bounds: [
    { mechanism: 'signal-option', on: 'call', option: 'signal' },
    {
      mechanism: 'number-option',
      on: 'call',
      option: 'dispatcher.headersTimeout',
      covers: 'headers',
      zeroIsEndless: true,
    },
  ],
  decoys: [{ on: 'call', option: 'timeout', because: 'is ignored by fetch' }],
  defaultTimeout: FETCH_DEFAULT,
  failure: { shows: 'resolves', status: ['status'] },
  socketLimits: [{ on: 'call', option: 'dispatcher.connections' }],
};
