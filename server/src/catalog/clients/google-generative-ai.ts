import type { ClientEntry } from '../client-entry';
import { FETCH_DEFAULT } from './fetch';

/** The SDK that @google/genai replaced. */
export const googleGenerativeAi: ClientEntry = {
  id: 'google-generative-ai',
  label: 'Google Generative AI',
  packages: ['@google/generative-ai'],
  versions: '>=0.2 <0.25',
  evidence: 'ran',
  service: 'generativelanguage.googleapis.com',
  addressOptions: ['baseUrl'],
  clients: [{ path: /GoogleGenerativeAI(\(\)|!)\.getGenerativeModel\(\)/, options: 1 }],
  derivations: [{ path: /startChat\(\)/ }],
  types: /GoogleGenerativeAI|GenerativeModel|ChatSession/,
  calls: [
    { path: /(generateContent|sendMessage)Stream/, options: 1, effect: 'unknown', operation: 'stream' },
    { path: /generateContent|sendMessage/, options: 1, effect: 'unknown', operation: 'model' },
    { path: /countTokens|embedContent|batchEmbedContents/, options: 1, effect: 'read' },
  ],
  bounds: [
    { mechanism: 'number-option', on: 'call', option: 'timeout', covers: 'total' },
    { mechanism: 'number-option', on: 'client', option: 'timeout', covers: 'total' },
    { mechanism: 'signal-option', on: 'call', option: 'signal' },
  ],
  defaultTimeout: FETCH_DEFAULT,
  unsetClearsTimeout: true,
  failure: { shows: 'throws', status: ['status'] },
};
