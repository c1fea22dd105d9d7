import type { ClientEntry } from '../../client-entry';
import { sitsOn } from '../sits-on';
import { RACE } from './remedies';

/** A model that a query gave has methods of its own, which make further requests. */
const on = (method: RegExp): RegExp => new RegExp(`((\\w+\\(\\)|viewer|organization)\\.)?(${method.source})`);

export const linear: ClientEntry = sitsOn('fetch', {
  id: 'linear',
  versions: '>=104',
  label: 'Linear',
  packages: ['@linear/sdk'],
  service: 'api.linear.app',
  clients: [{ path: /LinearClient\(\)/, options: 0 }],
  calls: [
    { path: /client\.(rawRequest|request)/, effect: 'unknown' },
    {
      path: on(/(create|update|delete|archive|unarchive|fileUpload|attachmentLink)\w*|\w+(Add|Remove)Label/),
      effect: 'write',
    },
    { path: on(/\w+/), effect: 'read' },
  ],
  localCalls: /.*\.(then|catch|finally|map|filter|find|forEach|some|every|flatMap|reduce|slice|sort)/,
  passes: [{ on: 'client', only: ['signal', 'timeout'] }],
  bounds: [{ mechanism: 'transport-option', on: 'client', option: 'fetch' }],
  remedy: RACE,
  throws: ['status'],
});
