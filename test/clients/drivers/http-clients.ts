import 'reflect-metadata';
import http from 'node:http';
import https from 'node:https';
import axios from 'axios';
import { ofetch } from 'ofetch';
import createOpenApiClient from 'openapi-fetch';
import request from 'request';
import { firstValueFrom } from 'rxjs';
import { Agent } from 'undici';
import abortAddon from 'wretch/addons/abort';
import type { Driver, Options, SampleCall } from '../support/driver';
import { loadAfresh } from '../support/load-afresh';
import { older, onReleases } from '../support/releases';
import type { Server } from '../support/servers';

const url = ({ url }: Server) => [url];
const getAndPost: SampleCall[] = [
  { path: 'get', args: url },
  { path: 'post', args: url },
];
const httpAgent = (options: Options) => new http.Agent(options);
const httpsAgent = (options: Options) => new https.Agent(options);
const dispatcherOf = (Library: any) => ({ dispatcher: (options: Options) => new Library(options) });
/** What `import name from` gives, also where a CommonJS build has wrapped it. */
const defaultOf = (exports: any) => exports.default.default ?? exports.default;

async function readBody(pending: Promise<any>) {
  const response = await pending;
  await (response.text ? response : response.body).text();
  return response;
}

function fetchLike(fetch: unknown, instances: Driver['instances']): Driver {
  return { client: () => fetch, calls: [{ path: '', args: url }], instances, finish: readBody };
}

const nodeFetchLike = (exports: any) => fetchLike(defaultOf(exports), { agent: httpAgent });

function axiosLike(exports: any): Driver {
  return {
    client: (_, options) => defaultOf(exports).create(options),
    calls: getAndPost,
    instances: { httpAgent, httpsAgent },
  };
}

function needleLike(_: unknown, release: string): Driver {
  return {
    client: () => loadAfresh(release),
    calls: [
      { path: '', args: ({ url }) => ['get', url] },
      {
        path: 'post',
        args: url,
        invoke: (client, args) => new Promise((resolve) => client.post(...args, resolve)),
      },
    ],
  };
}

function graphqlRequestLike({ GraphQLClient }: any): Driver {
  return {
    client: ({ url }, options) => new GraphQLClient(url, options),
    calls: [
      { path: 'request', args: () => [{ document: '{ viewer }' }] },
      { path: 'request', args: () => ['{ viewer }'] },
    ],
  };
}

const putAndDelete: SampleCall[] = [
  { path: 'put', args: url },
  { path: 'delete', args: url },
];

function gotLike(exports: any): Driver {
  return {
    client: (_, options) => defaultOf(exports).extend(options),
    calls: [
      ...getAndPost,
      ...putAndDelete,
      {
        path: 'stream',
        args: url,
        finish: (stream) =>
          new Promise((resolve, reject) => stream.on('end', resolve).on('error', reject).resume()),
      },
    ],
    instances: { 'agent.http': httpAgent, 'agent.https': httpsAgent },
  };
}

function kyLike({ default: library }: any): Driver {
  return {
    client: (_, options) => library.create(options),
    calls: [...getAndPost, ...putAndDelete],
    finish: (result) => result.text(),
  };
}

export const HTTP_CLIENT_DRIVERS: Record<string, Driver> = {
  fetch: fetchLike(fetch, dispatcherOf(Agent)),
  'undici-fetch': await onReleases(['undici', 'undici6', 'undici5'], (undici) =>
    fetchLike(undici.fetch, dispatcherOf(undici.Agent)),
  ),
  'node-fetch': await onReleases(['node-fetch'], nodeFetchLike),
  'node-fetch-2': await onReleases(['node-fetch2'], nodeFetchLike),
  'cross-fetch': await onReleases(['cross-fetch', 'cross-fetch3'], nodeFetchLike),

  undici: await onReleases(['undici', 'undici6', 'undici5'], (undici) => ({
    client: (_, options) => new undici.Agent(options),
    calls: [
      { path: 'request', args: ({ url }) => [{ origin: url, path: '/', method: 'GET' }] },
      {
        path: 'request',
        args: url,
        invoke: (_, [address, options]) => undici.request(address, options),
        only: ['dispatcher.headersTimeout', 'dispatcher.connections'],
      },
    ],
    instances: dispatcherOf(undici.Agent),
    finish: readBody,
  })),

  'node-http': {
    client: () => http,
    calls: [
      { path: 'get', args: url },
      { path: 'request', args: ({ port }) => [{ host: '127.0.0.1', port, method: 'POST' }] },
    ],
    instances: { agent: httpAgent },
    finish: (request) =>
      new Promise((resolve, reject) => request.on('response', resolve).on('error', reject).end()),
  },

  axios: await onReleases(['axios', 'axios0.27'], axiosLike),
  'axios-0.21': await onReleases(['axios0.21'], axiosLike),

  'nest-http': await onReleases(['@nestjs/axios', older('@nestjs/axios')], ({ HttpService }) => ({
    // This is what HttpModule.register does with its options.
    client: (_, options) => new HttpService(axios.create(options)),
    calls: [...getAndPost, { path: 'axiosRef.get', args: url, finish: async (result) => result }],
    instances: { httpAgent, httpsAgent },
    finish: firstValueFrom,
  })),

  got: await onReleases(['got', 'got13', 'got12'], gotLike),
  'got-11': await onReleases(['got11'], gotLike),
  ky: await onReleases(['ky2'], kyLike),
  'ky-1': await onReleases(['ky'], kyLike),
  'ky-0': await onReleases(['ky0'], kyLike),

  ofetch: {
    client: (_, options) => ofetch.create(options),
    calls: [
      { path: '', args: url },
      { path: 'raw', args: ({ url }) => [url, { method: 'POST' }] },
    ],
  },

  superagent: await onReleases(['superagent', 'superagent9', 'superagent8'], (exports) => ({
    client: () => exports.default.agent(),
    calls: getAndPost,
  })),

  needle: await onReleases(['needle', 'needle3'], needleLike),
  'needle-2': await onReleases(['needle2'], needleLike),

  wretch: await onReleases(['wretch', 'wretch1'], (exports) => ({
    client: ({ url }, options) => {
      const client = defaultOf(exports)(url, options);
      // Version 1 has no addons, and can abort by itself.
      return client.addon?.(abortAddon()) ?? client;
    },
    calls: [{ path: 'get' }],
    finish: (response) => response.text(),
  })),

  request: {
    client: (_, options) => request.defaults(options),
    calls: [
      { path: 'get', args: url },
      { path: 'post', args: ({ url }) => [{ url }] },
    ],
    finish: (sent) =>
      new Promise((resolve, reject) =>
        sent
          .on('complete', resolve)
          .on('error', reject)
          .on('data', () => {}),
      ),
  },

  trpc: await onReleases(['@trpc/client', older('@trpc/client')], ({ createTRPCProxyClient, httpLink }) => ({
    client: ({ url }) => createTRPCProxyClient({ links: [httpLink({ url })] }),
    calls: [{ path: 'users.list.query' }],
  })),

  'graphql-request': await onReleases(['graphql-request'], graphqlRequestLike),
  'graphql-request-6': await onReleases(['graphql-request6', 'graphql-request5'], graphqlRequestLike),

  'openapi-fetch': {
    client: ({ url }, options) => createOpenApiClient({ baseUrl: url, ...options }),
    calls: [{ path: 'GET', args: () => ['/'] }],
  },
};
