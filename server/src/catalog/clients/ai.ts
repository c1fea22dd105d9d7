import type { Bound, CallForm, ClientEntry } from '../client-entry';
import { FETCH_DEFAULT } from './fetch';

const signal: Bound = { mechanism: 'signal-option', on: 'call', option: 'abortSignal' };

const signalOnly = {
  options: 0,
  bounds: [signal],
  decoys: [
    { on: 'call', option: 'timeout', because: 'is ignored here: only generateText and streamText have it' },
  ],
} satisfies Partial<CallForm>;

export const ai: ClientEntry = {
  id: 'ai',
  label: 'AI SDK',
  packages: ['ai'],
  evidence: 'ran',
  service: 'the model provider',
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
  retries: {
    attempts: 3,
    afterTimeout: true,
    backoff: { firstMs: 2_000, factor: 2 },
    retryAfter: 'before-retry',
    options: [{ on: 'call', option: 'maxRetries', counts: 'retries' }],
  },
  failure: { shows: 'throws', status: ['statusCode', 'lastError.statusCode'] },
};
