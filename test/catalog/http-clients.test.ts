import { test } from 'vitest';
import { checkCalls, type Example } from './check-calls';

const EXAMPLES: Record<string, Example> = {
  undici: {
    source: `
import undici, { Agent, Pool, fetch as undiciFetch, request, type Dispatcher } from 'undici';
const pool = new Pool('https://stock.example.com', { connections: 10 });
const timed = new Pool('https://price.example.com', { headersTimeout: 2000 });
const dispatcher = new Agent({ headersTimeout: 3000 });
export async function load(url: string) {
  await request('https://a.example.com/x'); // => missing effect=read to=a.example.com +unread-body
  await request(url); // => missing +unread-body
  await request(new URL('https://a.example.com/x'), { method: 'POST' }); // => missing effect=write +unread-body
  await undici.request(url, { signal: AbortSignal.timeout(500) }); // => bounded ms=500 +unread-body
  await request(url, { dispatcher }); // => bounded ms=3000 +unread-body
  await request(url, { timeout: 500 }); // => ineffective +unread-body
  await request(url, { bodyTimeout: 500 }); // => ineffective +unread-body
  await undiciFetch(url); // => missing
  await undiciFetch(url, { dispatcher }); // => bounded
  await pool.request({ path: '/', method: 'PUT' }); // => missing effect=write to=stock.example.com +unread-body
  await timed.request({ path: '/', method: 'GET' }); // => bounded ms=2000 +unread-body
  await pool.close();
}
export async function oddlyNamed(target: string, link: { href: string }) {
  await request(target); // => missing +unread-body
  await request(link.href); // => missing +unread-body
}`,
  },
  'node-fetch 3': {
    dependencies: { 'node-fetch': '^3.3.0' },
    source: `
import fetch, { Headers } from 'node-fetch';
export const lazily = (url: string) => import('node-fetch').then(({ default: send }) => send(url)); // => missing
export async function load(url: string) {
  await fetch(url, { headers: new Headers() }); // => missing
  await fetch(url, { timeout: 500 }); // => ineffective
  await fetch(url, { signal: AbortSignal.timeout(500) }); // => bounded
}`,
  },
  'node-fetch 2 and cross-fetch from CommonJS': {
    file: 'src/service.js',
    dependencies: { 'node-fetch': '^2.6.0' },
    source: `
const fetch = require('node-fetch');
const { fetch: crossFetch } = require('cross-fetch');
exports.load = async (url) => {
  await fetch(url); // => missing
  await fetch(url, { timeout: 500 }); // => bounded ms=500
  await fetch(url, { timeout: 0 }); // => missing
  await fetch.default(url); // => missing
  await crossFetch(url, { method: 'POST' }); // => missing effect=write
  await crossFetch(url, { timeout: 500 }); // => bounded
  fetch.isRedirect(301);
};`,
  },
  'node:http': {
    source: `
import * as http from 'http';
import https, { get } from 'node:https';
http.createServer(() => {}).listen(80);
const agent = new https.Agent({ timeout: 500 });
export function load(url: string, secure: boolean) {
  get('https://a.example.com/x', (res) => res.resume()); // => missing effect=read to=a.example.com
  https.request({ hostname: 'b.example.com', method: 'POST' }, (res) => res.resume()).end(); // => missing effect=write to=b.example.com
  (secure ? https : http).get(url, (res) => res.resume()); // => missing
  https.get(url, { timeout: 500 }, (res) => res.resume()); // => ineffective
  https.get(url, { agent }, (res) => res.resume()); // => ineffective
  https.get(url, { signal: AbortSignal.timeout(500) }, (res) => res.resume()); // => bounded
  const req = http.request(url); // => bounded ms=700
  req.setTimeout(700, () => req.destroy());
  req.end();
}
export function withOpaqueOptions(options: https.RequestOptions) {
  https.request('https://a.example.com', { ...options }).end(); // => unknown
  https.request(options, (res) => res.resume()).end(); // => unknown
}
export function withCallback(url: string, done: (res: http.IncomingMessage) => void) {
  https.get(url, done); // => missing
  return new Promise((resolve) => void https.get(url, resolve)); // => missing
}
export function withLaterOptions(host: string) {
  const target = { host };
  target.signal = AbortSignal.timeout(500);
  https.request(target, (res) => res.resume()).end(); // => bounded
}`,
  },
  'axios with axios-retry': {
    source: `
import axios, { type AxiosInstance } from 'axios';
import axiosRetry from 'axios-retry';
const api = axios.create({ baseURL: 'https://api.example.com', timeout: 800 });
axiosRetry(api, { retries: 2 });
export class Users {
  constructor(private readonly http: AxiosInstance) {}
  async load(url: string, error: unknown) {
    await api.get('/users'); // => bounded ms=800 attempts=3 to=api.example.com
    await api.post('/users', {}); // => bounded attempts=1 effect=write
    await this.http.get('/users'); // => bounded ms=800
    await axios.post(url, { timeout: 500 }); // => ineffective
    await axios({ url, method: 'delete' }); // => missing effect=write
    axios.isAxiosError(error);
    api.getUri();
    api.interceptors.request.use((config) => config);
  }
}`,
  },
  'a bare NestJS HttpModule': {
    source: `
import { HttpModule, HttpService } from '@nestjs/axios';
import { Injectable, Module } from '@nestjs/common';
import { firstValueFrom, timeout } from 'rxjs';
@Injectable()
export class Rates {
  constructor(private readonly http: HttpService) {}
  async load(url: string) {
    await firstValueFrom(this.http.get(url)); // => missing effect=read
    await firstValueFrom(this.http.post(url, {}, { timeout: 500 })); // => bounded effect=write
    await firstValueFrom(this.http.get(url).pipe(timeout(900))); // => bounded ms=900
    await this.http.axiosRef.put(url, {}); // => missing effect=write
    await this.http.axiosRef({ url, timeout: 500 }); // => bounded
  }
}
@Module({ imports: [HttpModule], providers: [Rates] })
export class RatesModule {}`,
  },
  'a registered NestJS HttpModule': {
    source: `
import { HttpModule, HttpService } from '@nestjs/axios';
import { Module } from '@nestjs/common';
export class Rates {
  constructor(private readonly http: HttpService) {}
  load = (url: string) => this.http.get(url); // => bounded ms=4000
}
@Module({ imports: [HttpModule.registerAsync({ useFactory: () => ({ timeout: 4000 }) })], providers: [Rates] })
export class RatesModule {}`,
  },
  got: {
    dependencies: { got: '^14.0.0' },
    source: `
import got, { HTTPError, type Got } from 'got';
const api = got.extend({ prefixUrl: 'https://api.example.com' }).extend({ timeout: { request: 900 }, retry: { limit: 1 } });
export async function load(url: string, injected: Got) {
  await got(url).json(); // => missing attempts=3
  await got.post(url, { json: {} }); // => missing attempts=1 effect=write
  await got.get(url, { timeout: { connect: 500 } }); // => ineffective
  await got({ url, timeout: { request: 500 } }); // => bounded ms=500
  await got(url, { signal: AbortSignal.timeout(500) }); // => bounded
  await api.get('users'); // => bounded ms=900 attempts=2 to=api.example.com
  got.stream(url); // => missing kind=stream
  await got.paginate.all(url); // => missing
  new HTTPError(undefined);
}
export const oddlyNamed = (target: string) => got(target); // => missing`,
  },
  'got 11': {
    file: 'src/service.js',
    dependencies: { got: '^11.8.0' },
    source: `
const got = require('got');
module.exports = async (url) => {
  await got(url, { timeout: 500, retry: 0 }); // => bounded ms=500 attempts=1
  await got(url, { timeout: { request: 700 } }); // => bounded ms=700
  await got(url, { timeout: { connect: 500 } }); // => ineffective
  await got.default.post(url); // => missing
};`,
  },
  ky: {
    dependencies: { ky: '^1.7.0' },
    source: `
import ky from 'ky';
const patient = ky.create({ prefixUrl: 'https://api.example.com', timeout: false });
export async function load(url: string) {
  await ky.get(url).json(); // => bounded ms=10000 attempts=3
  await ky.post(url, { timeout: 500 }); // => bounded ms=500 attempts=1
  await ky(url, { timeout: false }); // => missing
  await patient.get('users', { retry: 1 }); // => missing attempts=2 to=api.example.com
  await patient.extend({ timeout: 700 }).get('users'); // => bounded ms=700
}`,
  },
  'ky 2': {
    dependencies: { ky: '^2.0.0' },
    source: `
import ky from 'ky';
export const load = (url: string) => ky(url, { timeout: false, totalTimeout: 900 }).json(); // => bounded ms=900`,
  },
  ofetch: {
    source: `
import { ofetch } from 'ofetch';
const api = ofetch.create({ baseURL: 'https://api.example.com', timeout: 900 });
export async function load(url: string) {
  await ofetch(url); // => missing attempts=2
  await ofetch.raw(url, { method: 'POST', timeout: 500 }); // => bounded effect=write
  await api('/users'); // => bounded ms=900 to=api.example.com
  await api('/users', { signal: new AbortController().signal }); // => ineffective
  await $fetch('https://nuxt.example.com/x'); // => missing
  await $fetch('/api/own-route');
}`,
  },
  superagent: {
    source: `
import request from 'superagent';
const agent = request.agent().set('accept', 'json').timeout(900);
export async function load(url: string) {
  await request.get(url).set('a', 'b').query({}); // => missing effect=read
  await request.post(url).send({}).timeout(500); // => bounded ms=500 effect=write
  await request.get(url).timeout({ response: 500, deadline: 900 }); // => bounded
  await request('DELETE', url); // => missing effect=write
  await agent.get(url); // => bounded ms=900
  const later = request.put(url); // => bounded
  later.timeout(500);
}`,
  },
  needle: {
    source: `
import needle from 'needle';
export async function load(url: string) {
  await needle('get', 'https://a.example.com'); // => missing effect=read to=a.example.com
  await needle('get', url, { response_timeout: 500 }); // => bounded
  await needle('post', url, {}, { timeout: 500 }); // => ineffective effect=write
  needle.get(url, () => {}); // => missing
}`,
  },
  wretch: {
    source: `
import wretch from 'wretch';
import AbortAddon from 'wretch/addons/abort';
const api = wretch('https://api.example.com').addon(AbortAddon()).auth('token');
export async function load() {
  await api.url('/users').get().json(); // => missing to=api.example.com
  await api.post({}, '/users').setTimeout(500).res(); // => bounded effect=write
  await api.options({ timeout: 500 }).get().json(); // => ineffective
}`,
  },
  request: {
    file: 'src/service.js',
    source: `
const request = require('request');
const rp = require('request-promise-native').defaults({ timeout: 900 });
module.exports = (url) => {
  request(url, () => {}); // => missing
  request.post({ url, timeout: 500 }, () => {}); // => bounded effect=write
  request.jar();
  return rp({ uri: 'https://a.example.com' }); // => bounded to=a.example.com
};`,
  },
  'graphql-request': {
    source: `
import request, { gql, GraphQLClient } from 'graphql-request';
import { ViewerDocument } from './generated';
const client = new GraphQLClient('https://graph.example.com');
const ignored = new GraphQLClient('https://graph.example.com', { timeout: 500 });
const query = gql\`{ viewer }\`;
export async function load(variables: object) {
  await client.request(query); // => missing to=graph.example.com
  await client.request(query, variables); // => missing
  await client.request(ViewerDocument); // => missing
  await client.request({ document: query, signal: AbortSignal.timeout(500) }); // => bounded
  await ignored.request(query); // => ineffective
  await request('https://other.example.com', query); // => missing to=other.example.com
  client.setHeader('a', 'b');
}`,
  },
  'openapi-fetch': {
    source: `
import createClient, { type Client } from 'openapi-fetch';
const client = createClient<paths>({ baseUrl: 'https://api.example.com' });
const custom = createClient<paths>({ fetch: (input) => send(input) });
export async function load() {
  await client.GET('/users'); // => missing effect=read to=api.example.com
  await client.POST('/users', { body: {}, signal: AbortSignal.timeout(500) }); // => bounded effect=write
  await client.GET('/users', { timeout: 500 }); // => ineffective
  await custom.GET('/users'); // => unknown
  client.use({});
}`,
  },
  tRPC: {
    source: `
import { createTRPCClient, httpBatchLink } from '@trpc/client';
const client = createTRPCClient<Router>({ links: [httpBatchLink({ url: 'https://rpc.example.com' })] });
const custom = createTRPCClient<Router>({ links: [httpBatchLink({ url: '', fetch: (input) => send(input) })] });
export async function load() {
  await client.users.list.query(); // => missing effect=read to=rpc.example.com
  await client.users.add.mutate({}, { signal: AbortSignal.timeout(500) }); // => bounded effect=write
  await custom.users.list.query(); // => unknown
}`,
  },
};

test.for(Object.entries(EXAMPLES))('%s', ([, example]) => checkCalls(example));
