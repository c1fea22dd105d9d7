import type { ClientEntry } from '../../client-entry';
import { sitsOn } from '../sits-on';

export const mailgun: ClientEntry = sitsOn('axios', {
  id: 'mailgun',
  versions: '>=10 <15',
  label: 'Mailgun',
  packages: ['mailgun.js'],
  service: 'Mailgun',
  clients: [{ path: /\(\)\.client\(\)/, options: 0 }],
  types: /(Interfaces\.)?I?MailgunClient/,
  calls: [
    { path: /(\w+\.)+(get|list|retrieve)\w*/, effect: 'read' },
    { path: /(\w+\.)+\w+/, effect: 'write' },
  ],
  localCalls: /.*\.bind|request\.\w+Header/,
  passes: [{ on: 'client', only: ['timeout'] }],
  disguisesTimeouts: true,
  throws: ['status'],
});
