import type { ClientEntry } from '../../client-entry';
import { sitsOn } from '../sits-on';
import { RACE } from './remedies';

export const clerk: ClientEntry = sitsOn('fetch', {
  id: 'clerk',
  versions: '>=3 <4',
  versionedBy: '@clerk/backend',
  label: 'Clerk',
  packages: [
    '@clerk/backend',
    '@clerk/express',
    '@clerk/fastify',
    '@clerk/nextjs/server',
    '@clerk/clerk-sdk-node',
  ],
  service: 'api.clerk.com',
  clients: [{ path: /createClerkClient\(\)/, options: 0 }, { path: /clerkClient(\(\))?/ }, { path: /(?:)/ }],
  types: /ClerkClient/,
  calls: [
    { path: /currentUser|\w+\.get\w+/, effect: 'read' },
    { path: /\w+\.(create|update|delete|revoke|ban|unban|lock|unlock|verify|disable)\w*/, effect: 'write' },
  ],
  remedy: RACE,
  throws: ['status'],
});

export const auth0: ClientEntry = sitsOn('fetch', {
  id: 'auth0',
  label: 'Auth0',
  packages: ['auth0'],
  versions: '>=4 <5',
  service: 'Auth0',
  clients: [{ path: /(Management|Authentication|UserInfo)Client\(\)/, options: 0 }],
  calls: [
    { path: /getUserInfo|(\w+\.)+(get|list)\w*/, effect: 'read' },
    { path: /(\w+\.)+\w+/, effect: 'write' },
  ],
  localCalls: /.*\.bind/,
  bounds: [{ mechanism: 'number-option', on: 'client', option: 'timeoutDuration', covers: 'headers' }],
  defaultTimeout: { ms: 10_000, covers: 'headers' },
  throws: ['statusCode'],
});
