import type { ClientEntry } from '../client-entry';

export const nodeFetch: ClientEntry = {
  id: 'node-fetch',
  label: 'node-fetch',
  packages: ['node-fetch'],
  versions: '>=3 <4',
  evidence: 'ran',
  clients: [{ path: /(?:)|fetch/ }],
  calls: [{ path: /(?:)/, url: 0, options: 1, effect: 'by-method' }],
  takesRequest: true,
  result: 'fetch-response',
  bounds: [{ mechanism: 'signal-option', on: 'call', option: 'signal' }],
  hasOwnSignalType: true,
  decoys: [{ on: 'call', option: 'timeout', because: 'is ignored by node-fetch 3' }],
  failure: { shows: 'resolves', status: ['status'] },
  socketLimits: [{ on: 'call', option: 'agent.maxSockets' }],
};

export const nodeFetch2: ClientEntry = {
  ...nodeFetch,
  id: 'node-fetch-2',
  versions: '>=2 <3',
  bounds: [
    { mechanism: 'number-option', on: 'call', option: 'timeout', covers: 'total' },
    { mechanism: 'signal-option', on: 'call', option: 'signal' },
  ],
  decoys: [],
};
