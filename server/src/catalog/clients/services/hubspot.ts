import type { ClientEntry } from '../../client-entry';
import { sitsOn } from '../sits-on';
import { RACE } from './remedies';

export const hubspot: ClientEntry = sitsOn('node-fetch-2', {
  id: 'hubspot',
  versions: '>=12 <14',
  label: 'HubSpot',
  packages: ['@hubspot/api-client'],
  service: 'api.hubapi.com',
  clients: [{ path: /Client\(\)/, options: 0 }],
  calls: [
    { path: /(\w+\.)+(getAll|\w+Api\.(get|doSearch|search|read)\w*)/, effect: 'read' },
    { path: /(\w+\.)+\w+Api\.\w+/, effect: 'write' },
    { path: /apiRequest/, options: 0, effect: 'by-method' },
  ],
  bounds: [{ mechanism: 'transport-option', on: 'client', option: 'limiterJobOptions.expiration' }],
  decoys: [{ on: 'client', option: 'timeout', because: 'is ignored by HubSpot' }],
  remedy: RACE,
  retries: {
    attempts: 1,
    afterTimeout: false,
    options: [{ on: 'client', option: 'numberOfApiCallRetries', counts: 'attempts', ignoresZero: true }],
  },
  throws: ['code'],
});
