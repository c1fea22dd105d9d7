import type { ClientEntry } from '../client-entry';

export const elasticsearch: ClientEntry = {
  id: 'elasticsearch',
  label: 'Elasticsearch',
  packages: ['@elastic/elasticsearch'],
  versions: '>=8.19.2',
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
  retries: {
    attempts: 4,
    afterTimeout: false,
    // It retries an error status at once, but sleeps for up to 4 s after a failed connection or an abort.
    sleepsThroughSignal: true,
    options: [
      { on: 'call', option: 'maxRetries', counts: 'retries' },
      { on: 'client', option: 'maxRetries', counts: 'retries' },
    ],
  },
  failure: { shows: 'throws', status: ['statusCode'] },
  socketLimits: [{ on: 'client', option: 'agent.connections' }],
};

/** Later releases raised this default to 10 min, and version 9 has none. */
export const elasticsearch8: ClientEntry = {
  ...elasticsearch,
  id: 'elasticsearch-8',
  versions: '<8.19.2',
  defaultTimeout: { ms: 30_000, covers: 'idle' },
};
