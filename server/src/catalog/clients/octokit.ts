import type { Bound, ClientEntry } from '../client-entry';
import { FETCH_DEFAULT } from './fetch';

const onClient: Bound[] = [
  { mechanism: 'signal-option', on: 'client', option: 'request.signal' },
  { mechanism: 'transport-option', on: 'client', option: 'request.fetch' },
];

const clientTimeout = {
  mechanism: 'number-option',
  on: 'client',
  option: 'request.timeout',
  covers: 'total',
} satisfies Bound;

export const octokit: ClientEntry = {
  id: 'octokit',
  label: 'Octokit',
  packages: [
    'octokit',
    '@octokit/rest',
    '@octokit/core',
    '@octokit/action',
    '@octokit/app',
    '@octokit/request',
    '@octokit/graphql',
    '@actions/github',
  ],
  evidence: 'ran',
  service: 'api.github.com',
  addressOptions: ['baseUrl'],
  clients: [
    { path: /Octokit(\.(plugin|defaults)\(\))*\(\)/, options: 0 },
    { path: /getOctokit\(\)/, options: 1 },
    { path: /App(\(\)|!)\.(octokit|getInstallationOctokit\(\))|request|graphql/ },
  ],
  types: /App/,
  derivations: [{ path: /((request|graphql)\.)?defaults\(\)/, options: 0 }],
  calls: [
    // Pagination drops a signal that is given with the call.
    {
      path: /paginate(\.iterator)?/,
      options: 1,
      effect: 'read',
      returns: 'extended-promise',
      bounds: onClient,
      decoys: [{ on: 'call', option: 'request.signal', because: 'is dropped by paginate' }],
    },
    { path: /(request)?/, firstArgument: 'object', options: 0, effect: 'by-method' },
    { path: /(request)?/, options: 1, effect: 'by-method' },
    { path: /graphql(\.paginate)?/, options: 1, effect: 'unknown' },
    { path: /(rest\.)?\w+\.download\w+/, options: 0, effect: 'read', operation: 'download' },
    { path: /(rest\.)?(search\.\w+|\w+\.(get|list|check|compare)\w*)/, options: 0, effect: 'read' },
    { path: /(rest\.)?\w+\.\w+/, options: 0, effect: 'write' },
  ],
  localCalls: /(log|hook|retry|webhooks|oauth)\..*|(.*\.)?(endpoint(\..*)?|defaults|bind)/,
  bounds: [
    { mechanism: 'signal-option', on: 'call', option: 'request.signal' },
    { mechanism: 'transport-option', on: 'call', option: 'request.fetch' },
    ...onClient,
  ],
  decoys: [
    { on: 'call', option: 'request.timeout', because: 'is ignored by Octokit' },
    { on: 'client', option: 'request.timeout', because: 'is ignored by Octokit' },
  ],
  defaultTimeout: FETCH_DEFAULT,
  swallowsAbortedBody: true,
  failure: { shows: 'throws', status: ['status'] },
};

/** These are built on node-fetch 2, which honours `timeout`. */
export const octokit18: ClientEntry = {
  ...octokit,
  id: 'octokit-18',
  packages: ['@octokit/rest'],
  versions: '<19',
  calls: octokit.calls.map((form) =>
    form.bounds ? { ...form, bounds: [clientTimeout, ...onClient] } : form,
  ),
  bounds: [...octokit.bounds, { ...clientTimeout, on: 'call' }, clientTimeout],
  decoys: [],
  defaultTimeout: undefined,
  swallowsAbortedBody: undefined,
};
