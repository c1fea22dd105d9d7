import 'reflect-metadata';
import http from 'node:http';
import https from 'node:https';
import { HttpService } from '@nestjs/axios';
import { createTRPCClient, httpLink } from '@trpc/client';
import axios from 'axios';
import crossFetch from 'cross-fetch';
import got from 'got';
import got11 from 'got11';
import { GraphQLClient } from 'graphql-request';
import ky1 from 'ky';
import ky2 from 'ky2';

import nodeFetch from 'node-fetch';
import nodeFetch2 from 'node-fetch2';
import { ofetch } from 'ofetch';
import createOpenApiClient from 'openapi-fetch';
import request from 'request';
import { firstValueFrom } from 'rxjs';
import superagent from 'superagent';
import * as undici from 'undici';
import wretch from 'wretch';
import abortAddon from 'wretch/addons/abort';
import type { Driver, Options, SampleCall } from '../support/driver';
import { loadAfresh } from '../support/load-afresh';
import type { Server } from '../support/servers';

const url = ({ url }: Server) => [url];
const getAndPost: SampleCall[] = [
  { path: 'get', args: url },
  { path: 'post', args: url },
];
const httpAgent = (options: Options) => new http.Agent(options);
const httpsAgent = (options: Options) => new https.Agent(options);
const dispatcher = (options: Options) => new undici.Agent(options);

async function readBody(pending: Promise<any>) {
  const response = await pending;
  await (response.text ? response : response.body).text();
  return response;
}

function fetchLike(fetch: unknown, instances: Driver['instances']): Driver {
  return { client: () => fetch, calls: [{ path: '', args: url }], instances, finish: readBody };
}

function gotLike(library: any): Driver {
  return {
    client: (_, options) => library.extend(options),
    calls: [
      ...getAndPost,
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

function kyLike(library: any): Driver {
  return {
    client: (_, options) => library.create(options),
    calls: getAndPost,
    finish: (result) => result.text(),
  };
}

export const HTTP_CLIENT_DRIVERS: Record<string, Driver> = {
  fetch: fetchLike(fetch, { dispatcher }),
  'undici-fetch': fetchLike(undici.fetch, { dispatcher }),
  'node-fetch': fetchLike(nodeFetch, { agent: httpAgent }),
  'node-fetch-2': fetchLike(nodeFetch2, { agent: httpAgent }),
  'cross-fetch': fetchLike(crossFetch, { agent: httpAgent }),

  undici: {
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
    instances: { dispatcher },
    finish: readBody,
  },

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

  axios: {
    client: (_, options) => axios.create(options),
    calls: getAndPost,
    instances: { httpAgent, httpsAgent },
  },

  'nest-http': {
    // This is what HttpModule.register does with its options.
    client: (_, options) => new HttpService(axios.create(options)),
    calls: [...getAndPost, { path: 'axiosRef.get', args: url, finish: async (result) => result }],
    instances: { httpAgent, httpsAgent },
    finish: firstValueFrom,
  },

  got: gotLike(got),
  'got-11': gotLike((got11 as any).default ?? got11),
  ky: kyLike(ky2),
  'ky-1': kyLike(ky1),

  ofetch: {
    client: (_, options) => ofetch.create(options),
    calls: [
      { path: '', args: url },
      { path: 'raw', args: ({ url }) => [url, { method: 'POST' }] },
    ],
  },

  superagent: { client: () => superagent.agent(), calls: getAndPost },

  needle: {
    client: () => loadAfresh('needle'),
    calls: [
      { path: '', args: ({ url }) => ['get', url] },
      {
        path: 'post',
        args: url,
        invoke: (client, args) => new Promise((resolve) => client.post(...args, resolve)),
      },
    ],
  },

  wretch: {
    client: ({ url }, options) => wretch(url, options).addon(abortAddon()),
    calls: [{ path: 'get' }],
    finish: (response) => response.text(),
  },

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

  trpc: {
    client: ({ url }) => createTRPCClient({ links: [httpLink({ url })] }),
    calls: [{ path: 'users.list.query' }],
  },

  'graphql-request': {
    client: ({ url }, options) => new GraphQLClient(url, options),
    calls: [
      { path: 'request', args: () => [{ document: '{ viewer }' }] },
      { path: 'request', args: () => ['{ viewer }'] },
    ],
  },

  'openapi-fetch': {
    client: ({ url }, options) => createOpenApiClient({ baseUrl: url, ...options }),
    calls: [{ path: 'GET', args: () => ['/'] }],
  },
};
