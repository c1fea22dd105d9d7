import type { ClientEntry } from '../../client-entry';
import { sitsOn } from '../sits-on';

export const pusher: ClientEntry = sitsOn('node-fetch-2', {
  id: 'pusher',
  versions: '>=5 <6',
  label: 'Pusher',
  packages: ['pusher'],
  service: 'Pusher',
  clients: [
    { path: /\(\)/, options: 0 },
    { path: /(forURL|forCluster)\(\)/, options: 1 },
  ],
  calls: [
    { path: /get/, effect: 'read' },
    { path: /trigger(Batch)?|post|sendToUser|terminateUserConnections/, effect: 'write' },
  ],
  bounds: [{ mechanism: 'number-option', on: 'client', option: 'timeout', covers: 'headers' }],
  throws: ['status'],
});
