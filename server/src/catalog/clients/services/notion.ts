import type { ClientEntry } from '../../client-entry';
import { sitsOn } from '../sits-on';

export const notion2: ClientEntry = sitsOn('node-fetch-2', {
  id: 'notion-2',
  label: 'Notion',
  packages: ['@notionhq/client'],
  versions: '>=2 <5.10',
  service: 'api.notion.com',
  clients: [{ path: /Client\(\)/, options: 0 }],
  calls: [
    { path: /(\w+\.)+(retrieve\w*|list\w*|me)/, effect: 'read' },
    { path: /search|\w+\.query/, effect: 'read' },
    { path: /fileUploads\.send/, effect: 'write', operation: 'upload' },
    { path: /request/, options: 0, effect: 'by-method' },
    { path: /(\w+\.)+\w+/, effect: 'write' },
  ],
  localCalls: /.*\.bind/,
  bounds: [
    { mechanism: 'number-option', on: 'client', option: 'timeoutMs', covers: 'headers' },
    { mechanism: 'transport-option', on: 'client', option: 'fetch' },
  ],
  decoys: [{ on: 'client', option: 'timeout', because: 'is ignored by Notion, which takes timeoutMs' }],
  leavesSocketOpen: true,
  defaultTimeout: { ms: 60_000, covers: 'headers' },
  throws: ['status'],
});

export const notion: ClientEntry = {
  ...notion2,
  id: 'notion',
  versions: '>=5.10 <6',
  retries: {
    attempts: 3,
    afterTimeout: false,
    readsOnly: true,
    backoff: { firstMs: 1_500, factor: 2, maxMs: 60_000 },
    backoffOptions: ['retry.initialRetryDelayMs', 'retry.maxRetryDelayMs'],
    retryAfter: 'before-retry',
    options: [{ on: 'client', option: 'retry.maxRetries', counts: 'retries' }],
  },
};
