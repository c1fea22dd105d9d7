import type { ClientEntry } from '../../client-entry';
import { sitsOn } from '../sits-on';

export const vonage: ClientEntry = sitsOn('node-fetch-2', {
  id: 'vonage',
  versions: '>=3 <4',
  versionedBy: '@vonage/server-sdk',
  label: 'Vonage',
  packages: [
    '@vonage/server-sdk',
    '@vonage/sms',
    '@vonage/messages',
    '@vonage/voice',
    '@vonage/verify',
    '@vonage/verify2',
  ],
  service: 'Vonage',
  clients: [{ path: /(Vonage|Messages|Voice|Verify2?)\(\)/, options: 1 }],
  calls: [
    { path: /(\w+\.)?(list\w*|getAll\w+)/, effect: 'read', returns: 'iterable' },
    { path: /(\w+\.)?download\w+/, effect: 'read', operation: 'download' },
    { path: /(\w+\.)?(get\w*|search\w*|\w+Lookup)/, effect: 'read' },
    { path: /(\w+\.)?\w+/, effect: 'write' },
  ],
  localCalls: /(.*\.)?(generate\w+|verifySignature|getConfig|bind)|credentials\..*/,
  bounds: [{ mechanism: 'number-option', on: 'client', option: 'timeout', covers: 'total' }],
  swallowsAbortedBody: true,
  throws: ['response.status'],
});
