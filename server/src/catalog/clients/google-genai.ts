import type { Bound, CallForm, ClientEntry } from '../client-entry';
import { covering } from './earlier';
import { GOOGLE_GENAI_METHODS } from './signatures/google-genai';

const onClient: Bound = {
  mechanism: 'number-option',
  on: 'client',
  option: 'httpOptions.timeout',
  covers: 'total',
};

/** The newer resources take request options after their parameters, and have no `config`. */
const NEWER = Object.keys(GOOGLE_GENAI_METHODS).join('|').replaceAll('.', '\\.');

const newer = {
  signatures: { package: '@google/genai', methods: GOOGLE_GENAI_METHODS },
  bounds: [
    { mechanism: 'number-option', on: 'call', option: 'timeout', covers: 'total' },
    { mechanism: 'signal-option', on: 'call', option: 'signal' },
    onClient,
  ],
  retries: {
    attempts: 5,
    afterTimeout: true,
    backoff: { firstMs: 500, factor: 2, maxMs: 8_000 },
    retryAfter: 'before-retry',
    sleepsThroughSignal: true,
    options: [{ on: 'call', option: 'maxRetries', counts: 'retries' }],
  },
} satisfies Partial<CallForm>;

export const googleGenai: ClientEntry = {
  id: 'google-genai',
  label: 'Google GenAI',
  packages: ['@google/genai'],
  versions: '>=2.9 <4',
  evidence: 'ran',
  service: 'generativelanguage.googleapis.com',
  addressOptions: ['httpOptions.baseUrl'],
  clients: [{ path: /GoogleGenAI\(\)/, options: 0 }],
  derivations: [{ path: /chats\.create\(\)/, options: 0 }],
  types: /Chat/,
  calls: [
    {
      path: /models\.generateContentStream|sendMessageStream/,
      options: 0,
      effect: 'unknown',
      operation: 'stream',
    },
    {
      path: /models\.(generate|edit|upscale)\w+|sendMessage/,
      options: 0,
      effect: 'unknown',
      operation: 'model',
    },
    { path: /files\.upload/, options: 0, effect: 'write', operation: 'upload' },
    { path: /files\.download/, options: 0, effect: 'read', operation: 'download' },
    { ...newer, path: /interactions\.\w+/, effect: 'unknown', operation: 'model' },
    { ...newer, path: new RegExp(`(${NEWER})\\.(get|list)\\w*`), effect: 'read' },
    { ...newer, path: new RegExp(`(${NEWER})\\.\\w+`), effect: 'write' },
    { path: /fileSearchStores\.downloadMedia/, effect: 'read', operation: 'download', bounds: [onClient] },
    { path: /(\w+\.)+(get|list|embed|count|compute)\w*/, options: 0, effect: 'read' },
    { path: /(\w+\.)+\w+/, options: 0, effect: 'write' },
  ],
  localCalls: /chats\.create|live\..*|.*\.bind/,
  bounds: [
    { mechanism: 'number-option', on: 'call', option: 'config.httpOptions.timeout', covers: 'total' },
    onClient,
    { mechanism: 'signal-option', on: 'call', option: 'config.abortSignal' },
    // A chat's own `config` is replaced, not merged, by that of a message.
    {
      mechanism: 'number-option',
      on: 'client',
      option: 'config.httpOptions.timeout',
      covers: 'total',
      droppedBy: 'config',
    },
  ],
  failure: { shows: 'throws', status: ['status'] },
};

/** Its newer resources came from another generator. */
const earlierNewer = {
  bounds: covering(newer.bounds, 'headers'),
  retries: { ...newer.retries, attempts: 3 },
} satisfies Partial<CallForm>;

export const googleGenai1: ClientEntry = {
  ...googleGenai,
  id: 'google-genai-1',
  versions: '>=0.7 <2.9',
  calls: googleGenai.calls.map((form) => (form.signatures ? { ...form, ...earlierNewer } : form)),
};
