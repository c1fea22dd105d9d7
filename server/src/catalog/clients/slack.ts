import type { ClientEntry } from '../client-entry';
import { covering } from './earlier';
import { FETCH_DEFAULT } from './fetch';

export const slack: ClientEntry = {
  id: 'slack',
  label: 'Slack Web API',
  packages: ['@slack/web-api'],
  versions: '>=8 <9',
  evidence: 'ran',
  service: 'slack.com',
  addressOptions: ['slackApiUrl'],
  clients: [{ path: /WebClient\(\)/, options: 1 }],
  calls: [
    { path: /filesUploadV2|files\.upload(V2)?/, effect: 'write', operation: 'upload' },
    { path: /paginate/, effect: 'read', returns: 'iterable' },
    { path: /apiCall/, effect: 'unknown' },
    // Every method is a POST, so only its name tells a read.
    {
      path: /search\.\w+|(\w+\.)+(list\w*|info|history|replies|members|get\w*|lookup\w*|test|conversations|identity)/,
      effect: 'read',
    },
    { path: /(\w+\.)+\w+/, effect: 'write' },
  ],
  localCalls: /(logger|token)\..*|.*\.bind/,
  bounds: [{ mechanism: 'number-option', on: 'client', option: 'timeout', covers: 'total' }],
  defaultTimeout: FETCH_DEFAULT,
  retries: {
    attempts: 11,
    afterTimeout: true,
    backoff: { firstMs: 2_000, factor: 1.96821 },
    backoffOptions: ['retryConfig.minTimeout', 'retryConfig.maxTimeout', 'retryConfig.factor'],
    retryAfter: 'always',
    options: [{ on: 'client', option: 'retryConfig.retries', counts: 'retries' }],
  },
  failure: { shows: 'throws', status: ['statusCode'] },
  socketLimits: [{ on: 'client', option: 'maxRequestConcurrency' }],
};

export const slackWebhook: ClientEntry = {
  id: 'slack-webhook',
  label: 'Slack incoming webhook',
  packages: ['@slack/webhook'],
  versions: '>=8 <9',
  evidence: 'ran',
  service: 'hooks.slack.com',
  clients: [{ path: /IncomingWebhook\(\)/, address: 0, options: 1 }],
  calls: [{ path: /send/, effect: 'write' }],
  bounds: [{ mechanism: 'number-option', on: 'client', option: 'timeout', covers: 'total' }],
  defaultTimeout: FETCH_DEFAULT,
  failure: { shows: 'throws', status: ['statusCode', 'original.response.status'] },
};

/** Before version 8, both were built on axios. */
function onAxios(entry: ClientEntry, versions: string): ClientEntry {
  const bounds = covering(entry.bounds, 'idle');
  return { ...entry, id: `${entry.id}-7`, versions, bounds, defaultTimeout: undefined };
}

export const slack7: ClientEntry = onAxios(slack, '>=6.3 <8');
export const slackWebhook7: ClientEntry = onAxios(slackWebhook, '>=6.1 <8');
