import type { ClientEntry, Retries } from '../client-entry';
import { covering, lacking } from './earlier';

const retries: Retries = {
  attempts: 4,
  afterTimeout: false,
  // It retries an error status at once, but sleeps for up to 4 s after a failed connection or an abort.
  sleepsThroughSignal: true,
  options: [
    { on: 'call', option: 'maxRetries', counts: 'retries' },
    { on: 'client', option: 'maxRetries', counts: 'retries' },
  ],
};

export const elasticsearch: ClientEntry = {
  id: 'elasticsearch',
  label: 'Elasticsearch',
  packages: ['@elastic/elasticsearch'],
  versions: '>=8.19.2 <10',
  evidence: 'ran',
  service: 'Elasticsearch',
  addressOptions: ['node'],
  clients: [{ path: /Client\(\)/, options: 0 }],
  derivations: [{ path: /child\(\)/, options: 0 }],
  calls: [
    { path: /helpers\.scroll\w+/, options: 1, effect: 'read', returns: 'iterable' },
    {
      path: /cat\.\w+|(\w+\.)?(m?search\w*|m?get\w*|exists\w*|count|scroll|ping|info|health|stats|explain|query|fieldCaps)/,
      options: 1,
      filler: '{}',
      effect: 'read',
    },
    { path: /(\w+\.)?\w+/, options: 1, filler: '{}', effect: 'write' },
  ],
  localCalls: /close|child|on|once|off|(diagnostic|connectionPool|serializer)\..*|.*\.bind/,
  bounds: [
    { mechanism: 'number-option', on: 'call', option: 'requestTimeout', covers: 'headers' },
    { mechanism: 'number-option', on: 'client', option: 'requestTimeout', covers: 'idle' },
    { mechanism: 'signal-option', on: 'call', option: 'signal' },
  ],
  decoys: [{ on: 0, option: 'timeout', because: 'is a hint to the server and does not bound the caller' }],
  retries,
  failure: { shows: 'throws', status: ['statusCode'] },
  socketLimits: [{ on: 'client', option: 'agent.connections' }],
};

/** Later releases raised this default to 10 min, and version 9 has none. */
export const elasticsearch8: ClientEntry = {
  ...elasticsearch,
  id: 'elasticsearch-8',
  versions: '>=8.14 <8.19.2',
  defaultTimeout: { ms: 30_000, covers: 'idle' },
};

export const elasticsearch813: ClientEntry = {
  ...elasticsearch8,
  id: 'elasticsearch-8.13',
  versions: '>=8 <8.14',
  retries: { ...retries, afterTimeout: true },
};

export const elasticsearch7: ClientEntry = {
  ...lacking({ ...elasticsearch8, bounds: covering(elasticsearch8.bounds, 'headers') }, { signal: '8' }),
  id: 'elasticsearch-7',
  versions: '>=7.17.14 <8',
  defaultTimeout: { ms: 30_000, covers: 'headers' },
  socketLimits: [{ on: 'client', option: 'agent.maxSockets' }],
};

export const earlyElasticsearch7: ClientEntry = {
  ...elasticsearch7,
  id: 'elasticsearch-7.17.13',
  versions: '>=7 <7.17.14',
  evidence: 'read',
  retries: elasticsearch813.retries,
};
