import type { CallForm, ClientEntry, Retries } from '../client-entry';

/** The same request is `send(new GetObjectCommand(input))` on a bare client and `getObject(input)` on a full one. */
const OPERATIONS: [names: string, traits: Omit<CallForm, 'path'>][] = [
  ['GetObject', { effect: 'read', operation: 'download', pinnedBody: 'Body' }],
  [
    'PutObject|UploadPart|UploadPartCopy|CopyObject|CompleteMultipartUpload',
    { effect: 'write', operation: 'upload' },
  ],
  ['ReceiveMessage|GetActivityTask|PollFor\\w+', { effect: 'write', operation: 'long-poll' }],
  [
    'InvokeModelWithResponseStream|ConverseStream|InvokeAgent|InvokeWithResponseStream',
    { effect: 'unknown', operation: 'stream' },
  ],
  ['InvokeModel|Converse|RetrieveAndGenerate', { effect: 'unknown', operation: 'model' }],
  [
    '(Admin|Batch|Transact)?(Get|Head|List|Describe|Query|Scan|Search|Select|Lookup|Filter|Detect)\\w*',
    { effect: 'read' },
  ],
  ['Invoke\\w*|Execute\\w*|Encrypt|Decrypt|Sign|Verify|AssumeRole\\w*', { effect: 'unknown' }],
  ['\\w+', { effect: 'write' }],
];

const retries: Retries = {
  attempts: 3,
  afterTimeout: true,
  options: [{ on: 'client', option: 'maxAttempts', counts: 'attempts' }],
  backoff: { firstMs: 100, factor: 2, maxMs: 20_000 },
  backoffOptions: ['retryStrategy'],
  retryAfter: 'before-retry',
};

export const aws: ClientEntry = {
  id: 'aws',
  label: 'AWS SDK v3',
  hasOwnSignalType: true,
  packages: [/@aws-sdk\/client-([\w-]+)/, /@aws-sdk\/lib-(dynamodb)/],
  versions: '>=3.910 <4',
  // These ask for any 4.x of the handler, and it is the handler that changed.
  alsoWith: { own: '>=3.723 <3.910', package: '@smithy/node-http-handler', versions: '>=4.4' },
  evidence: 'ran',
  service: 'AWS $1',
  addressOptions: ['endpoint'],
  makersWithoutOptions: /from/,
  clients: [
    { path: /[A-Z]\w*Client\(\)|DynamoDBDocument(Client)?\.from\(\)/, options: 0 },
    // A full client is named after its service. Nothing else tells it from the commands, errors and data types.
    {
      path: /(?!\w*(Command|Exception|Error|Fault|Input|Output|Request|Response|Result|Config|Configuration)\()[A-Z]\w*\(\)/,
      options: 0,
    },
  ],
  calls: [
    ...OPERATIONS.map(([names, traits]): CallForm => ({
      path: /send/,
      firstArgument: new RegExp(`(${names})Command`),
      options: 1,
      ...traits,
    })),
    { path: /send/, options: 1, effect: 'unknown' },
    // A waiter's second argument is how long it polls for, and does not reach its requests.
    { path: /waitUntil\w+/, effect: 'read', operation: 'long-poll' },
    ...OPERATIONS.map(([names, traits]): CallForm => ({
      path: new RegExp(names, 'i'),
      options: 1,
      filler: '{}',
      ...traits,
    })),
  ],
  // The packages' string types look like full clients too.
  localCalls:
    /destroy|to[A-Z]\w*|paginate\w+|hasOwnProperty|includes|(starts|ends)With|split|slice|trim|replace|localeCompare/,
  bounds: [
    { mechanism: 'signal-option', on: 'call', option: 'abortSignal' },
    { mechanism: 'number-option', on: 'client', option: 'requestHandler.socketTimeout', covers: 'idle' },
    {
      mechanism: 'number-option',
      on: 'client',
      option: 'requestHandler.requestTimeout',
      covers: 'headers',
      needs: 'requestHandler.throwOnRequestTimeout',
      unneededWith: { '@smithy/node-http-handler': '<4.4', '@aws-sdk/node-http-handler': '*' },
    },
    {
      mechanism: 'number-option',
      on: 'call',
      option: 'requestTimeout',
      covers: 'headers',
      needs: 'requestHandler.throwOnRequestTimeout',
    },
  ],
  decoys: [
    { on: 'client', option: 'requestHandler.connectionTimeout', because: 'covers only connecting' },
    { on: 'client', option: 'requestTimeout', because: 'is ignored outside requestHandler' },
    { on: 'client', option: 'httpOptions.timeout', because: 'belongs to version 2 and is ignored' },
  ],
  retries,
  failure: { shows: 'throws', status: ['$metadata.httpStatusCode'] },
  defaultSockets: 50,
  socketLimits: [
    { on: 'client', option: 'requestHandler.httpAgent.maxSockets' },
    { on: 'client', option: 'requestHandler.httpsAgent.maxSockets' },
  ],
};

/** Until the handler that came with 3.910, `requestTimeout` was an idle timeout that ended the request. */
export const awsBefore910: ClientEntry = {
  ...aws,
  id: 'aws-before-3.910',
  versions: '>=3 <3.910',
  alsoWith: undefined,
  retries: { ...retries, retryAfter: undefined },
  bounds: [
    ...aws.bounds.filter((bound) => !('needs' in bound)),
    { mechanism: 'number-option', on: 'client', option: 'requestHandler.requestTimeout', covers: 'idle' },
  ],
};
