import type { ClientEntry } from '../client-entry';

export const request: ClientEntry = {
  id: 'request',
  label: 'request',
  packages: ['request', 'request-promise', 'request-promise-native', 'postman-request', '@cypress/request'],
  versions: '>=2 <3',
  otherVersions: {
    'request-promise': '>=4 <5',
    'request-promise-native': '>=1 <2',
    '@cypress/request': '>=2 <5',
  },
  evidence: 'ran',
  addressOptions: ['baseUrl', 'uri'],
  clients: [{ path: /(?:)/ }],
  derivations: [{ path: /defaults\(\)/, options: 0 }],
  calls: [
    {
      path: /(get|post|put|patch|head|delete|del|options)?/,
      firstArgument: 'object',
      url: 'url',
      options: 0,
      effect: 'by-method',
      returns: 'handle',
    },
    {
      path: /(get|post|put|patch|head|delete|del|options)?/,
      url: 0,
      options: 1,
      effect: 'by-method',
      returns: 'handle',
    },
  ],
  bounds: [
    { mechanism: 'number-option', on: 'call', option: 'timeout', covers: 'idle' },
    { mechanism: 'number-option', on: 'client', option: 'timeout', covers: 'idle' },
  ],
  failure: { shows: 'callback', status: ['statusCode'] },
};
