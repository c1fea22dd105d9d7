import type { ClientEntry } from '../client-entry';

export const globalFetch: ClientEntry = {
  id: 'fetch',
  label: 'fetch',
  packages: ['globalThis'],
  evidence: 'ran',
  clients: [{ path: /fetch/ }],
  calls: [{ path: /(?:)/, url: 0, options: 1, effect: 'by-method' }],
  bounds: [
    { mechanism: 'signal-option', on: 'call', option: 'signal' },
    { mechanism: 'number-option', on: 'call', option: 'dispatcher.headersTimeout', covers: 'idle' },
  ],
  decoys: [{ on: 'call', option: 'timeout', because: 'is ignored by fetch' }],
  defaultTimeout: { ms: 300_000, covers: 'idle' },
  failure: { shows: 'resolves', status: ['status'] },
  socketLimits: [{ on: 'call', option: 'dispatcher.connections' }],
};
