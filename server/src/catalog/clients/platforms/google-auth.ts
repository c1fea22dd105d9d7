import type { Bound, CallForm, ClientEntry } from '../../client-entry';
import { gaxios, GAXIOS_RETRIES, GAXIOS_SIGNAL } from './gaxios';

/** It also times every API call that is made with the client, uploads included, so no fix writes it. */
const onClient = (option: string): Bound => ({
  mechanism: 'number-option',
  on: 'client',
  option,
  covers: 'total',
  detectOnly: true,
});

const CLIENT_BOUNDS: Bound[] = [
  onClient('transporterOptions.timeout'),
  onClient('clientOptions.transporterOptions.timeout'),
  { mechanism: 'transport-option', on: 'client', option: 'transporter' },
];

const ownRequest = {
  effect: 'by-method',
  bounds: [
    { mechanism: 'number-option', on: 'call', option: 'timeout', covers: 'total' },
    GAXIOS_SIGNAL,
    ...CLIENT_BOUNDS,
  ],
  retries: { attempts: 1, afterTimeout: false, options: [] },
} satisfies Partial<CallForm>;

export const googleAuth: ClientEntry = {
  id: 'google-auth',
  // The API packages only pass it on, and each is numbered on its own.
  versions: '*',
  otherVersions: { 'google-auth-library': '>=10 <11' },
  label: 'Google Auth Library',
  packages: ['google-auth-library', 'googleapis', /@googleapis\/[\w-]+/],
  evidence: 'ran',
  service: 'Google OAuth',
  clients: [
    {
      path: /(?:(?:google\.)?auth\.|Auth\.)?(?:OAuth2|OAuth2Client|JWT|GoogleAuth|UserRefreshClient|Compute|Impersonated)\(\)/,
      options: 0,
      mayBePositional: true,
    },
  ],
  derivations: [{ path: /(getClient|getIdTokenClient|fromJSON|createScoped)\(\)/ }],
  types: /(Auth\.)?(AuthClient|IdTokenClient)/,
  calls: [
    { ...ownRequest, path: /request/, url: 'url', options: 0 },
    { ...ownRequest, path: /fetch/, url: 0, options: 1 },
    // These wait only once a cached token or certificate has run out.
    {
      path: /verifyIdToken|getTokenInfo|getAccessToken|getRequestHeaders|getFederatedSignonCerts(Async)?|getIapPublicKeys(Async)?/,
      effect: 'read',
    },
    {
      path: /getToken|refreshToken|refreshAccessToken|revokeToken|revokeCredentials|authorize|(idTokenProvider\.)?fetchIdToken/,
      effect: 'write',
    },
  ],
  bounds: CLIENT_BOUNDS,
  decoys: [{ on: 'client', option: 'timeout', because: 'is ignored outside transporterOptions' }],
  remedy: 'make the client from an options object that has transporterOptions: { timeout }',
  retries: GAXIOS_RETRIES,
  failure: gaxios.failure,
};

/** Its gaxios retries a request that timed out. */
export const googleAuth9: ClientEntry = {
  ...googleAuth,
  id: 'google-auth-9',
  otherVersions: { 'google-auth-library': '>=9 <10' },
  packages: ['google-auth-library'],
  retries: { ...GAXIOS_RETRIES, afterTimeout: true, mostUnanswered: 3 },
};
