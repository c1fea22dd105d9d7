import type { ClientEntry } from '../../client-entry';
import { sitsOn } from '../sits-on';
import { RACE } from './remedies';

export const arctic: ClientEntry = sitsOn('fetch', {
  id: 'arctic',
  versions: '>=3 <4',
  label: 'Arctic',
  packages: ['arctic'],
  service: '$1 sign-in',
  clients: [{ path: /OAuth2Client\(\)/, service: 'the OAuth provider' }, { path: /([A-Z]\w+)\(\)/ }],
  calls: [{ path: /validateAuthorizationCode|refreshAccessToken|revokeToken/, effect: 'write' }],
  remedy: RACE,
  throws: ['status'],
});

const openid = { label: 'openid-client', packages: ['openid-client'], service: 'the OpenID provider' };

export const openidClient: ClientEntry = sitsOn('fetch', {
  ...openid,
  id: 'openid-client',
  versions: '>=6 <7',
  clients: [{ path: /(?:)/ }],
  calls: [
    {
      path: /discovery/,
      options: 4,
      effect: 'read',
      bounds: [
        { mechanism: 'number-option', on: 'call', option: 'timeout', covers: 'total', inSeconds: true },
      ],
    },
    { path: /fetchUserInfo|tokenIntrospection/, effect: 'read' },
    { path: /poll\w+Grant/, effect: 'write', operation: 'long-poll' },
    { path: /fetchProtectedResource/, effect: 'unknown' },
    {
      path: /\w+Grant|genericGrantRequest|tokenRevocation|initiate\w+|buildAuthorizationUrlWithPAR|dynamicClientRegistration/,
      effect: 'write',
    },
  ],
  defaultTimeout: { ms: 30_000, covers: 'total' },
  throws: ['cause.status'],
});

export const openidClient5: ClientEntry = sitsOn('node:http', {
  ...openid,
  id: 'openid-client-5',
  versions: '>=5 <6',
  clients: [{ path: /(?:)/ }, { path: /Issuer(\.discover\(\)|\(\)|!)\.(FAPI[12])?Client\(\)/ }],
  types: /(Base)?Client|Issuer/,
  inheritsSettings: true,
  calls: [
    { path: /Issuer\.(discover|webfinger)|userinfo|introspect/, effect: 'read' },
    { path: /requestResource/, effect: 'unknown' },
    {
      path: /(oauthC|c)allback|refresh|grant|revoke|deviceAuthorization|pushedAuthorizationRequest/,
      effect: 'write',
    },
  ],
  bounds: [
    {
      mechanism: 'setter',
      member: 'custom.setHttpOptionsDefaults',
      style: 'call',
      within: 'timeout',
      covers: 'headers',
      detectOnly: true,
    },
  ],
  defaultTimeout: { ms: 3_500, covers: 'headers' },
  throws: ['response.statusCode'],
});
