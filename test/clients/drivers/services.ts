import https from 'node:https';
import { createRequire } from 'node:module';
import { createClerkClient } from '@clerk/backend';
import { REST } from '@discordjs/rest';
import { LinearClient } from '@linear/sdk';
import { algoliasearch } from 'algoliasearch';
import { GitLab as GitLabSignIn } from 'arctic';
import { Meilisearch } from 'meilisearch';
import * as openid from 'openid-client';
import { Agent } from 'undici';
import { vi } from 'vitest';
import YahooFinance from 'yahoo-finance2';
import type { Driver, Options } from '../support/driver';
import { loadAfresh, loadWholeAfresh } from '../support/load-afresh';
import { agentTo, fetchTo } from '../support/redirects';
import { onReleases } from '../support/releases';

const require = createRequire(import.meta.url);
const [{ Api: TelegramApi }, { default: TelegramBot1 }] = await Promise.all([
  import('node-telegram-bot-api'),
  import('telegram-bot1'),
]);
// These take long to load, which would count against the first experiment.
const [discord, grammy, telegraf, paypal, vonage, plaid, auth0, minio, TelegramBot0] = [
  'discord.js',
  'grammy',
  'telegraf',
  '@paypal/paypal-server-sdk',
  '@vonage/server-sdk',
  'plaid',
  'auth0',
  'minio',
  'telegram-bot0',
].map(require);

const KEY = 'not-a-real-key';
const TELEGRAM_DOWN = { ok: false, error_code: 503, description: 'down' };
const TELEGRAM_CALLS = [{ path: 'getMe' }, { path: 'sendMessage', args: () => [1, 'Hello'] }];
const ignore = () => {};

function postmark(name: string): Driver {
  const { ServerClient } = require(name);
  return {
    release: name,
    client: ({ port }, options) => {
      const address = { useHttps: false, requestHost: `127.0.0.1:${port}` };
      const client = new ServerClient(KEY, { ...address, ...options });
      // The setter puts every option that it is not given back to its default, the host included.
      const set = client.setClientOptions.bind(client);
      return Object.assign(client, { setClientOptions: (given: Options) => set({ ...address, ...given }) });
    },
    calls: [{ path: 'getServer' }, { path: 'sendEmail', args: () => [{ From: 'a@example.com' }] }],
  };
}

function mailgun(name: string): Driver {
  const Mailgun = require(name);
  return {
    release: name,
    client: ({ url }, options) =>
      new Mailgun(FormData).client({ username: 'api', key: KEY, url, ...options }),
    calls: [
      { path: 'domains.list' },
      { path: 'messages.create', args: () => ['example.com', { to: 'b@example.com', text: 'Hello' }] },
    ],
  };
}

function webPush(library: any): Driver {
  return {
    client: () => library,
    calls: [
      {
        path: 'sendNotification',
        args: ({ port }) => [{ endpoint: `https://127.0.0.1:${port}/a` }, null, { agent: agentTo(port) }],
      },
    ],
  };
}

function expo(Expo: any): Driver {
  return {
    client: ({ url }, options) => {
      const client = new Expo(options);
      const send = client.requestAsync.bind(client);
      return Object.assign(client, { requestAsync: (_: string, request: object) => send(url, request) });
    },
    calls: [
      { path: 'getPushNotificationReceiptsAsync', args: () => [['id']] },
      { path: 'sendPushNotificationsAsync', args: () => [[{ to: 'a' }]], only: ['maxConcurrentRequests'] },
    ],
    instances: { httpAgent: (options) => new Agent(options) },
  };
}

function notion(name: string): Driver {
  const { Client } = require(name);
  return {
    release: name,
    client: ({ url }, options) => new Client({ auth: KEY, baseUrl: url, logger: ignore, ...options }),
    calls: [{ path: 'users.me' }, { path: 'pages.create', args: () => [{}] }],
    downBody: { code: 'service_unavailable', message: 'down' },
  };
}

