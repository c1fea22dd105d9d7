import type { ClientEntry } from '../client-entry';
import { FETCH_DEFAULT } from './fetch';

export const wretch: ClientEntry = {
  id: 'wretch',
  label: 'wretch',
  packages: ['wretch'],
  versions: '>=1 <4',
  evidence: 'ran',
  clients: [{ path: /\(\)/, address: 0, options: 1 }],
  derivations: [
    { path: /options\(\)/, options: 0 },
    {
      path: /(url|headers|auth|accept|content|body|json|query|formData|formUrl|addon|middlewares|catcher\w*|errorType|defer)\(\)/,
    },
  ],
  types: /Wretch/,
  calls: [
    { path: /get|delete|head/, url: 0, effect: 'by-method', returns: 'handle' },
    { path: /post|put|patch/, url: 1, effect: 'by-method', returns: 'handle' },
  ],
  bounds: [
    // It needs the abort addon.
    { mechanism: 'chained', method: 'setTimeout', takes: 'milliseconds', detectOnly: true },
    { mechanism: 'signal-option', on: 'client', option: 'signal', derivedBy: 'options' },
  ],
  decoys: [{ on: 'client', option: 'timeout', because: 'is ignored by wretch' }],
  defaultTimeout: FETCH_DEFAULT,
  failure: { shows: 'throws', status: ['status'] },
};
