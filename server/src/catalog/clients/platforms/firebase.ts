import type { ClientEntry, Retries } from '../../client-entry';
import { googleCloudStorage } from '../google-cloud-storage';

const RACE = 'race the call against a timer';

/** `admin.auth()`, `app.auth()` or `getAuth(app)`. Its argument is the app, which takes no timeout. */
function service(name: string): Pick<ClientEntry, 'packages' | 'clients' | 'remedy' | 'bounds'> {
  const type = name.replace(/^./, (first) => first.toUpperCase());
  const app = String.raw`(?:(?:initializeApp|app|getApp)\(\)|apps\.\S+|app\.App!)\.`;
  return {
    packages: ['firebase-admin'],
    clients: [{ path: new RegExp(String.raw`(?:(?:${app})?${name}|get${type}|(?:${name}\.)?${type})\(\)`) }],
    bounds: [],
    remedy: RACE,
  };
}

const retries: Retries = {
  attempts: 5,
  afterTimeout: true,
  // It sleeps 0 s, 1 s, 2 s and 4 s.
  backoff: { firstMs: 500, factor: 2, maxMs: 60_000 },
  retryAfter: 'before-retry',
  options: [],
};

export const firebaseAuth: ClientEntry = {
  ...service('auth'),
  id: 'firebase-auth',
  versions: '>=12 <14',
  label: 'Firebase Auth',
  evidence: 'ran',
  service: 'Firebase Auth',
  derivations: [{ path: /tenantManager\(\)(\.authForTenant\(\))?|projectConfigManager\(\)/ }],
  // Tokens are signed and checked locally, unless a second argument asks whether they were revoked.
  calls: [
    { path: /verifyIdToken|verifySessionCookie/, argumentCount: 2, effect: 'read' },
    { path: /(get|list)\w+/, effect: 'read' },
    { path: /(create(?!CustomToken)|update|delete|set|revoke|import|generate)\w+/, effect: 'write' },
  ],
  defaultTimeout: { ms: 25_000, covers: 'idle' },
  retries,
  failure: { shows: 'throws', status: [] },
};

export const firebaseMessaging: ClientEntry = {
  ...service('messaging'),
  id: 'firebase-messaging',
  versions: '>=12 <14',
  label: 'Firebase Cloud Messaging',
  evidence: 'ran',
  service: 'fcm.googleapis.com',
  calls: [{ path: /send\w*|subscribeToTopic|unsubscribeFromTopic/, effect: 'write' }],
  defaultTimeout: { ms: 15_000, covers: 'idle' },
  retries,
  failure: { shows: 'throws', status: [] },
};

/** Firebase makes the Cloud Storage client itself, and passes it no timeout. */
export const firebaseStorage: ClientEntry = {
  ...googleCloudStorage,
  ...service('storage'),
  id: 'firebase-storage',
  versions: '>=12 <14',
  label: 'Firebase Storage',
  evidence: 'read',
  types: undefined,
  calls: googleCloudStorage.calls.map((form) => ({ ...form, decoys: [] })),
  addressOptions: undefined,
  remedy: `${RACE}, or use @google-cloud/storage with its timeout option`,
  retries: googleCloudStorage.retries && { ...googleCloudStorage.retries, backoffOptions: [], options: [] },
};
