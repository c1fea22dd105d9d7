import type { ClientEntry } from '../client-entry';
import { FETCH_DEFAULT } from './fetch';
import { RESEND_METHODS } from './signatures/resend';

const signatures = { package: 'resend', methods: RESEND_METHODS };

export const resend: ClientEntry = {
  id: 'resend',
  label: 'Resend',
  packages: ['resend'],
  versions: '>=6.37 <7',
  evidence: 'ran',
  service: 'api.resend.com',
  clients: [{ path: /Resend\(\)/, options: 1 }],
  calls: [
    { path: /(\w+\.)+(get|list)/, signatures, effect: 'read' },
    { path: /(\w+\.)+\w+/, signatures, effect: 'write' },
  ],
  localCalls: /webhooks\.verify|.*\.bind/,
  bounds: [{ mechanism: 'signal-option', on: 'call', option: 'signal' }],
  decoys: [
    { on: 'call', option: 'timeout', because: 'is ignored by Resend' },
    { on: 'client', option: 'timeout', because: 'is ignored by Resend' },
  ],
  defaultTimeout: FETCH_DEFAULT,
  failure: { shows: 'resolves', status: ['error.statusCode'] },
};

/** Its reads take no options. Its writes hand theirs to fetch, although the types have no signal. */
export const resend4: ClientEntry = {
  ...resend,
  id: 'resend-4',
  versions: '>=2 <6.37',
  calls: [
    { path: /(\w+\.)+(get|list)/, effect: 'read', bounds: [], decoys: [] },
    { path: /(\w+\.)+\w+/, options: 1, effect: 'write' },
  ],
  bounds: [{ mechanism: 'signal-option', on: 'call', option: 'signal', detectOnly: true }],
};
