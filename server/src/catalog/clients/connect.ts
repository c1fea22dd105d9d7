import type { ClientEntry } from '../client-entry';

export const connect: ClientEntry = {
  id: 'connect',
  label: 'Connect',
  packages: ['@connectrpc/connect', '@bufbuild/connect'],
  versions: '>=0.13 <3',
  evidence: 'ran',
  addressOptions: ['baseUrl'],
  makersWithoutOptions: /create(Promise)?Client/,
  clients: [{ path: /create(Promise)?Client\(\)/, options: 1 }],
  types: /Client|PromiseClient/,
  calls: [{ path: /\w+/, options: 1, filler: '{}', effect: 'unknown' }],
  bounds: [
    { mechanism: 'number-option', on: 'call', option: 'timeoutMs', covers: 'total' },
    {
      mechanism: 'number-option',
      on: 'client',
      option: 'defaultTimeoutMs',
      covers: 'total',
      overriddenBy: 'timeoutMs',
    },
    { mechanism: 'signal-option', on: 'call', option: 'signal' },
  ],
  failure: { shows: 'throws', status: ['code'] },
};
