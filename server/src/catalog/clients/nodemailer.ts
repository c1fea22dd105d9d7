import type { ClientEntry } from '../client-entry';

export const nodemailer6: ClientEntry = {
  id: 'nodemailer-6',
  label: 'Nodemailer',
  packages: ['nodemailer'],
  versions: '>=4 <10.5',
  evidence: 'ran',
  service: 'the mail server',
  addressOptions: ['host'],
  clients: [{ path: /createTransport\(\)/, options: 0 }],
  types: /(Transporter|Mail)?/,
  calls: [
    { path: /sendMail/, options: 0, effect: 'write' },
    { path: /verify/, effect: 'read' },
  ],
  bounds: [
    { mechanism: 'number-option', on: 'client', option: 'socketTimeout', covers: 'idle' },

    // These transports speak no SMTP.
    { mechanism: 'transport-option', on: 'client', option: 'SES' },
    { mechanism: 'transport-option', on: 'client', option: 'sendmail' },
    { mechanism: 'transport-option', on: 'client', option: 'jsonTransport' },
    { mechanism: 'transport-option', on: 'client', option: 'streamTransport' },
  ],
  decoys: [
    { on: 'client', option: 'timeout', because: 'is ignored by Nodemailer' },
    { on: 'client', option: 'greetingTimeout', because: "ends with the server's greeting" },
    { on: 'client', option: 'connectionTimeout', because: 'covers only connecting' },
  ],
  defaultTimeout: { ms: 600_000, covers: 'idle' },
  failure: { shows: 'throws', status: ['responseCode'] },
  socketLimits: [{ on: 'client', option: 'maxConnections' }],
};

/** A message can carry a signal. Where no version is known, a message that cannot be read is not taken to. */
export const nodemailer: ClientEntry = {
  ...nodemailer6,
  id: 'nodemailer',
  versions: '>=10.5 <11',
  bounds: [
    ...nodemailer6.bounds,
    { mechanism: 'signal-option', on: 'call', option: 'signal', detectOnly: true },
  ],
};
