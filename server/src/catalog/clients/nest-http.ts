import type { ClientEntry } from '../client-entry';
import { axios } from './axios';

const methods = axios.calls.filter(({ path }) => !path.test(''));

export const nestHttp: ClientEntry = {
  ...axios,
  id: 'nest-http',
  label: 'NestJS HttpService',
  packages: ['@nestjs/axios'],
  versions: '<13',
  clients: [{ path: /HttpService\(\)/, options: 0 }],
  derivations: undefined,
  wrapsDefaultOf: 'axios',
  injectedByModule: 'HttpModule',
  makersWithoutOptions: /HttpService/,
  addressMember: undefined,
  alteredBy: undefined,
  types: /HttpService/,
  calls: [
    ...methods.map((form) => ({ ...form, returns: 'observable' as const })),
    ...methods.map((form) => ({ ...form, path: new RegExp(`axiosRef\\.(${form.path.source})`) })),
    { path: /axiosRef/, firstArgument: 'object', url: 'url', options: 0, effect: 'by-method' },
    { path: /axiosRef/, url: 0, options: 1, effect: 'by-method' },
  ],
  bounds: [
    { mechanism: 'number-option', on: 'call', option: 'timeout', covers: 'idle' },
    { mechanism: 'number-option', on: 'client', option: 'timeout', covers: 'idle' },
    { mechanism: 'signal-option', on: 'call', option: 'signal' },
    { mechanism: 'setter', member: 'defaults.timeout', style: 'assignment', covers: 'idle' },
    { mechanism: 'hook', style: 'call', name: 'interceptors.request.use' },
  ],
};
