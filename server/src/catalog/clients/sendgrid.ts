import type { ClientEntry } from '../client-entry';

export const sendgrid: ClientEntry = {
  id: 'sendgrid',
  label: 'SendGrid',
  packages: ['@sendgrid/mail'],
  versions: '>=7 <9',
  evidence: 'ran',
  service: 'api.sendgrid.com',
  clients: [{ path: /(MailService\(\))?/ }],
  calls: [{ path: /send|sendMultiple/, effect: 'write' }],
  bounds: [{ mechanism: 'setter', member: 'setTimeout', style: 'call', covers: 'idle' }],
  decoys: [{ on: 1, option: 'timeout', because: 'is ignored: the second argument is isMultiple' }],
  failure: { shows: 'throws', status: ['code'] },
};
