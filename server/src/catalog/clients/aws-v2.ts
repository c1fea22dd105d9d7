import type { CallForm, ClientEntry } from '../client-entry';

const request = { returns: 'handle' } satisfies Partial<CallForm>;

export const awsV2: ClientEntry = {
  id: 'aws-v2',
  label: 'AWS SDK v2',
  packages: ['aws-sdk'],
  versions: '>=2 <3',
  evidence: 'ran',
  service: 'AWS $1',
  addressOptions: ['endpoint'],
  inheritsSettings: true,
  clients: [
    { path: /(?:(DynamoDB)\.)?DocumentClient\(\)|\(\)/, options: 0 },
    {
      path: /(?!\w*(?:Credentials|Config|Endpoint|Error|Request|Response|Chain|Signer)\()([A-Z]\w*)\(\)/,
      options: 0,
    },
  ],
  calls: [
    { ...request, path: /getObject/, effect: 'read', operation: 'download' },
    { ...request, path: /upload|putObject|uploadPart|copyObject/, effect: 'write', operation: 'upload' },
    { ...request, path: /receiveMessage/, effect: 'write', operation: 'long-poll' },
    { ...request, path: /waitFor/, effect: 'read' },
    {
      ...request,
      path: /(admin|batch|transact)?(get|head|list|describe|query|scan|search)\w*/i,
      effect: 'read',
    },
    { ...request, path: /\w+/, effect: 'write' },
  ],
  localCalls: /getSignedUrl\w*|createPresignedPost|createSet|toString|on/,
  bounds: [
    { mechanism: 'number-option', on: 'client', option: 'httpOptions.timeout', covers: 'idle' },
    {
      mechanism: 'setter',
      member: 'config.update',
      style: 'call',
      within: 'httpOptions.timeout',
      covers: 'idle',
      detectOnly: true,
    },
  ],
  decoys: [{ on: 'client', option: 'httpOptions.connectTimeout', because: 'covers only connecting' }],
  defaultTimeout: { ms: 120_000, covers: 'idle' },
  retries: {
    attempts: 4,
    afterTimeout: true,
    backoff: { firstMs: 100, factor: 2 },
    backoffOptions: ['retryDelayOptions'],
    options: [{ on: 'client', option: 'maxRetries', counts: 'retries' }],
  },
  failure: { shows: 'throws', status: ['statusCode'] },
};
