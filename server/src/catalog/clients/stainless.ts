import type { Bound, CallForm, Retries, Signatures } from '../client-entry';

// What the SDKs of OpenAI and Anthropic have from the generator that they share.

export const STAINLESS_RETRIES: Retries = {
  attempts: 3,
  afterTimeout: true,
  options: [
    { on: 'call', option: 'maxRetries', counts: 'retries' },
    { on: 'client', option: 'maxRetries', counts: 'retries' },
  ],
  backoff: { firstMs: 500, factor: 2, maxMs: 8_000 },
  retryAfter: 'before-retry',
};

/** In later releases the timeout runs on while a whole body is read. */
export const BODY_TIMED_BOUNDS: Bound[] = [
  { mechanism: 'number-option', on: 'call', option: 'timeout', covers: 'total', skipsStreams: true },
  { mechanism: 'number-option', on: 'client', option: 'timeout', covers: 'total', skipsStreams: true },
  { mechanism: 'signal-option', on: 'call', option: 'signal' },
];

const OPTION_KEYS = [
  'headers',
  'maxRetries',
  'timeout',
  'signal',
  'idempotencyKey',
  'query',
  'httpAgent',
  'onRetry',
  'onCallFinished',
];

const FORMS: CallForm[] = [
  { path: /(\w+\.)+(stream|runTools|\w+Stream)/, effect: 'unknown', operation: 'stream', returns: 'handle' },
  {
    path: /(beta\.)?(chat\.completions|completions|responses|messages|images|audio\.\w+)\.(create|parse|generate|edit|createVariation)/,
    effect: 'unknown',
    operation: 'model',
  },
  { path: /(embeddings|moderations)\.create|(\w+\.)+countTokens/, effect: 'read' },
  { path: /(beta\.)?files\.(create|upload)/, effect: 'write', operation: 'upload' },
  { path: /(\w+\.)+(\w+AndPoll|poll|waitForProcessing)/, effect: 'write', operation: 'long-poll' },
  { path: /(\w+\.)+(content|download|results)/, effect: 'read', operation: 'download' },
  { path: /(\w+\.)+((retrieve|list)\w*|search)/, effect: 'read' },
  { path: /(\w+\.)+\w+/, effect: 'write' },
];

/** `earlyVersions` are those that take options in the place of a query. */
export function stainlessCalls(table: Signatures, earlyVersions: string): CallForm[] {
  const signatures = { ...table, earlyOptions: { versions: earlyVersions, keys: OPTION_KEYS } };
  return FORMS.map((form) => ({ returns: 'extended-promise', signatures, ...form }));
}
