import type { ClientEntry } from '../../client-entry';
import { sitsOn } from '../sits-on';
import { RACE } from './remedies';

export const cloudinary: ClientEntry = sitsOn('node:http', {
  id: 'cloudinary',
  versions: '>=2 <3',
  label: 'Cloudinary',
  packages: ['cloudinary'],
  service: 'api.cloudinary.com',
  localCalls: /uploader\.(\w+_(tag_params|upload_tag)|upload_url|direct_upload)/,
  clients: [{ path: /v2/ }],
  calls: [
    {
      path: /uploader\.upload(_chunked)?_stream/,
      options: 0,
      effect: 'write',
      operation: 'upload',
      returns: 'handle',
    },
    { path: /uploader\.upload/, options: 1, effect: 'write', operation: 'upload' },
    { path: /uploader\.(destroy|explicit)|api\.delete_(resources\w*|folder)/, options: 1, effect: 'write' },
    { path: /uploader\.rename/, options: 2, effect: 'write' },
    { path: /api\.(resource|resources_by_(tag|ids)|sub_folders)/, options: 1, effect: 'read' },
    { path: /api\.(resources|ping|usage|root_folders)/, options: 0, effect: 'read' },
    { path: /search(\.\w+\(\))*\.execute/, options: 0, effect: 'read' },
    { path: /(uploader|api)\.\w+/, options: 1, optionsFloat: { from: 0 }, effect: 'unknown' },
  ],
  bounds: [{ mechanism: 'number-option', on: 'call', option: 'timeout', covers: 'idle', detectOnly: true }],
  remedy: "set timeout in the call's options",
  defaultTimeout: { ms: 60_000, covers: 'idle' },
  throws: ['http_code', 'error.http_code'],
});

export const minio: ClientEntry = sitsOn('node:http', {
  id: 'minio',
  versions: '>=8 <9',
  label: 'MinIO',
  packages: ['minio'],
  service: 'MinIO',
  clients: [{ path: /Client\(\)/, options: 0 }],
  calls: [
    { path: /statObject|bucketExists|listBuckets|get(Bucket\w+|Object\w+)/, effect: 'read' },
    { path: /(fG|g)et(Partial)?Object/, effect: 'read', operation: 'download' },
    { path: /list\w+/, effect: 'read', returns: 'handle' },
    { path: /(fP|p)utObject/, effect: 'write', operation: 'upload' },
    { path: /(remove|make|copy|compose)\w+|set(Bucket|Object)\w+/, effect: 'write' },
  ],
  bounds: [{ mechanism: 'transport-option', on: 'client', option: 'transport' }],
  remedy: RACE,
  retries: {
    attempts: 2,
    afterTimeout: false,
    backoff: { firstMs: 400, factor: 2, maxMs: 60_000 },
    options: [{ on: 'client', option: 'retryOptions.maximumRetryCount', counts: 'retries' }],
  },
  throws: [],
});
