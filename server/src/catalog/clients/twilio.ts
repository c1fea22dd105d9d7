import type { ClientEntry } from '../client-entry';
import { lacking } from './earlier';

export const twilio: ClientEntry = {
  id: 'twilio',
  label: 'Twilio',
  packages: ['twilio'],
  versions: '>=5.3.6 <7',
  evidence: 'ran',
  service: 'api.twilio.com',
  clients: [{ path: /(Twilio)?\(\)/, options: 2 }],
  // `messages(sid)` and the like only pick a resource.
  calls: [
    { path: /(\w+(\(\))?\.)+each/, effect: 'read', returns: 'handle' },
    { path: /(\w+(\(\))?\.)+(fetch|list|page|getPage)/, effect: 'read' },
    { path: /(\w+(\(\))?\.)+(create|update|remove)/, effect: 'write' },
  ],
  bounds: [
    { mechanism: 'number-option', on: 'client', option: 'timeout', covers: 'idle' },
    { mechanism: 'transport-option', on: 'client', option: 'httpClient' },
  ],
  defaultTimeout: { ms: 30_000, covers: 'idle' },
  failure: { shows: 'throws', status: ['status'] },
  socketLimits: [{ on: 'client', option: 'maxSockets' }],
};

export const twilio4: ClientEntry = {
  ...lacking(twilio, { timeout: '5.3.6' }),
  id: 'twilio-4',
  versions: '>=3 <5.3.6',
  socketLimits: undefined,
};
