import type { CallForm, ClientEntry } from '../../client-entry';
import { sitsOn } from '../sits-on';

export const apolloClient: ClientEntry = sitsOn('fetch', {
  id: 'apollo-client',
  versions: '>=3 <5',
  label: 'Apollo Client',
  packages: ['@apollo/client', 'apollo-client', 'apollo-boost'],
  addressOptions: ['uri', 'link.uri'],
  clients: [{ path: /(ApolloClient)?\(\)/, options: 0 }],
  calls: [
    { path: /query/, options: 0, effect: 'read' },
    { path: /mutate/, options: 0, effect: 'write' },
  ],
  bounds: [{ mechanism: 'transport-option', on: 'client', option: 'link.fetch' }],
  passes: [
    { on: 'call', under: 'context.fetchOptions', only: ['signal', 'timeout'] },
    // A link that cannot be read, such as one that times requests, leaves this unknown.
    { on: 'client', under: 'link.fetchOptions', only: ['signal', 'timeout'] },
  ],
  throws: ['statusCode', 'networkError.statusCode'],
});

const dataSource = {
  label: 'Apollo RESTDataSource',
  addressOptions: ['baseURL'],
  clients: [{ path: /RESTDataSource\(\)/, options: 0 }],
  isConfiguredBySubclass: true,
  bounds: [
    { mechanism: 'signal-option', on: 'call', option: 'signal' },
    { mechanism: 'number-option', on: 'call', option: 'timeout', covers: 'total', detectOnly: true },
    { mechanism: 'hook', style: 'option', name: 'willSendRequest' },
    { mechanism: 'transport-option', on: 'client', option: 'fetch' },
  ],
  failure: { shows: 'throws', status: ['extensions.response.status'] },
} satisfies Partial<ClientEntry>;

const request = { url: 0, effect: 'by-method', givesBody: true } satisfies Partial<CallForm>;

export const restDataSource: ClientEntry = {
  ...dataSource,
  id: 'apollo-rest',
  versions: '>=6 <7',
  packages: ['@apollo/datasource-rest'],
  evidence: 'ran',
  calls: [{ ...request, path: /get|post|put|patch|delete|head|fetch/, options: 1 }],
};

/** The package that came with Apollo Server 3 takes the query or the body before the options. */
export const legacyRestDataSource: ClientEntry = {
  ...dataSource,
  id: 'apollo-rest-3',
  versions: '>=3 <4',
  label: 'Apollo Server 3 RESTDataSource',
  packages: ['apollo-datasource-rest'],
  evidence: 'read',
  calls: [{ ...request, path: /get|post|put|patch|delete/, options: 2 }],
  bounds: dataSource.bounds.map((bound) => ({ ...bound, detectOnly: true })),
  remedy: 'set request.timeout in willSendRequest',
};
