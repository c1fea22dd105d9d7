import type { Bound, CallForm, ClientEntry } from '../client-entry';
import { covering } from './earlier';

const stream = { returns: 'handle' } satisfies Partial<CallForm>;

const bounds: Bound[] = [{ mechanism: 'number-option', on: 'client', option: 'timeout', covers: 'total' }];

/** What is read as a stream is timed only as far as its headers. */
const download = {
  effect: 'read',
  operation: 'download',
  bounds: covering(bounds, 'headers'),
} satisfies Partial<CallForm>;

/** An upload is resumable unless it says otherwise, and then goes through another HTTP client. */
const resumable = {
  unlessOff: 'resumable',
  effect: 'write',
  operation: 'upload',
  bounds: [],
  decoys: [
    { on: 'client', option: 'timeout', because: 'reaches an upload only with resumable: false' },
    { on: 'call', option: 'timeout', because: 'is ignored by a resumable upload' },
  ],
  retries: { attempts: 1, afterTimeout: false, options: [] },
} satisfies Partial<CallForm>;

export const googleCloudStorage: ClientEntry = {
  id: 'google-cloud-storage',
  label: 'Google Cloud Storage',
  packages: ['@google-cloud/storage'],
  versions: '>=5 <10',
  evidence: 'ran',
  service: 'storage.googleapis.com',
  addressOptions: ['apiEndpoint'],
  clients: [{ path: /Storage\(\)/, options: 0 }],
  derivations: [{ path: /(bucket|file)\(\)/ }],
  types: /Bucket|File/,
  calls: [
    { ...resumable, path: /upload|save/, options: 1 },
    { ...resumable, ...stream, path: /createWriteStream/, options: 0 },
    { path: /upload|save/, options: 1, effect: 'write', operation: 'upload' },
    { ...stream, path: /createWriteStream/, options: 0, effect: 'write', operation: 'upload' },
    { ...stream, ...download, path: /createReadStream/ },
    { ...stream, path: /get\w+Stream/, effect: 'read', operation: 'download' },
    { ...download, path: /download/ },
    { path: /((acl|iam)\.)?(get\w*|exists|isPublic)/, effect: 'read' },
    {
      path: /((acl|iam)\.)?(add\w*|combine|copy|create\w*|delete\w*|make\w+|move\w*|rename|restore|set\w+)/,
      effect: 'write',
    },
  ],
  // Signing is remote only without a private key, which the code does not show.
  localCalls: /getSignedUrl|setEncryptionKey|setUserProject/,
  bounds,
  retries: {
    attempts: 4,
    afterTimeout: true,
    backoff: { firstMs: 3_000, factor: 2, maxMs: 64_000 },
    backoffOptions: ['retryOptions.retryDelayMultiplier', 'retryOptions.maxRetryDelay'],
    readsOnly: true,
    options: [
      { on: 'client', option: 'retryOptions.autoRetry', counts: 'switch' },
      { on: 'client', option: 'retryOptions.maxRetries', counts: 'retries', ignoresZero: true },
    ],
  },
  failure: { shows: 'throws', status: ['code', 'response.status'] },
};
