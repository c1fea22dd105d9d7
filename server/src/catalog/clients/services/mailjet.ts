import type { ClientEntry } from '../../client-entry';
import { sitsOn } from '../sits-on';

export const mailjet: ClientEntry = sitsOn('axios', {
  id: 'mailjet',
  label: 'Mailjet',
  packages: ['node-mailjet'],
  versions: '>=6 <7',
  service: 'api.mailjet.com',
  clients: [
    { path: /(Client)?\(\)/, options: 0 },
    { path: /(Client\.)?apiConnect\(\)/, options: 2 },
    { path: /(Client\.)?smsConnect\(\)/, options: 1 },
  ],
  calls: [
    { path: /get\(\)(\.\w+\(\))*\.request/, effect: 'read' },
    { path: /(post|put|delete)\(\)(\.\w+\(\))*\.request/, effect: 'write' },
  ],
  passes: [{ on: 'client', under: 'options', only: ['timeout'] }],
  throws: ['statusCode'],
});
