import type { ClientEntry } from '../client-entry';
import { FETCH_DEFAULT } from './fetch';

export const slack: ClientEntry = {
  id: 'slack',
  label: 'Slack Web API',
  packages: ['@slack/web-api'],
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
  evidence: 'ran',
  service: 'hooks.slack.com',
  clients: [{ path: /IncomingWebhook\(\)/, address: 0, options: 1 }],
  calls: [{ path: /send/, effect: 'write' }],
  bounds: [{ mechanism: 'number-option', on: 'client', option: 'timeout', covers: 'total' }],
  defaultTimeout: FETCH_DEFAULT,
  failure: { shows: 'throws', status: ['statusCode', 'original.response.status'] },
};
