import type { ClientEntry } from '../client-entry';
import { FETCH_DEFAULT, globalFetch } from './fetch';

const VERSIONS = '>=5 <9';

export const undiciFetch: ClientEntry = {
  ...globalFetch,
  id: 'undici-fetch',
  label: 'undici fetch',
  packages: ['undici'],
  versions: VERSIONS,
  alteredBy: undefined,
};

export const undici: ClientEntry = {
  id: 'undici',
  label: 'undici',
  packages: ['undici'],
  versions: VERSIONS,
  evidence: 'ran',
  addressOptions: ['origin'],
  clients: [
    { path: /(?:)/ },
    { path: /(Client|Pool|BalancedPool|RoundRobinPool|H2CClient)\(\)/, address: 0, options: 1 },
    { path: /(Agent|ProxyAgent|EnvHttpProxyAgent)\(\)/, options: 0 },
  ],
  derivations: [{ path: /compose\(\)/ }],
  types: /Dispatcher/,
  calls: [
    {
      path: /request/,
      firstArgument: 'object',
      url: 'path',
      options: 0,
      effect: 'by-method',
      pinnedBody: 'body',
    },
    { path: /request/, url: 0, options: 1, effect: 'by-method', pinnedBody: 'body' },
    {
      path: /stream/,
      firstArgument: 'object',
      url: 'path',
      options: 0,
      effect: 'by-method',
      operation: 'stream',
    },
    { path: /stream/, url: 0, options: 1, effect: 'by-method', operation: 'stream' },
  ],
  bounds: [
    { mechanism: 'signal-option', on: 'call', option: 'signal' },
    {
      mechanism: 'number-option',
      on: 'call',
      option: 'headersTimeout',
      covers: 'headers',
      zeroIsEndless: true,
    },
    {
      mechanism: 'number-option',
      on: 'call',
      option: 'dispatcher.headersTimeout',
      covers: 'headers',
      zeroIsEndless: true,
    },
    {
      mechanism: 'number-option',
      on: 'client',
      option: 'headersTimeout',
      covers: 'headers',
      zeroIsEndless: true,
    },
  ],
  decoys: [
    { on: 'call', option: 'timeout', because: 'is ignored by undici' },
    { on: 'call', option: 'bodyTimeout', because: 'starts only once the headers have come' },
  ],
  defaultTimeout: FETCH_DEFAULT,
  failure: { shows: 'resolves', status: ['statusCode'] },
  socketLimits: [
    { on: 'client', option: 'connections' },
    { on: 'call', option: 'dispatcher.connections' },
  ],
};
