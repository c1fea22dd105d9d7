import type { ClientEntry } from '../client-entry';
import { FETCH_DEFAULT } from './fetch';

export const trpc: ClientEntry = {
  id: 'trpc',
  label: 'tRPC',
  packages: ['@trpc/client'],
  versions: '>=10 <12',
  evidence: 'ran',
  addressOptions: ['links.*.url'],
  clients: [{ path: /createTRPC(Proxy)?Client\(\)/, options: 0 }],
  types: /TRPCClient/,
  calls: [
    { path: /(\w+\.)+query/, options: 1, effect: 'read' },
    { path: /(\w+\.)+mutate/, options: 1, effect: 'write' },
  ],
  bounds: [
    { mechanism: 'signal-option', on: 'call', option: 'signal' },
    { mechanism: 'transport-option', on: 'client', option: 'links.*.fetch' },
  ],
  decoys: [{ on: 'call', option: 'timeout', because: 'is ignored by tRPC' }],
  defaultTimeout: FETCH_DEFAULT,
  failure: { shows: 'throws', status: ['meta.response.status'] },
};
