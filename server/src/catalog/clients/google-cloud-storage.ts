import type { CallForm, ClientEntry } from '../client-entry';

const stream = { returns: 'handle' } satisfies Partial<CallForm>;

export const googleCloudStorage: ClientEntry = {
  id: 'google-cloud-storage',
  label: 'Google Cloud Storage',
  packages: ['@google-cloud/storage'],
  evidence: 'read',
  service: 'storage.googleapis.com',
  addressOptions: ['apiEndpoint'],
  clients: [{ path: /Storage\(\)/, options: 0 }],
  derivations: [{ path: /(bucket|file)\(\)/ }],
  types: /Bucket|File/,
  calls: [
    { path: /upload|save/, options: 1, effect: 'write', operation: 'upload' },
    { ...stream, path: /createWriteStream/, options: 0, effect: 'write', operation: 'upload' },
    { ...stream, path: /createReadStream|get\w+Stream/, effect: 'read', operation: 'download' },
    { path: /download/, effect: 'read', operation: 'download' },
    { path: /((acl|iam)\.)?(get\w*|exists|isPublic)/, effect: 'read' },
    {
      path: /((acl|iam)\.)?(add\w*|combine|copy|create\w*|delete\w*|make\w+|move\w*|rename|restore|set\w+)/,
      effect: 'write',
    },
  ],
  // Signing is remote only without a private key, which the code does not show.
  localCalls: /getSignedUrl|setEncryptionKey|setUserProject/,
  bounds: [{ mechanism: 'number-option', on: 'client', option: 'timeout', covers: 'total' }],
  retries: {
    attempts: 4,
    afterTimeout: true,
    backoff: { firstMs: 3_000, factor: 2, maxMs: 64_000 },
    backoffOptions: ['retryOptions.retryDelayMultiplier', 'retryOptions.maxRetryDelay'],
    readsOnly: true,
    options: [
      // Only `false` counts here.
      { on: 'client', option: 'retryOptions.autoRetry', counts: 'retries' },
      { on: 'client', option: 'retryOptions.maxRetries', counts: 'retries', ignoresZero: true },
    ],
  },
  failure: { shows: 'throws', status: ['code', 'response.status'] },
};
