import type { ClientEntry } from '../client-entry';
import { lacking } from './earlier';
import { IDEMPOTENT_WRITES } from './shared-names';

export const axios: ClientEntry = {
  id: 'axios',
  label: 'axios',
  hasOwnSignalType: true,
  looseTypes: { package: 'axios', since: '1.3.4', options: ['data', 'params', 'headers'] },
  packages: ['axios'],
  versions: '>=0.22 <2',
  evidence: 'ran',
  addressOptions: ['baseURL'],
  addressMember: 'defaults.baseURL',
  alteredBy: 'interceptors',
  result: 'data-field',
  clients: [{ path: /(?:)/ }, { path: /Axios\(\)/, options: 0 }],
  derivations: [{ path: /create\(\)/, options: 0 }],
  types: /Axios|AxiosInstance|AxiosStatic/,
  calls: [
    { path: /get|delete|head|options/, url: 0, options: 1, effect: 'by-method' },
    {
      path: /(post|put|patch)(Form)?/,
      url: 0,
      options: 2,
      effect: 'by-method',
      decoys: [
        { on: 1, option: 'timeout', because: 'is sent as the body: the options are the third argument' },
      ],
    },
    { path: /request/, url: 'url', options: 0, effect: 'by-method' },
    { path: /(?:)/, firstArgument: 'object', url: 'url', options: 0, effect: 'by-method' },
    { path: /(?:)/, url: 0, options: 1, effect: 'by-method' },
  ],
  bounds: [
    { mechanism: 'number-option', on: 'call', option: 'timeout', covers: 'idle' },
    { mechanism: 'number-option', on: 'client', option: 'timeout', covers: 'idle' },
    { mechanism: 'signal-option', on: 'call', option: 'signal' },
    { mechanism: 'signal-option', on: 'client', option: 'signal' },
    { mechanism: 'setter', member: 'defaults.timeout', style: 'assignment', covers: 'idle' },
    { mechanism: 'hook', style: 'call', name: 'interceptors.request.use' },
    { mechanism: 'transport-option', on: 'call', option: 'cancelToken' },
  ],
  retryPlugIn: {
    package: 'axios-retry',
    defaultRetries: 3,
    alsoMethods: IDEMPOTENT_WRITES,
    options: { retries: 'retries', condition: 'retryCondition', delay: 'retryDelay' },
  },
  failure: { shows: 'throws', status: ['response.status'] },
  streamedBody: 'data',
  socketLimits: [
    { on: 'client', option: 'httpAgent.maxSockets' },
    { on: 'client', option: 'httpsAgent.maxSockets' },
  ],
};

export const axios021: ClientEntry = {
  ...lacking(axios, { signal: '0.22' }),
  id: 'axios-0.21',
  versions: '>=0.18 <0.22',
};
