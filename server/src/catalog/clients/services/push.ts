import type { ClientEntry } from '../../client-entry';
import { sitsOn, type Sdk } from '../sits-on';
import { RACE } from './remedies';

export const webPush: ClientEntry = sitsOn('node:http', {
  id: 'web-push',
  label: 'web-push',
  packages: ['web-push'],
  versions: '>=3.6 <5',
  service: 'Web Push',
  hostVaries: true,
  clients: [{ path: /(?:)/ }],
  calls: [{ path: /sendNotification/, options: 2, effect: 'write' }],
  bounds: [{ mechanism: 'number-option', on: 'call', option: 'timeout', covers: 'idle' }],
  throws: ['statusCode'],
});

const expoSdk: Sdk = {
  id: 'expo',
  label: 'Expo',
  packages: ['expo-server-sdk'],
  service: 'exp.host',
  clients: [{ path: /(Expo)?\(\)/, options: 0 }],
  calls: [
    { path: /getPushNotificationReceiptsAsync/, effect: 'read' },
    { path: /sendPushNotificationsAsync/, effect: 'write' },
  ],
  throws: ['statusCode'],
  socketLimits: [{ on: 'client', option: 'maxConcurrentRequests' }],
};

export const expo: ClientEntry = sitsOn('fetch', {
  ...expoSdk,
  versions: '>=5 <7',
  bounds: [
    {
      mechanism: 'number-option',
      on: 'client',
      option: 'httpAgent.headersTimeout',
      covers: 'headers',
      detectOnly: true,
    },
  ],
  remedy: 'give the client an undici Agent with a headersTimeout as its httpAgent',
});

export const expo3: ClientEntry = sitsOn('node-fetch-2', {
  ...expoSdk,
  id: 'expo-3',
  versions: '>=3 <5',
  remedy: RACE,
});
