import type { Bound, CallForm, ClientEntry, Retries } from '../client-entry';
import { lacking } from './earlier';
import { FETCH_DEFAULT } from './fetch';
import { MODEL_PROVIDERS } from './model-providers';

const signal: Bound = { mechanism: 'signal-option', on: 'call', option: 'abortSignal' };

const signalOnly = {
  options: 0,
  bounds: [signal],
  decoys: [
    { on: 'call', option: 'timeout', because: 'is ignored here: only generateText and streamText have it' },
  ],
} satisfies Partial<CallForm>;

const retries: Retries = {
  attempts: 3,
  afterTimeout: true,
  backoff: { firstMs: 2_000, factor: 2 },
  retryAfter: 'before-retry',
  options: [{ on: 'call', option: 'maxRetries', counts: 'retries' }],
};

export const ai: ClientEntry = {
  id: 'ai',
  label: 'AI SDK',
  packages: ['ai'],
  versions: '>=6.0.14 <8',
  evidence: 'ran',
  service: 'the model provider',
  providers: { option: 'model', address: 'baseURL', services: MODEL_PROVIDERS },
  clients: [{ path: /(?:)/ }, { path: /(ToolLoopAgent|Experimental_Agent)\(\)/, options: 0 }],
  calls: [
    { path: /generateText|generate/, options: 0, effect: 'unknown', operation: 'model' },
    { path: /streamText|stream/, options: 0, effect: 'unknown', operation: 'stream', returns: 'handle' },
    { ...signalOnly, path: /streamObject/, effect: 'unknown', operation: 'stream', returns: 'handle' },
    { ...signalOnly, path: /embed|embedMany|rerank/, effect: 'read' },
    {
      ...signalOnly,
      path: /(experimental_)?(generate(Object|Image|Speech|Video)|transcribe)/,
      effect: 'unknown',
      operation: 'model',
    },
  ],
  bounds: [
    signal,
    { mechanism: 'number-option', on: 'call', option: 'timeout', covers: 'total', spansAttempts: true },
    {
      mechanism: 'number-option',
      on: 'call',
      option: 'timeout.totalMs',
      covers: 'total',
      spansAttempts: true,
    },
    {
      mechanism: 'number-option',
      on: 'call',
      option: 'timeout.stepMs',
      covers: 'total',
      spansAttempts: true,
    },
  ],
  defaultTimeout: FETCH_DEFAULT,
  retries,
  failure: { shows: 'throws', status: ['statusCode', 'lastError.statusCode'] },
};

export const ai5: ClientEntry = {
  ...lacking(ai, { timeout: '6.0.14', 'timeout.totalMs': '6.0.16', 'timeout.stepMs': '6.0.23' }),
  id: 'ai-5',
  versions: '>=5 <6.0.14',
};

export const ai4: ClientEntry = {
  ...ai5,
  id: 'ai-4',
  versions: '>=3 <5',
  retries: { ...retries, retryAfter: undefined },
};
