import type { ClientEntry } from '../client-entry';
import { FETCH_DEFAULT } from './fetch';

export const resend: ClientEntry = {
  id: 'resend',
  label: 'Resend',
  packages: ['resend'],
  evidence: 'ran',
  service: 'api.resend.com',
  clients: [{ path: /Resend\(\)/, options: 1 }],
  calls: [
    { path: /(\w+\.)+(get|list)/, options: 1, filler: '{}', effect: 'read' },
    { path: /(\w+\.)+\w+/, options: 1, effect: 'write' },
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
