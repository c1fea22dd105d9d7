import type { Bound, CallForm, ClientEntry } from '../../client-entry';
import { sitsOn } from '../sits-on';
import { STAINLESS_RETRIES } from '../stainless';

const model = { effect: 'unknown', operation: 'model' } satisfies Partial<CallForm>;
const stream = { effect: 'unknown', operation: 'stream' } satisfies Partial<CallForm>;
const ownFetch: Bound = { mechanism: 'transport-option', on: 'client', option: 'fetch' };
const signal: Bound = { mechanism: 'signal-option', on: 'call', option: 'signal' };

export const ollama: ClientEntry = sitsOn('fetch', {
  id: 'ollama',
  versions: '>=0.6 <1',
  label: 'Ollama',
  packages: ['ollama'],
  service: 'Ollama',
  addressOptions: ['host'],
  clients: [{ path: /(?:)/ }, { path: /Ollama\(\)/, options: 0 }],
  calls: [
    { ...model, path: /chat|generate/ },
    // The first use of a model loads it.
    { path: /embed|embeddings/, effect: 'read', operation: 'model' },
    { path: /pull|push|create/, effect: 'write', operation: 'download' },
    { path: /list|show|ps|version|webSearch|webFetch/, effect: 'read' },
    { path: /delete|copy/, effect: 'write' },
  ],
  bounds: [ownFetch],
  decoys: [{ on: 'client', option: 'timeout', because: 'is ignored by Ollama' }],
  remedy: 'give the client a fetch that adds a timeout signal',
  throws: ['status_code'],
});

const GROQ_CALLS: CallForm[] = [
  { ...model, path: /(chat\.completions|audio\.\w+)\.create/, options: 1 },
  { path: /files\.create/, options: 1, effect: 'write', operation: 'upload' },
  { path: /files\.content/, options: 1, effect: 'read', operation: 'download' },
  { path: /\w+\.list/, options: 0, effect: 'read' },
  { path: /embeddings\.create|\w+\.(retrieve|info)/, options: 1, effect: 'read' },
  { path: /\w+\.(create|cancel|delete)/, options: 1, effect: 'write' },
];

export const groq: ClientEntry = {
  id: 'groq',
  versions: '>=1 <2',
  label: 'Groq',
  packages: ['groq-sdk'],
  evidence: 'ran',
  service: 'api.groq.com',
  addressOptions: ['baseURL'],
  clients: [{ path: /(Groq)?\(\)/, options: 0 }],
  derivations: [{ path: /withOptions\(\)/, options: 0 }],
  calls: GROQ_CALLS.map((form) => ({ returns: 'extended-promise', ...form })),
  bounds: [
    { mechanism: 'number-option', on: 'call', option: 'timeout', covers: 'headers' },
    { mechanism: 'number-option', on: 'client', option: 'timeout', covers: 'headers' },
    signal,
  ],
  defaultTimeout: { ms: 60_000, covers: 'headers' },
  retries: { ...STAINLESS_RETRIES, sleepsThroughSignal: true },
  failure: { shows: 'throws', status: ['status'] },
};

const MISTRAL_CALLS: CallForm[] = [
  { ...stream, path: /(\w+\.)+(stream|\w+Stream)/ },
  { ...model, path: /(\w+\.)+(complete|parse)|ocr\.process|beta\.conversations\.(start|append|restart)/ },
  { path: /(\w+\.)+upload/, effect: 'write', operation: 'upload' },
  { path: /(\w+\.)+download/, effect: 'read', operation: 'download' },
  { path: /embeddings\.create|classifiers\.\w+|(\w+\.)+(list|retrieve|get)\w*/, effect: 'read' },
  { path: /(\w+\.)+(create|update|delete|cancel|archive|unarchive)\w*/, effect: 'write' },
];

export const mistral: ClientEntry = sitsOn('fetch', {
  id: 'mistral',
  versions: '>=2 <3',
  label: 'Mistral',
  packages: ['@mistralai/mistralai'],
  service: 'api.mistral.ai',
  addressOptions: ['serverURL'],
  clients: [{ path: /Mistral\(\)/, options: 0 }],
  calls: MISTRAL_CALLS.map((form) => ({ options: 1, ...form })),
  bounds: [
    { mechanism: 'number-option', on: 'call', option: 'timeoutMs', covers: 'total' },
    { mechanism: 'number-option', on: 'client', option: 'timeoutMs', covers: 'total' },
    { ...signal, detectOnly: true },
    { mechanism: 'signal-option', on: 'call', option: 'fetchOptions.signal', detectOnly: true },
    { mechanism: 'transport-option', on: 'client', option: 'httpClient' },
  ],
  decoys: [{ on: 'client', option: 'timeout', because: 'is ignored: the option is timeoutMs' }],
  throws: ['statusCode'],
});

const COHERE_CALLS: CallForm[] = [
  { ...stream, path: /(v2\.)?(chat|generate)Stream/ },
  { ...model, path: /(v2\.)?(chat|generate|summarize|parse)/ },
  { path: /(v2\.)?(embed|rerank|classify|tokenize|detokenize)|\w+\.(list|get)/, effect: 'read' },
];
const inSeconds = {
  mechanism: 'number-option',
  option: 'timeoutInSeconds',
  covers: 'headers',
  inSeconds: true,
} as const;

export const cohere: ClientEntry = sitsOn('fetch', {
  id: 'cohere',
  versions: '>=8 <9',
  label: 'Cohere',
  packages: ['cohere-ai'],
  service: 'api.cohere.com',
  addressOptions: ['baseUrl', 'environment'],
  clients: [{ path: /CohereClient(V2)?\(\)/, options: 0 }],
  calls: COHERE_CALLS.map((form) => ({ options: 1, returns: 'extended-promise', ...form })),
  bounds: [
    { mechanism: 'signal-option', on: 'call', option: 'abortSignal' },
    { ...inSeconds, on: 'call' },
    { ...inSeconds, on: 'client' },
  ],
  retries: {
    attempts: 3,
    afterTimeout: false,
    backoff: { firstMs: 1_100, factor: 2, maxMs: 60_000 },
    retryAfter: 'before-retry',
    sleepsThroughSignal: true,
    options: [
      { on: 'call', option: 'maxRetries', counts: 'retries' },
      { on: 'client', option: 'maxRetries', counts: 'retries' },
    ],
  },
  throws: ['statusCode'],
});

const polled = { ...model, bounds: [ownFetch] };

export const replicate: ClientEntry = sitsOn('fetch', {
  id: 'replicate',
  versions: '>=1 <2',
  label: 'Replicate',
  packages: ['replicate'],
  service: 'api.replicate.com',
  addressOptions: ['baseUrl'],
  clients: [{ path: /(Replicate)?\(\)/, options: 0 }],
  calls: [
    { path: /predictions\.get/, options: 1, effect: 'read' },
    // With `wait`, it is held until the model has answered.
    { ...model, path: /predictions\.create/, options: 0 },
    { path: /predictions\.cancel/, options: 1, effect: 'write' },
    {
      ...polled,
      path: /run/,
      options: 1,
      decoys: [{ on: 'call', option: 'signal', because: 'is looked at only between polls' }],
    },
    { ...polled, path: /wait/, operation: 'long-poll' },
    { ...polled, ...stream, path: /stream/, returns: 'iterable' },
  ],
  bounds: [signal, ownFetch],
  remedy: 'give the client a fetch that adds a timeout signal',
  retries: { attempts: 6, afterTimeout: true, readsOnly: true, options: [] },
  throws: ['response.status'],
});
