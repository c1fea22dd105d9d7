import type { CallForm, ClientEntry, Retries } from '../client-entry';

const withParams = { options: 1, filler: '{}', returns: 'extended-promise' } satisfies Partial<CallForm>;
const withId = { ...withParams, optionsFloat: { from: 1 } };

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

export const openai: ClientEntry = {
  id: 'openai',
  label: 'OpenAI',
  packages: ['openai'],
  evidence: 'ran',
  service: 'api.openai.com',
  addressOptions: ['baseURL', 'endpoint'],
  clients: [
    { path: /(OpenAI)?\(\)/, options: 0 },
    { path: /AzureOpenAI\(\)/, options: 0, service: 'Azure OpenAI' },
  ],
  derivations: [{ path: /withOptions\(\)/, options: 0 }],
  calls: [
    {
      ...withId,
      path: /(\w+\.)+(stream|runTools|\w+Stream)/,
      effect: 'unknown',
      operation: 'stream',
      returns: 'handle',
    },
    {
      ...withParams,
      path: /(beta\.)?(chat\.completions|completions|responses|messages|images|audio\.\w+)\.(create|parse|generate|edit|createVariation)/,
      effect: 'unknown',
      operation: 'model',
    },
    { ...withParams, path: /(embeddings|moderations)\.create|(\w+\.)+countTokens/, effect: 'read' },
    { ...withParams, path: /(beta\.)?files\.(create|upload)/, effect: 'write', operation: 'upload' },
    {
      ...withId,
      path: /(\w+\.)+(\w+AndPoll|poll|waitForProcessing)/,
      effect: 'write',
      operation: 'long-poll',
    },
    { ...withId, path: /(\w+\.)+(content|download|results)/, effect: 'read', operation: 'download' },
    // This list has no parameters, so its options come first.
    { ...withId, path: /models\.list/, options: 0, optionsFloat: { from: 0 }, effect: 'read', decoys: [] },
    { ...withId, path: /(\w+\.)+(retrieve|list)\w*/, effect: 'read' },
    { ...withId, path: /(\w+\.)+search/, options: 2, effect: 'read' },
    {
      ...withId,
      path: /(\w+\.)+(update|submit\w+|(messages|runs|files|fileBatches|items|parts)\.create)/,
      options: 2,
      effect: 'write',
    },
    { ...withId, path: /(\w+\.)+\w+/, effect: 'write' },
  ],
  localCalls: /(webhooks|apiKey|baseURL|logger)\..*|.*\.(bind|toString)/,
  bounds: [
    { mechanism: 'number-option', on: 'call', option: 'timeout', covers: 'headers' },
    { mechanism: 'number-option', on: 'client', option: 'timeout', covers: 'headers' },
    { mechanism: 'signal-option', on: 'call', option: 'signal' },
  ],
  decoys: [
    { on: 0, option: 'timeout', because: 'is sent as a parameter: the options are the next argument' },
  ],
  // The SDK's own 600 s is never reached, as fetch gives up first.
  defaultTimeout: { ms: 300_000, covers: 'idle' },
  retries: { ...STAINLESS_RETRIES, sleepsThroughSignal: true },
  failure: { shows: 'throws', status: ['status'] },
};
