import type { ClientEntry } from '../client-entry';
import { openai } from './openai';
import { ANTHROPIC_METHODS } from './signatures/anthropic';
import { BODY_TIMED_BOUNDS, STAINLESS_RETRIES, stainlessCalls } from './stainless';

/** Both SDKs come from the same generator. */
export const anthropic: ClientEntry = {
  ...openai,
  id: 'anthropic',
  label: 'Anthropic',
  packages: ['@anthropic-ai/sdk', '@anthropic-ai/bedrock-sdk', '@anthropic-ai/vertex-sdk'],
  versions: '>=1.20 <2',
  versionedBy: '@anthropic-ai/sdk',
  service: 'api.anthropic.com',
  addressOptions: ['baseURL'],
  clients: [{ path: /(Anthropic(Bedrock|Vertex)?)?\(\)/, options: 0 }],
  calls: stainlessCalls({ package: '@anthropic-ai/sdk', methods: ANTHROPIC_METHODS }, '<0.50'),
  bounds: BODY_TIMED_BOUNDS,
  modelStream: { idleOption: 'streamIdleTimeout' },
  retries: STAINLESS_RETRIES,
};

export const anthropic0: ClientEntry = {
  ...anthropic,
  id: 'anthropic-0',
  versions: '>=0.7 <1.20',
  bounds: openai.bounds,
  retries: { ...STAINLESS_RETRIES, sleepsThroughSignal: '<0.126' },
};