function meilisearch(Library: any): Driver {
  return {
    client: ({ url }, options) => new Library({ host: url, ...options }).index('books'),
    calls: [
      { path: 'search', args: () => ['a', {}] },
      { path: 'addDocuments', args: () => [[{ id: 1 }]] },
    ],
  };
}

/** Each host is an attempt. They differ in name only, so that the client does not take one for another. */
const algoliaHosts = (port: number, { hosts: { length = 4 } = {} }: Options) =>
  Array.from({ length }, (_, index) => ({
    url: `${index}@127.0.0.1:${port}`,
    protocol: 'http' as const,
    accept: 'readWrite' as const,
  }));

function posthog(name: string, calls: Driver['calls']): Driver {
  const { PostHog } = require(name);
  return {
    release: name,
    client: ({ url }, options) => new PostHog(KEY, { host: url, flushInterval: 0, ...options }),
    calls,
    quickRetries: { fetchRetryDelay: 1 },
    ignoresBody: calls === FLUSH_CALLS,
  };
}

const FLAG_CALLS = [
  { path: 'isFeatureEnabled', args: () => ['flag', 'user', { sendFeatureFlagEvents: false }] },
];
const FLUSH_CALLS: Driver['calls'] = [
  {
    path: 'flush',
    invoke: async (client) => {
      client.capture({ distinctId: 'user', event: 'paid' });
      await new Promise(setImmediate);
      return client.flush();
    },
  },
];

