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
    '@octokit/rest',
    '@octokit/core',
    '@octokit/action',
    '@octokit/app',
    '@octokit/request',
    '@octokit/graphql',
    '@actions/github',
  ],
  versions: '>=19 <23',
  otherVersions: {
    '@octokit/core': '>=4 <8',
    '@octokit/action': '>=4 <9',
    '@octokit/app': '>=13 <17',
    '@octokit/request': '>=6 <11',
    '@octokit/graphql': '>=5 <10',
    '@actions/github': '>=6 <10',
  },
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

/** This package comes with the retry plug-in, which takes an abort for a server's error too. */
export const retryingOctokit: ClientEntry = {
  ...octokit,
  id: 'octokit-with-retries',
  packages: ['octokit'],
  versions: '>=2 <6',
  otherVersions: undefined,
  retries: {
    attempts: 4,
    afterTimeout: true,
    // It sleeps for 1, 4 and 9 s.
    backoff: { firstMs: 1_100, factor: 3.1 },
    backoffOptions: ['retry.retryAfterBaseValue'],
    sleepsThroughSignal: true,
    options: [
      { on: 'client', option: 'retry.enabled', counts: 'switch' },
      { on: 'call', option: 'request.retries', counts: 'retries' },
      { on: 'client', option: 'request.retries', counts: 'retries' },
      { on: 'client', option: 'retry.retries', counts: 'retries' },
    ],
  },
};

/** These are built on node-fetch 2, which honours `timeout`. */
export const octokit18: ClientEntry = {
  ...octokit,
  id: 'octokit-18',
  packages: [...octokit.packages, 'octokit'],
  versions: '>=17 <19',
  otherVersions: {
    octokit: '>=1 <2',
    '@octokit/core': '>=2 <4',
    '@octokit/action': '>=2 <4',
    '@octokit/app': '>=10 <13',
    '@octokit/request': '>=5 <6',
    '@octokit/graphql': '>=4 <5',
    '@actions/github': '>=3 <6',
  },
  calls: octokit.calls.map((form) =>
    form.bounds ? { ...form, bounds: [clientTimeout, ...onClient] } : form,
  ),
  bounds: [...octokit.bounds, { ...clientTimeout, on: 'call' }, clientTimeout],
  decoys: [],
  defaultTimeout: undefined,
  swallowsAbortedBody: undefined,
};
