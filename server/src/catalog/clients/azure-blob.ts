import type { CallForm, ClientEntry } from '../client-entry';

/** The options come last, after as many arguments as the method has. */
const after = (count: number): Pick<CallForm, 'options' | 'optionsFloat'> => ({
  options: count,
  optionsFloat: { from: 0 },
});

export const azureBlob: ClientEntry = {
  id: 'azure-blob',
  label: 'Azure Blob Storage',
  hasOwnSignalType: true,
  packages: ['@azure/storage-blob'],
  evidence: 'ran',
  service: 'Azure Blob Storage',
  clients: [
    { path: /BlobServiceClient\.fromConnectionString\(\)/, options: 1 },
    { path: /(BlobService|Container|(Block|Append|Page)?Blob)Client\(\)/, options: 2 },
  ],
  derivations: [{ path: /(get\w+Client|withSnapshot|withVersion)\(\)/ }],
  calls: [
    { ...after(3), path: /uploadStream|uploadBlockBlob|stageBlock/, effect: 'write', operation: 'upload' },
    { ...after(2), path: /upload|appendBlock/, effect: 'write', operation: 'upload' },
    { ...after(1), path: /upload(Data|File)|sync(Upload|Copy)FromURL/, effect: 'write', operation: 'upload' },
    {
      ...after(2),
      path: /download/,
      effect: 'read',
      operation: 'download',
      pinnedBody: 'readableStreamBody',
    },
    { ...after(2), path: /downloadToBuffer/, effect: 'read', operation: 'download' },
    { ...after(3), path: /downloadToFile/, effect: 'read', operation: 'download' },
    { ...after(0), path: /list(BlobsFlat|Containers)/, effect: 'read', returns: 'iterable' },
    { ...after(1), path: /listBlobsByHierarchy|findBlobsByTags/, effect: 'read', returns: 'iterable' },
    { ...after(2), path: /getUserDelegationKey/, effect: 'read' },
    { ...after(0), path: /exists|get(Properties|Tags|AccountInfo|AccessPolicy|Statistics)/, effect: 'read' },
    { ...after(0), path: /(create|delete|undelete)(IfExists|IfNotExists|Snapshot)?/, effect: 'write' },
    { ...after(2), path: /setAccessPolicy/, effect: 'write' },
    {
      ...after(1),
      path: /(create|delete)(Container|Blob)|set[A-Z]\w+|commitBlockList|beginCopyFromURL/,
      effect: 'write',
    },
  ],
  bounds: [{ mechanism: 'signal-option', on: 'call', option: 'abortSignal' }],
  decoys: [{ on: 'client', option: 'retryOptions.tryTimeoutInMs', because: 'is only a hint to the server' }],
  retries: {
    attempts: 4,
    afterTimeout: false,
    // It sleeps for 0, 4 and 12 s.
    backoff: { firstMs: 1_250, factor: 3.2, maxMs: 120_000 },
    backoffOptions: ['retryOptions.retryDelayInMs', 'retryOptions.maxRetryDelayInMs'],
    options: [{ on: 'client', option: 'retryOptions.maxTries', counts: 'attempts' }],
  },
  failure: { shows: 'throws', status: ['statusCode'] },
};
