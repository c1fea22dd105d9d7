import type { ClientEntry } from '../client-entry';

export const superagent: ClientEntry = {
  id: 'superagent',
  label: 'superagent',
  packages: ['superagent'],
  versions: '>=3 <11',
  evidence: 'ran',
  clients: [{ path: /(agent\(\))?/ }],
  derivations: [{ path: /(use|set|auth|type|accept|query|retry|ok|redirects|timeout|ca|key|cert)\(\)/ }],
  types: /Agent|SuperAgent|SuperAgentStatic/,
  calls: [
    { path: /get|post|put|patch|head|delete|options/, url: 0, effect: 'by-method', returns: 'lazy-builder' },
    { path: /del/, url: 0, effect: 'write', returns: 'lazy-builder' },
    { path: /(?:)/, url: 1, effect: 'by-method', returns: 'lazy-builder' },
  ],
  bounds: [
    { mechanism: 'chained', method: 'timeout', takes: 'milliseconds' },
    { mechanism: 'setter', member: 'timeout', style: 'call', covers: 'total' },
  ],
  unsetClearsTimeout: true,
  failure: { shows: 'throws', status: ['status'] },
};
