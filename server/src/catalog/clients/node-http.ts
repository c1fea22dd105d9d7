import type { ClientEntry } from '../client-entry';

export const nodeHttp: ClientEntry = {
  id: 'node-http',
  label: 'node:http',
  packages: ['http', 'https', 'follow-redirects'],
  otherVersions: { 'follow-redirects': '>=1 <2' },
  evidence: 'ran',
  clients: [{ path: /(https?)?/ }],
  calls: [
    {
      path: /request|get/,
      firstArgument: 'object',
      url: 0,
      options: 0,
      effect: 'by-method',
      returns: 'handle',
    },
    { path: /request|get/, url: 0, options: 1, effect: 'by-method', returns: 'handle' },
  ],
  bounds: [{ mechanism: 'signal-option', on: 'call', option: 'signal' }, { mechanism: 'timeout-listener' }],
  decoys: [
    {
      on: 'call',
      option: 'agent.timeout',
      because: 'only raises an event, and no listener destroys the request',
    },
  ],
  failure: { shows: 'callback', status: ['statusCode'] },
  streamsToCallback: true,
  socketLimits: [{ on: 'call', option: 'agent.maxSockets' }],
};
