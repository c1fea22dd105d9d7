import type { ClientEntry } from '../../client-entry';
import { sitsOn } from '../sits-on';

export const pinecone: ClientEntry = sitsOn('fetch', {
  id: 'pinecone',
  versions: '>=8 <9',
  label: 'Pinecone',
  packages: ['@pinecone-database/pinecone'],
  service: 'Pinecone',
  clients: [{ path: /Pinecone\(\)/, options: 0 }],
  derivations: [{ path: /(index|Index|namespace)\(\)/ }],
  types: /Index/,
  calls: [
    { path: /query|(fetch|list|describe|search)\w*|inference\.(embed|rerank)/, effect: 'read' },
    { path: /createIndex(ForModel)?/, effect: 'write', operation: 'long-poll' },
    { path: /(upsert|update|delete|create|configure|start|cancel)\w*/, effect: 'write' },
  ],
  bounds: [{ mechanism: 'transport-option', on: 'client', option: 'fetchApi' }],
  remedy: 'give the client a fetchApi that adds a timeout signal',
  retries: {
    attempts: 4,
    afterTimeout: false,
    backoff: { firstMs: 225, factor: 2, maxMs: 20_000 },
    options: [{ on: 'client', option: 'maxRetries', counts: 'retries' }],
  },
  throws: [],
});

export const qdrant: ClientEntry = {
  id: 'qdrant',
  versions: '>=1 <2',
  label: 'Qdrant',
  packages: ['@qdrant/js-client-rest', '@qdrant/qdrant-js'],
  evidence: 'ran',
  service: 'Qdrant',
  addressOptions: ['url'],
  clients: [{ path: /QdrantClient\(\)/, options: 0 }],
  calls: [
    { path: /(create|recover)\w*Snapshot/, effect: 'write', operation: 'upload' },
    {
      path: /(search|recommend|query|discover|get|list|collection)\w*|scroll|count|retrieve|facet|versionInfo/,
      effect: 'read',
    },
    { path: /(upsert|update|delete|create|recreate|set|overwrite|clear|batch)\w*/, effect: 'write' },
  ],
  bounds: [{ mechanism: 'number-option', on: 'client', option: 'timeout', covers: 'total' }],
  decoys: [{ on: 1, option: 'timeout', because: 'is a hint to the server and does not bound the caller' }],
  defaultTimeout: { ms: 300_000, covers: 'total' },
  failure: { shows: 'throws', status: ['status'] },
  socketLimits: [{ on: 'client', option: 'maxConnections' }],
};

export const opensearch: ClientEntry = {
  id: 'opensearch',
  versions: '>=3 <4',
  label: 'OpenSearch',
  packages: ['@opensearch-project/opensearch'],
  evidence: 'ran',
  service: 'OpenSearch',
  addressOptions: ['node'],
  clients: [{ path: /Client\(\)/, options: 0 }],
  derivations: [{ path: /child\(\)/, options: 0 }],
  calls: [
    { path: /helpers\.scroll\w+/, options: 1, effect: 'read', returns: 'iterable' },
    {
      path: /cat\.\w+|(\w+\.)?(m?search\w*|m?get\w*|exists\w*|count|scroll|ping|info|health|stats|explain)/,
      options: 1,
      filler: '{}',
      effect: 'read',
    },
    { path: /(\w+\.)?\w+/, options: 1, filler: '{}', effect: 'write' },
  ],
  localCalls: /close|child|extend|on|once|off|emit|(connectionPool|serializer)\..*|.*\.bind/,
  bounds: [
    { mechanism: 'number-option', on: 'call', option: 'requestTimeout', covers: 'headers' },
    { mechanism: 'number-option', on: 'client', option: 'requestTimeout', covers: 'headers' },
  ],
  defaultTimeout: { ms: 30_000, covers: 'headers' },
  retries: {
    attempts: 4,
    afterTimeout: true,
    options: [
      { on: 'call', option: 'maxRetries', counts: 'retries' },
      { on: 'client', option: 'maxRetries', counts: 'retries' },
    ],
  },
  failure: { shows: 'throws', status: ['statusCode'] },
};
