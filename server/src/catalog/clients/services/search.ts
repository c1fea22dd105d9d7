import type { Bound, CallForm, ClientEntry } from '../../client-entry';
import { sitsOn, type Sdk } from '../sits-on';

const ALGOLIA_CALLS: CallForm[] = [
  {
    path: /search\w*|get\w+|list\w+|browse\w*|multiple(Queries|GetObjects)|findObject|(index)?[eE]xists|wait\w+/,
    effect: 'read',
  },
  {
    path: /(save|delete|clear|set|add|update|partialUpdate|replaceAll|copy|move|operation)\w*|(multiple|chunked)?[bB]atch/,
    effect: 'write',
  },
];

/**
 * Despite its name it runs until the headers, and `read` and `write` time only the body. No fix writes it, since a
 * `timeouts` that leaves any of the three out fails every call.
 */
const algoliaTimeout: Bound = {
  mechanism: 'number-option',
  on: 'client',
  option: 'timeouts.connect',
  covers: 'headers',
  detectOnly: true,
};

const algoliaSdk = {
  label: 'Algolia',
  service: 'Algolia',
  localCalls: /getSecuredApiKeyRemainingValidity|clearCache|addAlgoliaAgent|setClientApiKey/,
  defaultTimeout: { ms: 2_000, covers: 'headers' },
  // It tries each of its hosts once.
  retries: {
    attempts: 4,
    afterTimeout: true,
    options: [{ on: 'client', option: 'hosts.length', counts: 'attempts' }],
  },
  // Once every host has failed, its error has no status.
  throws: [],
} satisfies Partial<Sdk>;

export const algolia: ClientEntry = sitsOn('node:http', {
  ...algoliaSdk,
  id: 'algolia',
  packages: ['algoliasearch', '@algolia/client-search'],
  versions: '>=5 <6',
  clients: [{ path: /(algoliasearch|searchClient|liteClient)\(\)/, options: 2 }],
  types: /Algoliasearch|SearchClient|LiteClient/,
  calls: ALGOLIA_CALLS,
  bounds: [algoliaTimeout],
});

export const algolia4: ClientEntry = sitsOn('node:http', {
  ...algoliaSdk,
  id: 'algolia-4',
  packages: ['algoliasearch'],
  versions: '>=4 <5',
  clients: [{ path: /\(\)/, options: 2 }],
  derivations: [{ path: /initIndex\(\)/ }],
  types: /SearchClient|SearchIndex/,
  bounds: [{ ...algoliaTimeout, inSeconds: true }],
  calls: ALGOLIA_CALLS.map((form) => ({ ...form, returns: 'extended-promise' })),
});

const clientTimeout = {
  mechanism: 'number-option',
  on: 'client',
  option: 'timeout',
  covers: 'total',
} satisfies Bound;
const ownClient: Bound = { mechanism: 'transport-option', on: 'client', option: 'httpClient' };

function meilisearchWith(timeout: Bound): Sdk {
  const bounds = [timeout, ownClient];
  const withSignal: Bound[] = [...bounds, { mechanism: 'signal-option', on: 'call', option: 'signal' }];
  return {
    id: 'meilisearch',
    label: 'Meilisearch',
    packages: ['meilisearch'],
    service: 'Meilisearch',
    clients: [{ path: /(Meili[sS]earch)?\(\)/, options: 0 }],
    derivations: [{ path: /(index|getIndex)\(\)|tasks|batches/ }],
    types: /Index/,
    calls: [
      { path: /search(Get)?/, options: 2, effect: 'read', bounds: withSignal },
      { path: /multiSearch/, options: 1, effect: 'read', bounds: withSignal },
      { path: /(get|search|fetch)\w+|health|isHealthy/, effect: 'read' },
      {
        path: /(add|update|delete|create|reset|swap|cancel)\w*/,
        effect: 'write',
        returns: 'extended-promise',
      },
    ],
    bounds,
    throws: ['response.status'],
  };
}

export const meilisearch: ClientEntry = sitsOn('fetch', {
  ...meilisearchWith(clientTimeout),
  versions: '>=0.50 <1',
});

export const meilisearch49: ClientEntry = sitsOn('fetch', {
  ...meilisearchWith({ ...clientTimeout, covers: 'headers' }),
  id: 'meilisearch-0.49',
  versions: '>=0.45 <0.50',
  leavesSocketOpen: true,
});

export const typesense: ClientEntry = sitsOn('axios', {
  id: 'typesense',
  versions: '>=3 <4',
  label: 'Typesense',
  packages: ['typesense'],
  service: 'Typesense',
  clients: [{ path: /(Search)?Client\(\)/, options: 0 }],
  // `collections(name)` and the like only pick a resource.
  calls: [
    { path: /(\w+(\(\))?\.)+(search|retrieve|exists|perform)/, effect: 'read' },
    { path: /(\w+(\(\))?\.)+export/, effect: 'read', operation: 'download' },
    { path: /(\w+(\(\))?\.)+import/, effect: 'write', operation: 'upload' },
    { path: /(\w+(\(\))?\.)+(create|upsert|update|delete)/, effect: 'write' },
  ],
  bounds: [{ ...clientTimeout, option: 'connectionTimeoutSeconds', covers: 'idle', inSeconds: true }],
  defaultTimeout: { ms: 5_000, covers: 'idle' },
  retries: {
    // With one node. Each further node adds an attempt.
    attempts: 2,
    afterTimeout: true,
    backoff: { firstMs: 100, factor: 1 },
    backoffOptions: ['retryIntervalSeconds'],
    options: [{ on: 'client', option: 'numRetries', counts: 'retries' }],
  },
  throws: ['httpStatus'],
});
