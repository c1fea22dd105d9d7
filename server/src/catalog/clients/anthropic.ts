import type { ClientEntry } from '../client-entry';
import { openai } from './openai';
import { ANTHROPIC_METHODS } from './signatures/anthropic';
import { STAINLESS_RETRIES, stainlessCalls } from './stainless';

/** Both SDKs come from the same generator. */
export const anthropic: ClientEntry = {
  ...openai,
  id: 'anthropic',
  label: 'Anthropic',
  packages: ['@anthropic-ai/sdk', '@anthropic-ai/bedrock-sdk', '@anthropic-ai/vertex-sdk'],
  service: 'api.anthropic.com',
  addressOptions: ['baseURL'],
  clients: [{ path: /(Anthropic(Bedrock|Vertex)?)?\(\)/, options: 0 }],
  calls: stainlessCalls({ package: '@anthropic-ai/sdk', methods: ANTHROPIC_METHODS }, '<0.50'),
  bounds: [
    { mechanism: 'number-option', on: 'call', option: 'timeout', covers: 'total' },
    { mechanism: 'number-option', on: 'client', option: 'timeout', covers: 'total' },
    { mechanism: 'signal-option', on: 'call', option: 'signal' },
  ],
  retries: STAINLESS_RETRIES,
};
