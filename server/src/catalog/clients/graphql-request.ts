import type { Bound, ClientEntry } from '../client-entry';
import { FETCH_DEFAULT } from './fetch';

const onCall: Bound = { mechanism: 'signal-option', on: 'call', option: 'signal' };

const onClient: Bound[] = [
  { mechanism: 'signal-option', on: 'client', option: 'signal' },
  { mechanism: 'transport-option', on: 'client', option: 'fetch' },
  { mechanism: 'transport-option', on: 'client', option: 'requestMiddleware' },
];

export const graphqlRequest: ClientEntry = {
  id: 'graphql-request',
  label: 'graphql-request',
  packages: ['graphql-request'],
  versions: '>=7 <8',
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
  bounds: [onCall, ...onClient],
  decoys: [{ on: 'client', option: 'timeout', because: 'is ignored by graphql-request' }],
  defaultTimeout: FETCH_DEFAULT,
  failure: { shows: 'throws', status: ['response.status'] },
};

const timedClient: Bound[] = [
  { mechanism: 'number-option', on: 'client', option: 'timeout', covers: 'total', detectOnly: true },
  ...onClient,
];

/** These hand the client's options to node-fetch 2, which honours `timeout`. */
export const graphqlRequest6: ClientEntry = {
  ...graphqlRequest,
  id: 'graphql-request-6',
  versions: '>=4 <7',
  calls: graphqlRequest.calls.map((form) => (form.bounds ? { ...form, bounds: timedClient } : form)),
  bounds: [onCall, ...timedClient],
  decoys: [],
  defaultTimeout: undefined,
};
