import type { ClientEntry } from '../../client-entry';
import { sitsOn } from '../sits-on';

export const mailchimpMarketing: ClientEntry = sitsOn('superagent', {
  id: 'mailchimp-marketing',
  versions: '>=3 <4',
  label: 'Mailchimp Marketing',
  packages: ['@mailchimp/mailchimp_marketing'],
  service: 'api.mailchimp.com',
  clients: [{ path: /(?:)/ }],
  calls: [
    { path: /\w+\.(get|list|search|status|tagSearch)\w*/, effect: 'read' },
    { path: /\w+\.\w+/, effect: 'write' },
  ],
  localCalls: /.*\.bind/,
  bounds: [
    { mechanism: 'setter', member: 'timeout', style: 'assignment', covers: 'total', detectOnly: true },
  ],
  remedy: 'assign milliseconds to the timeout field of the client',
  defaultTimeout: { ms: 120_000, covers: 'total' },
});

export const mailchimpTransactional: ClientEntry = sitsOn('axios', {
  id: 'mailchimp-transactional',
  label: 'Mailchimp Transactional',
  packages: ['@mailchimp/mailchimp_transactional'],
  versions: '>=1.0.42 <2',
  service: 'mandrillapp.com',
  clients: [{ path: /\(\)/ }],
  types: /ApiClient/,
  calls: [
    { path: /\w+\.(\w*[iI]nfo|list\w*|search\w*|ping2?|content|render|\w*[tT]imeSeries)/, effect: 'read' },
    { path: /\w+\.\w+/, effect: 'write' },
  ],
  localCalls: /.*\.bind/,
  // No fix writes it: it reaches every client in the process, and a timeout would pass for a result.
  bounds: [
    { mechanism: 'setter', member: 'setDefaultTimeoutMs', style: 'call', covers: 'idle', detectOnly: true },
  ],
  remedy: 'call setDefaultTimeoutMs on the client, and check whether a result is an Error',
  defaultTimeout: { ms: 300_000, covers: 'idle' },
  // It gives the error of axios as its result, even for a timeout.
  failure: { shows: 'resolves', status: ['response.status'] },
  parsesBody: true,
});
