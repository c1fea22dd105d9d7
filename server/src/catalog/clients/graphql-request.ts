import type { Bound, ClientEntry } from '../client-entry';
import { FETCH_DEFAULT } from './fetch';

const onClient: Bound[] = [
  { mechanism: 'signal-option', on: 'client', option: 'signal' },
  { mechanism: 'transport-option', on: 'client', option: 'fetch' },
  { mechanism: 'transport-option', on: 'client', option: 'requestMiddleware' },
];

export const graphqlRequest: ClientEntry = {
  id: 'graphql-request',
  label: 'graphql-request',
  packages: ['graphql-request'],
  evidence: 'ran',
  clients: [{ path: /GraphQLClient\(\)/, address: 0, options: 1 }, { path: /(?:)/ }],
  derivations: [{ path: /setHeaders?\(\)/ }],
  calls: [
    {
      path: /(request|rawRequest|batchRequests)?/,
      firstArgument: 'object',
      url: 'url',
      options: 0,
      effect: 'unknown',
    },
    // Only the form that takes one object has a signal.
    { path: /(request|rawRequest|batchRequests)?/, url: 0, effect: 'unknown', bounds: onClient },
  ],
  bounds: [{ mechanism: 'signal-option', on: 'call', option: 'signal' }, ...onClient],
  decoys: [{ on: 'client', option: 'timeout', because: 'is ignored by graphql-request' }],
  defaultTimeout: FETCH_DEFAULT,
  failure: { shows: 'throws', status: ['response.status'] },
};
