import type { CallForm, ClientEntry, Retries } from '../../client-entry';
import { gaxios, GAXIOS_BOUNDS, GAXIOS_RETRIES } from './gaxios';

const FORMS: CallForm[] = [
  {
    path: /(\w+\.)*((files|videos|objects|captions)\.(create|insert|update)|thumbnails\.set|upload)/,
    effect: 'write',
    operation: 'upload',
  },
  {
    path: /(\w+\.)*((files|objects|revisions)\.get|files\.export|download)/,
    effect: 'read',
    operation: 'download',
  },
  {
    path: /(\w+\.)*((get|batchGet|list|search|lookup)\w*|query|instances|tokeninfo|(batchR|r)un\w*Reports?)/,
    effect: 'read',
  },
  { path: /(\w+\.)*\w+/, effect: 'write' },
];

const retries: Retries = {
  ...GAXIOS_RETRIES,
  readsOnly: true,
  backoffOptions: ['retryConfig.retryDelay', 'retryConfig.retryBackoff'],
  options: [
    { on: 'call', option: 'retryConfig.retry', counts: 'retries' },
    { on: 'client', option: 'retryConfig.retry', counts: 'retries' },
  ],
};

export const googleapis: ClientEntry = {
  id: 'googleapis',
  // Each API's package is numbered on its own.
  versions: '*',
  otherVersions: { googleapis: '>=150', '@googleapis/sheets': '>=10' },
  label: 'Google APIs',
  packages: ['googleapis', /@googleapis\/[\w-]+/],
  evidence: 'ran',
  service: 'Google $1',
  inheritsSettings: true,
  typesDiffer: true,
  clients: [
    { path: /(?:google\.)?(?!options|getSupportedAPIs|discover|discoverAPI)([a-z]\w*)\(\)/, options: 0 },
    { path: /(\w+?)_(?:v\d|alpha|beta)\w*\.(?!Options)[A-Z][a-zA-Z\d]*\(\)/, options: 0 },
  ],
  calls: FORMS.map((form) => ({ options: 1, filler: '{}', ...form })),
  localCalls: /context\..*|toString|hasOwnProperty|.*\.bind/,
  result: 'data-field',
  bounds: [
    ...GAXIOS_BOUNDS,
    {
      mechanism: 'setter',
      member: 'options',
      style: 'call',
      within: 'timeout',
      covers: 'total',
      detectOnly: true,
    },
    { mechanism: 'transport-option', on: 'client', option: 'auth.transporterOptions' },
    { mechanism: 'transport-option', on: 'client', option: 'auth.clientOptions.transporterOptions' },
  ],
  decoys: [
    { on: 0, option: 'timeout', because: 'is sent as a parameter: the options are the second argument' },
  ],
  retries,
  failure: gaxios.failure,
};

/** On gaxios 6, a request that has timed out is sent twice more. */
export const googleapisBefore150: ClientEntry = {
  ...googleapis,
  id: 'googleapis-before-150',
  packages: ['googleapis', '@googleapis/sheets'],
  versions: '<150',
  otherVersions: { '@googleapis/sheets': '<10' },
  retries: { ...retries, afterTimeout: true, mostUnanswered: 3 },
};
