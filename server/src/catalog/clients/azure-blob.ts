import type { ClientEntry } from '../client-entry';
import { AZURE_BLOB_METHODS } from './signatures/azure-blob';

const signatures = { package: '@azure/storage-blob', methods: AZURE_BLOB_METHODS };

export const azureBlob: ClientEntry = {
  id: 'azure-blob',
  label: 'Azure Blob Storage',
  hasOwnSignalType: true,
  packages: ['@azure/storage-blob'],
  versions: '>=12 <13',
  evidence: 'ran',
  service: 'Azure Blob Storage',
  clients: [
    { path: /BlobServiceClient\.fromConnectionString\(\)/, options: 1 },
    { path: /(BlobService|Container|(Block|Append|Page)?Blob)Client\(\)/, options: 2 },
  ],
  derivations: [{ path: /(get\w+Client|withSnapshot|withVersion)\(\)/ }],
  calls: [
    {
      signatures,
      path: /upload\w*|stageBlock|appendBlock|sync(Upload|Copy)FromURL/,
      effect: 'write',
      operation: 'upload',
    },
    { signatures, path: /download/, effect: 'read', operation: 'download', pinnedBody: 'readableStreamBody' },
    { signatures, path: /downloadTo(Buffer|File)/, effect: 'read', operation: 'download' },
    {
      signatures,
      path: /list(BlobsFlat|Containers|BlobsByHierarchy)|findBlobsByTags/,
      effect: 'read',
      returns: 'iterable',
    },
    {
      signatures,
      path: /exists|get(Properties|Tags|AccountInfo|AccessPolicy|Statistics|UserDelegationKey)/,
      effect: 'read',
    },
    {
      signatures,
      path: /(create|delete|undelete)(IfExists|IfNotExists|Snapshot|Container|Blob)?|set[A-Z]\w+|commitBlockList|beginCopyFromURL/,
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
