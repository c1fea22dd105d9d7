import type { ClientEntry } from '../../client-entry';
import { sitsOn } from '../sits-on';

export const rssParser: ClientEntry = sitsOn('node:http', {
  id: 'rss-parser',
  versions: '>=3 <4',
  label: 'rss-parser',
  packages: ['rss-parser'],
  clients: [{ path: /\(\)/, options: 0 }],
  calls: [{ path: /parseURL/, url: 0, effect: 'read' }],
  bounds: [{ mechanism: 'number-option', on: 'client', option: 'timeout', covers: 'total' }],
  decoys: [
    {
      on: 'client',
      option: 'requestOptions.timeout',
      because: 'only raises an event, which rss-parser ignores',
    },
  ],
  leavesSocketOpen: true,
  defaultTimeout: { ms: 60_000, covers: 'total' },
  throws: [],
});
