import type { ClientEntry } from '../client-entry';
import { FETCH_DEFAULT } from './fetch';

export const openapiFetch: ClientEntry = {
  id: 'openapi-fetch',
  label: 'openapi-fetch',
  packages: ['openapi-fetch'],
  versions: '>=0.7 <0.18',
  evidence: 'ran',
  addressOptions: ['baseUrl'],
  clients: [{ path: /(createPathBasedClient)?\(\)/, options: 0 }],
  types: /Client|PathBasedClient/,
  calls: [
    { path: /GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS/, url: 0, options: 1, effect: 'by-method' },
    { path: /request/, url: 1, options: 2, effect: 'by-method' },
    { path: /\/.*\.(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)/, options: 0, effect: 'by-method' },
  ],
  bounds: [
    { mechanism: 'signal-option', on: 'call', option: 'signal' },
    { mechanism: 'signal-option', on: 'client', option: 'signal' },
    { mechanism: 'transport-option', on: 'call', option: 'fetch' },
    { mechanism: 'transport-option', on: 'client', option: 'fetch' },
  ],
  decoys: [
    { on: 'call', option: 'timeout', because: 'is ignored by openapi-fetch' },
    { on: 'client', option: 'timeout', because: 'is ignored by openapi-fetch' },
  ],
  defaultTimeout: FETCH_DEFAULT,
  failure: { shows: 'resolves', status: ['response.status'] },
};
