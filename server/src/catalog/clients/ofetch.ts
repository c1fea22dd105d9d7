import type { ClientEntry } from '../client-entry';
import { FETCH_DEFAULT } from './fetch';

export const ofetch: ClientEntry = {
  id: 'ofetch',
  label: 'ofetch',
  packages: ['ofetch', 'ohmyfetch'],
  versions: '>=1 <2',
  otherVersions: { ohmyfetch: '>=0.4 <0.5' },
  evidence: 'ran',
  addressOptions: ['baseURL'],
  clients: [{ path: /ofetch|\$fetch/ }],
  derivations: [{ path: /create\(\)/, options: 0 }],
  types: /\$Fetch/,
  calls: [
    { path: /(?:)/, url: 0, options: 1, effect: 'by-method', givesBody: true },
    { path: /raw/, url: 0, options: 1, effect: 'by-method' },
  ],
  takesRequest: true,
  bounds: [
    { mechanism: 'signal-option', on: 'call', option: 'signal' },
    { mechanism: 'number-option', on: 'call', option: 'timeout', covers: 'headers', droppedBy: 'signal' },
    { mechanism: 'number-option', on: 'client', option: 'timeout', covers: 'headers', droppedBy: 'signal' },
    { mechanism: 'hook', style: 'option', name: 'onRequest' },
  ],
  defaultTimeout: FETCH_DEFAULT,
  retries: {
    attempts: 2,
    afterTimeout: false,
    readsOnly: true,
    options: [
      { on: 'call', option: 'retry', counts: 'retries' },
      { on: 'client', option: 'retry', counts: 'retries' },
    ],
  },
  failure: { shows: 'throws', status: ['status'] },
};

/** Nuxt and Nitro make ofetch a global. */
export const nuxtFetch: ClientEntry = {
  ...ofetch,
  id: 'nuxt-fetch',
  label: '$fetch',
  packages: ['globalThis'],
  versions: undefined,
  otherVersions: undefined,
  evidence: 'read',
  clients: [{ path: /\$fetch/ }],
  types: undefined,
};