export const SERVICE_DRIVERS: Record<string, Driver> = {
  postmark: postmark('postmark'),
  'postmark-4': postmark('postmark4'),
  mailgun: { ...mailgun('mailgun.js'), others: [mailgun('mailgun10')] },

  'mailchimp-marketing': {
    client: ({ url }) =>
      Object.assign(new (require('@mailchimp/mailchimp_marketing').constructor)(), { basePath: url }),
    calls: [{ path: 'ping.get' }, { path: 'lists.addListMember', args: () => ['list', {}] }],
  },

  'mailchimp-transactional': {
    client: ({ url }) =>
      Object.assign(loadAfresh('@mailchimp/mailchimp_transactional/src/ApiClient').instance(KEY), {
        basePath: url,
      }),
    calls: [{ path: 'users.ping' }, { path: 'messages.send', args: () => [{ message: {} }] }],
  },

  mailjet: {
    client: ({ url }, options) => {
      const client = new (require('node-mailjet').Client)({ apiKey: KEY, apiSecret: KEY, ...options });
      const at = (request: any) => Object.assign(request, { buildFullUrl: () => url });
      return { get: () => at(client.get('contact')), post: () => at(client.post('send')) };
    },
    calls: [{ path: 'get().request' }, { path: 'post().request', args: () => [{}] }],
  },

  'web-push': await onReleases(['web-push', 'web-push3'], (library) => webPush(library.default ?? library)),
  expo: expo((await import('expo-server-sdk')).Expo),
  'expo-3': { ...expo(require('expo3').Expo), release: 'expo3' },

  pusher: {
    client: ({ port }, options) =>
      new (require('pusher'))({ appId: '1', key: KEY, secret: KEY, host: '127.0.0.1', port, ...options }),
    calls: [{ path: 'trigger', args: () => ['room', 'event', {}] }],
    finish: async (response) => (await response).json(),
  },

  'telegram-bot-api': {
    client: ({ url }, options) => new TelegramApi(KEY, { apiRoot: url, ...options }),
    calls: [{ path: 'getMe' }, { path: 'sendMessage', args: () => [{ chat_id: 1, text: 'Hello' }] }],
    downBody: TELEGRAM_DOWN,
  },

  'telegram-bot-api-1': {
    release: 'telegram-bot1',
    client: ({ url }, options) => new TelegramBot1(KEY, { baseApiUrl: url, ...options }),
    calls: TELEGRAM_CALLS,
    downBody: TELEGRAM_DOWN,
  },

  'telegram-bot-api-0': {
    release: 'telegram-bot0',
    client: ({ url }, options) => new TelegramBot0(KEY, { baseApiUrl: url, ...options }),
    calls: TELEGRAM_CALLS,
    downBody: TELEGRAM_DOWN,
  },

  grammy: {
    client: ({ url }, { client, ...own }) =>
      client
        ? new grammy.Bot(KEY, { client: { apiRoot: url, ...client } }).api
        : new grammy.Api(KEY, { apiRoot: url, ...own }),
    calls: [{ path: 'getMe' }, TELEGRAM_CALLS[1]!],
    downBody: TELEGRAM_DOWN,
  },

  telegraf: {
    client: ({ url }) => new telegraf.Telegram(KEY, { apiRoot: url, agent: undefined }),
    calls: [...TELEGRAM_CALLS, { path: 'callApi', args: () => ['getMe', {}] }],
  },

  'telegraf-handler': {
    client: ({ url }, options) =>
      Object.assign(
        new telegraf.Telegraf(KEY, { telegram: { apiRoot: url, agent: undefined }, ...options }),
        {
          botInfo: { id: 1 },
        },
      ),
    calls: [
      {
        path: 'use()<0>.reply',
        invoke: (bot) =>
          bot
            .catch((error: Error) => Promise.reject(error))
            .use((context: any) => context.reply('Hello'))
            .handleUpdate({ update_id: 1, message: { chat: { id: 1 } } }),
      },
    ],
  },

  'discord-rest': {
    client: ({ url }, options) => new REST({ api: url, ...options }).setToken(KEY),
    calls: [
      { path: 'get', args: () => ['/users/1'] },
      { path: 'post', args: () => ['/channels/1/messages'] },
    ],
  },

  discord: {
    client: ({ url }, { rest }) => {
      const client = new discord.Client({ intents: [], rest: { api: url, ...rest } });
      client.rest.setToken(KEY);
      return client;
    },
    calls: [
      { path: 'users.fetch', args: () => ['1'] },
      { path: 'guilds.create', args: () => [{ name: 'a' }] },
    ],
  },

  twitter: {
    client: ({ port }) => new (require('twitter-api-v2').TwitterApi)(KEY, { httpAgent: agentTo(port) }).v2,
    calls: [
      { path: 'singleTweet', args: () => ['1'] },
      { path: 'tweet', args: () => ['Hello'] },
      { path: 'get', args: () => ['users/me', {}] },
      { path: 'post', args: () => ['tweets', {}] },
    ],
  },

  notion: notion('@notionhq/client'),
  'notion-2': notion('notion2'),

  hubspot: await onReleases(['@hubspot/api-client', 'hubspot12'], ({ Client }) => ({
    client: ({ url }, options) => new Client({ accessToken: KEY, basePath: url, ...options }),
    calls: [
      { path: 'crm.contacts.basicApi.getById', args: () => ['1'] },
      { path: 'crm.contacts.basicApi.create', args: () => [{ properties: {} }] },
    ],
  })),

  linear: {
    client: ({ url }, options) => new LinearClient({ apiKey: KEY, apiUrl: url, ...options }),
    calls: [{ path: 'issues' }, { path: 'createIssue', args: () => [{ teamId: '1' }] }],
  },

  gitlab: await onReleases(['@gitbeaker/rest', 'gitbeaker42'], ({ Gitlab }) => ({
    client: ({ url }, options) => new Gitlab({ host: url, token: KEY, ...options }),
    calls: [
      { path: 'Projects.show', args: () => [1] },
      { path: 'Issues.create', args: () => [1, 'Hello'] },
      { path: 'Projects.all' },
    ],
  })),

  airtable: {
    client: ({ url }, options) => new (require('airtable'))({ apiKey: KEY, endpointUrl: url, ...options }),
    calls: [
      { path: 'base().table().find', args: () => ['1'] },
      { path: 'base().table().create', args: () => [{}] },
    ],
  },

  arctic: {
    client: ({ url }) => new GitLabSignIn(url, 'id', KEY, url),
    calls: [{ path: 'validateAuthorizationCode', args: () => ['code'] }],
  },

  'openid-client': {
    client: () => openid,
    calls: [
      {
        path: 'clientCredentialsGrant',
        invoke: (_, __, { url }) => {
          const config = new openid.Configuration({ issuer: url, token_endpoint: url }, 'id', KEY);
          openid.allowInsecureRequests(config);
          return openid.clientCredentialsGrant(config);
        },
      },
      {
        path: 'discovery',
        args: ({ url }) => [new URL(url), 'id', KEY, undefined, { execute: [openid.allowInsecureRequests] }],
      },
    ],
  },

  'openid-client-5': {
    release: 'openid-client5',
    client: () => loadWholeAfresh('openid-client5'),
    calls: [{ path: 'Issuer.discover', args: ({ url }) => [`${url}/.well-known/openid-configuration`] }],
  },

  clerk: {
    client: ({ url }) => createClerkClient({ secretKey: KEY, apiUrl: url, telemetry: { disabled: true } }),
    calls: [{ path: 'users.getUser', args: () => ['1'] }],
  },

  auth0: {
    client: ({ url }, options) =>
      new auth0.ManagementClient({ domain: '127.0.0.1', token: KEY, fetch: fetchTo(url), ...options }),
    calls: [
      { path: 'users.get', args: () => [{ id: '1' }] },
      { path: 'users.create', args: () => [{}] },
    ],
  },

  algolia: {
    client: ({ port }, options) =>
      algoliasearch('app', KEY, {
        hosts: algoliaHosts(port, options),
        ...(options.timeouts && { timeouts: { read: 30_000, write: 30_000, ...options.timeouts } }),
      }),
    calls: [
      { path: 'searchSingleIndex', args: () => [{ indexName: 'books' }] },
      { path: 'saveObject', args: () => [{ indexName: 'books', body: {} }] },
    ],
  },

  'algolia-4': {
    release: 'algoliasearch4',
    client: ({ port }, options) => {
      const hosts = algoliaHosts(port, options).map(({ url, protocol }) => ({ url, protocol }));
      const timeouts = { read: 30, write: 30, ...options.timeouts };
      return require('algoliasearch4')('app', KEY, {
        hosts,
        ...(options.timeouts && { timeouts }),
      }).initIndex('books');
    },
    calls: [
      { path: 'search', args: () => ['a'] },
      { path: 'saveObject', args: () => [{ objectID: '1' }] },
    ],
  },

  meilisearch: meilisearch(Meilisearch),
  'meilisearch-0.49': { ...meilisearch(require('meilisearch0.45').MeiliSearch), release: 'meilisearch0.45' },

  typesense: {
    client: ({ url }, options) =>
      new (require('typesense').Client)({ nodes: [{ url }], apiKey: KEY, logLevel: 'silent', ...options }),
    calls: [{ path: 'collections().retrieve' }, { path: 'collections().update', args: () => [{}] }],
  },

  'posthog-flags': { ...posthog('posthog-node', FLAG_CALLS), others: [posthog('posthog4', FLAG_CALLS)] },
  'posthog-events': { ...posthog('posthog-node', FLUSH_CALLS), others: [posthog('posthog4', FLUSH_CALLS)] },

  vonage: {
    client: ({ url }, options) =>
      new vonage.Vonage({ apiKey: KEY, apiSecret: KEY }, { restHost: url, apiHost: url, ...options }),
    calls: [
      { path: 'accounts.getBalance' },
      { path: 'sms.send', args: () => [{ to: '1', from: '2', text: 'a' }] },
    ],
  },

  paypal: {
    client: ({ port }, { httpClientOptions, ...options }) =>
      new paypal.OrdersController(
        new paypal.Client({
          clientCredentialsAuthCredentials: {
            oAuthClientId: KEY,
            oAuthClientSecret: KEY,
            oAuthToken: { accessToken: KEY, tokenType: 'Bearer' },
          },
          httpClientOptions: { httpsAgent: agentTo(port), ...httpClientOptions },
          ...options,
        }),
      ),
    calls: [
      { path: 'getOrder', args: () => [{ id: '1' }] },
      { path: 'captureOrder', args: () => [{ id: '1' }] },
    ],
  },

  'paypal-checkout': {
    client: ({ url }) => {
      const { core } = require('@paypal/checkout-server-sdk');
      return new core.PayPalHttpClient(new core.PayPalEnvironment(url, KEY, url, url));
    },
    calls: [
      {
        path: 'execute',
        args: () => [{ verb: 'GET', path: '/orders/1', headers: { Authorization: KEY } }],
      },
    ],
  },

  braintree: {
    client: ({ port }, options) => {
      const { BraintreeGateway, Environment } = require('braintree');
      const environment = new Environment('127.0.0.1', port, 'http://127.0.0.1', false);
      return new BraintreeGateway({
        environment,
        merchantId: 'a',
        publicKey: KEY,
        privateKey: KEY,
        ...options,
      });
    },
    calls: [
      { path: 'customer.find', args: () => ['1'] },
      { path: 'transaction.sale', args: () => [{ amount: '1' }] },
    ],
  },

  mollie: {
    client: ({ port }) => {
      const { createMollieClient } = require('@mollie/api-client');
      // It makes an agent of its own, and takes none.
      const agent = agentTo(port);
      const spy = vi.spyOn(https, 'Agent').mockImplementation(function () {
        return agent;
      } as never);
      try {
        return createMollieClient({ apiKey: KEY, apiEndpoint: `https://127.0.0.1:${port}/` });
      } finally {
        spy.mockRestore();
      }
    },
    calls: [
      { path: 'payments.get', args: () => ['tr_1'] },
      { path: 'payments.create', args: () => [{}] },
    ],
    downBody: { status: 503, detail: 'down' },
  },

  plaid: {
    client: ({ url }, options) => new plaid.PlaidApi(new plaid.Configuration({ basePath: url, ...options })),
    calls: [
      { path: 'accountsGet', args: () => [{}] },
      { path: 'linkTokenCreate', args: () => [{}] },
    ],
  },

  'rss-parser': {
    client: (_, options) => new (require('rss-parser'))(options),
    calls: [{ path: 'parseURL', args: ({ url }) => [url] }],
  },

  cloudinary: {
    client: () => require('cloudinary').v2,
    calls: [
      {
        path: 'uploader.destroy',
        args: ({ port }) => [
          'id',
          {
            cloud_name: 'a',
            api_key: KEY,
            api_secret: KEY,
            upload_prefix: `https://127.0.0.1:${port}`,
            agent: agentTo(port),
          },
        ],
      },
    ],
  },

  minio: {
    client: ({ port }, options) =>
      new minio.Client({
        endPoint: '127.0.0.1',
        port,
        useSSL: false,
        region: 'eu-west-1',
        accessKey: KEY,
        secretKey: KEY,
        ...options,
      }),
    calls: [
      { path: 'statObject', args: () => ['bucket', 'key'] },
      { path: 'removeObject', args: () => ['bucket', 'key'] },
    ],
  },

  'yahoo-finance': {
    // Clients share one queue, in which the silent experiments would hold up the others.
    client: ({ url }) =>
      new YahooFinance({
        fetch: fetchTo(url),
        versionCheck: false,
        queue: { concurrency: 100 },
        suppressNotices: ['yahooSurvey'],
      }),
    calls: [{ path: 'search', args: () => ['a', {}] }],
    downBody: {},
  },
};
