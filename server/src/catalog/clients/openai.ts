import type { ClientEntry } from '../client-entry';
import { OPENAI_METHODS } from './signatures/openai';
import { BODY_TIMED_BOUNDS, STAINLESS_RETRIES, stainlessCalls } from './stainless';

export const openai: ClientEntry = {
  id: 'openai',
  label: 'OpenAI',
  packages: ['openai'],
  versions: '>=4 <7.5',
  evidence: 'ran',
  service: 'api.openai.com',
  addressOptions: ['baseURL', 'endpoint'],
  clients: [
    { path: /(OpenAI)?\(\)/, options: 0 },
    { path: /AzureOpenAI\(\)/, options: 0, service: 'Azure OpenAI' },
  ],
  derivations: [{ path: /withOptions\(\)/, options: 0 }],
  calls: stainlessCalls({ package: 'openai', methods: OPENAI_METHODS }, '<5 || >=7.20'),
  localCalls: /(webhooks|apiKey|baseURL|logger)\..*|.*\.(bind|toString)/,
  bounds: [
    { mechanism: 'number-option', on: 'call', option: 'timeout', covers: 'headers' },
    { mechanism: 'number-option', on: 'client', option: 'timeout', covers: 'headers' },
    { mechanism: 'signal-option', on: 'call', option: 'signal' },
  ],
  modelStream: {},
  // The SDK's own 600 s is never reached, as fetch gives up first.
  defaultTimeout: { ms: 300_000, covers: 'idle' },
  retries: { ...STAINLESS_RETRIES, sleepsThroughSignal: '<7.17' },
  failure: { shows: 'throws', status: ['status'] },
};

export const openai7: ClientEntry = {
  ...openai,
  id: 'openai-7.5',
  versions: '>=7.5 <8',
  bounds: BODY_TIMED_BOUNDS,
};
