import type { ClientEntry, TimeoutCover } from '../../client-entry';
import { sitsOn, type Sdk } from '../sits-on';

const postmarkWith = (covers: TimeoutCover): Sdk => ({
  id: 'postmark',
  label: 'Postmark',
  packages: ['postmark'],
  service: 'api.postmarkapp.com',
  clients: [{ path: /(Server|Account|Admin)?Client\(\)/, options: 1 }],
  calls: [
    { path: /get\w+/, effect: 'read' },
    { path: /\w+/, effect: 'write' },
  ],
  localCalls: /[gs]etClientOptions|getComposedHttpRequestHeaders/,
  bounds: [
    { mechanism: 'number-option', on: 'client', option: 'timeout', covers, inSeconds: true },
    {
      mechanism: 'setter',
      member: 'setClientOptions',
      style: 'call',
      within: 'timeout',
      covers,
      inSeconds: true,
      detectOnly: true,
    },
  ],
  defaultTimeout: { ms: 180_000, covers },
  throws: ['statusCode'],
});

export const postmark: ClientEntry = sitsOn('fetch', { ...postmarkWith('total'), versions: '>=5 <6' });
export const postmark4: ClientEntry = sitsOn('axios', {
  ...postmarkWith('idle'),
  id: 'postmark-4',
  versions: '>=4 <5',
});
