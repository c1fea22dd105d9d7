import { checkEach } from './check';

// How a client reaches the place where it is called.
checkEach({
  'a singleton behind a barrel and an alias': `
    // file: tsconfig.json
    { "compilerOptions": { "paths": { "@lib/*": ["./lib/*"] } } }
    // file: lib/http/client.ts
    import axios from 'axios';
    export const slow = axios.create({ baseURL: 'https://a.example.com' });
    export default axios.create({ timeout: 500 });
    // file: lib/http/index.ts
    export * from './client';
    export { default as quick } from './client';
    // file: b.ts
    import { quick, slow as api } from '@lib/http';
    import * as http from '@lib/http';
    export const a = () => api.get('/a'); // expect: missing-timeout, missing-breaker, missing-bulkhead
    export const b = () => quick.get('/a'); // expect: missing-breaker, missing-bulkhead
    export const c = () => http.slow.post('/a', {}); // !`,

  'a workspace package, by a deep path': `
    // file: package.json
    { "workspaces": ["packages/*"] }
    // file: packages/net/package.json
    { "name": "@acme/net", "main": "dist/index.js" }
    // file: packages/net/src/index.ts
    export { api } from './clients/api';
    // file: packages/net/src/clients/api.ts
    import got from 'got';
    export const api = got.extend({ prefixUrl: 'https://a.example.com' });
    // file: packages/app/package.json
    { "name": "app" }
    // file: packages/app/main.ts
    import { api } from '@acme/net';
    import { api as deep } from '@acme/net/clients/api';
    export const a = () => api.get('a').json(); // expect: missing-timeout, missing-breaker, missing-bulkhead
    export const b = () => deep('a'); // !`,

  'require, destructuring and dynamic import': `
    // file: a.js
    const { default: axios } = require('axios');
    const { get, request } = require('node:https');
    exports.a = () => axios.get('https://a.example.com'); // expect: missing-timeout, missing-breaker, missing-bulkhead
    exports.b = (done) => { get('https://a.example.com', done); }; // !
    exports.c = async () => {
      const { default: fetch } = await import('node-fetch');
      return fetch('https://a.example.com'); // !
    };
    exports.d = async () => (await import('got')).got.post('https://a.example.com'); // !
    const fetchLater = (...args) => import('node-fetch').then(({ default: fetch }) => fetch(...args)); // !
    exports.e = () => fetchLater('https://a.example.com');`,

  'fields, getters and inheritance': `
    // file: base.ts
    import axios, { type AxiosInstance } from 'axios';
    export abstract class Base {
      protected readonly http: AxiosInstance;
      #lazy?: AxiosInstance;
      constructor(baseURL: string, timeout?: number) { this.http = axios.create({ baseURL, timeout }); }
      protected async lazy() { return (this.#lazy ??= axios.create()); }
      protected get fresh() { return axios.create({ timeout: 100 }); }
    }
    // file: b.ts
    import { Base } from './base';
    export class Slow extends Base {
      constructor() { super('https://a.example.com'); }
      a() { return this.http.get('/a'); } // expect: missing-timeout, missing-breaker, missing-bulkhead
      async b() { return (await this.lazy()).get('https://b.example.com'); } // expect: missing-timeout, missing-breaker, missing-bulkhead
      c() { return this.fresh.get('https://b.example.com'); }
    }
    export class Quick extends Base {
      constructor() { super('https://a.example.com', 500); }
      a() { return this.http.get('/a'); }
    }`,

  'a field that is set in a hook': `
    import { S3Client, GetObjectCommand, PutObjectCommand } from '@aws-sdk/client-s3';
    import { getSignedUrl } from '@aws-sdk/s3-request-presigner';
    export class Files {
      private s3!: S3Client;
      onModuleInit() { this.s3 = new S3Client({ region: process.env.REGION }); }
      put(Key: string) { return this.s3.send(new PutObjectCommand({ Key })); } // expect: missing-timeout, missing-breaker, missing-bulkhead
      sign(Key: string) { return getSignedUrl(this.s3, new GetObjectCommand({ Key })); }
      async later(Key: string) {
        const command = new PutObjectCommand({ Key });
        await this.s3?.send(command); // !
      }
    }`,

  'a factory that takes options from configuration': `
    import OpenAI from 'openai';
    import Stripe from 'stripe';
    interface Settings { apiKey: string; baseURL?: string }
    const make = (settings: Settings) => new OpenAI({ ...settings, maxRetries: 1 });
    export const a = (settings: Settings) => make(settings).chat.completions.create({}); // expect: missing-timeout, missing-breaker, missing-bulkhead
    let stripe: Stripe | null = null;
    export function getStripe(): Stripe {
      if (!stripe) stripe = new Stripe(process.env.KEY!, { apiVersion: '2024-06-20' });
      return stripe;
    }
    export const b = () => getStripe().customers.create({}); // expect: missing-timeout, missing-breaker, missing-bulkhead
    export const c = (body: string) => getStripe().webhooks.constructEvent(body, '', '');`,

  'injection by declared type': `
    // file: client.ts
    import { Octokit } from '@octokit/rest';
    export const github = new Octokit({ auth: process.env.TOKEN });
    // file: b.ts
    import type { Octokit } from '@octokit/rest';
    interface Context { octokit: Octokit; cache: Map<string, string> }
    export class Repos {
      constructor(private readonly github: Octokit) {}
      list() { return this.github.rest.repos.listForOrg({ org: 'a' }); } // expect: missing-timeout, missing-breaker, missing-bulkhead
    }
    export const a = ({ octokit }: Context) => octokit.request('GET /user'); // !
    export const b = (context: Context) => context.cache.get('a');`,

  "a callback's parameter, typed by the options that it is written in": `
    // file: factory.ts
    import OpenAI from 'openai';
    export interface Options { baseURL: string; models?: (given: { client: OpenAI }) => Promise<unknown> }
    export const createRuntime = ({ baseURL, models }: Options) =>
      class {
        client = new OpenAI({ baseURL });
        models() { return models?.({ client: this.client }); }
      };
    // file: b.ts
    import { createRuntime, type Options } from './factory';
    export const params = {
      baseURL: 'https://a.example.com',
      models: async ({ client }) => client.models.list(), // expect: missing-timeout, missing-breaker, missing-bulkhead
    } satisfies Options;
    export const A = createRuntime(params);
    export const B = createRuntime({
      baseURL: 'https://b.example.com',
      async models({ client }) { return client.models.list(); }, // !
    });
    export const c: Options['models'] = ({ client }) => client.models.list(); // !`,

  'a client on a context object that middleware fills': `
    import { WebClient } from '@slack/web-api';
    import sendgrid from '@sendgrid/mail';
    import twilio from 'twilio';
    export const services = { slack: new WebClient(process.env.TOKEN), sms: twilio('a', 'b'), sendgrid };
    export async function notify({ slack }: typeof services) {
      await slack.chat.postMessage({ channel: 'a' }); // expect: missing-timeout, missing-breaker, missing-bulkhead
      await services.sendgrid.send({}); // expect: missing-timeout, missing-breaker, missing-bulkhead
    }`,

  'fetch as an injectable default': `
    export class Api {
      constructor(private readonly send: typeof fetch = fetch) {}
      a() { return this.send('https://a.example.com'); } // expect: missing-timeout, missing-breaker, missing-bulkhead
    }
    export function make({ fetchImpl = globalThis.fetch }: { fetchImpl?: typeof fetch } = {}) {
      return () => fetchImpl('https://a.example.com'); // !
    }
    export const bound = fetch.bind(globalThis);
    export const b = () => bound('https://a.example.com'); // !
    export const c = (custom?: typeof fetch) => (custom ?? fetch)('https://a.example.com'); // !`,

  'the ways to write a call': `
    import axios from 'axios';
    import http from 'node:http';
    import https from 'node:https';
    export const a = (url: string) => axios({ url, method: 'post' }); // expect: missing-timeout, missing-breaker, missing-bulkhead
    export const b = (url: string) => axios.create().post<string>(url); // !
    export const c = (url: string, put: boolean) => (put ? axios.put : axios.post)(url, {}); // !
    export const d = (url: string, method: 'get' | 'delete') => axios[method](url); // !
    export const e = (url: string) => (axios as any).get(url); // !
    export const f = (url: URL) =>
      new Promise((resolve, reject) => {
        const lib = url.protocol === 'https:' ? https : http;
        const request = lib.request(url, { method: 'POST' }, resolve); // !
        request.on('error', reject);
        request.end();
      });
    export const g = (url: string) => axios.request({ url, timeout: 100 });`,

  "Nest's HttpService": `
    // file: app.module.ts
    import { HttpModule } from '@nestjs/axios';
    import { Module } from '@nestjs/common';
    import { Slow } from './slow';
    @Module({ imports: [HttpModule], providers: [Slow] })
    export class AppModule {}
    // file: quick.module.ts
    import { HttpModule } from '@nestjs/axios';
    import { Module } from '@nestjs/common';
    import { Quick } from './quick';
    @Module({ imports: [HttpModule.registerAsync({ useFactory: (config) => ({ timeout: config.get('MS') }) })], providers: [Quick] })
    export class QuickModule {}
    // file: slow.ts
    import { HttpService } from '@nestjs/axios';
    import { firstValueFrom, map, timeout } from 'rxjs';
    export class Slow {
      constructor(private readonly http: HttpService) {}
      a() { return firstValueFrom(this.http.get('https://a.example.com').pipe(map((r) => r.data))); } // expect: missing-timeout, missing-breaker, missing-bulkhead
      b() { return this.http.axiosRef.post('https://a.example.com', {}); } // !
      c() { return firstValueFrom(this.http.get('https://a.example.com').pipe(timeout(500))); }
    }
    // file: quick.ts
    import { HttpService } from '@nestjs/axios';
    export class Quick {
      constructor(private readonly http: HttpService) {}
      a() { return this.http.get('https://a.example.com'); } // expect: missing-breaker, missing-bulkhead
    }`,

  'clients in a map, by key': `
    import axios, { type AxiosInstance } from 'axios';
    const clients = new Map<string, AxiosInstance>();
    const byRegion = { eu: axios.create(), us: axios.create() };
    const cached: Record<string, AxiosInstance> = {};
    function clientFor(baseURL: string) {
      if (!clients.has(baseURL)) clients.set(baseURL, axios.create({ baseURL }));
      return clients.get(baseURL)!;
    }
    export const a = (base: string) => clientFor(base).get('/a'); // expect: missing-timeout, missing-breaker, missing-bulkhead
    export const b = (region: 'eu' | 'us') => byRegion[region].get('/a'); // expect: missing-timeout, missing-breaker, missing-bulkhead
    export const c = (key: string) => (cached[key] ||= axios.create()).get('/a'); // expect: missing-timeout, missing-breaker, missing-bulkhead`,

  'a static singleton and a mixin': `
    import { Resend } from 'resend';
    import nodemailer from 'nodemailer';
    export class Mail {
      private static instance: Mail;
      private resend = new Resend(process.env.KEY);
      private static transport = nodemailer.createTransport({ host: 'smtp.example.com' });
      static get() { return (Mail.instance ??= new Mail()); }
      get emails() { return this.resend.emails; }
      static smtp() { return this.transport.sendMail({}); } // expect: missing-timeout, missing-breaker, missing-bulkhead
    }
    export const a = () => Mail.get().emails.send({}); // expect: missing-timeout, missing-breaker, missing-bulkhead`,

  'a client that a higher-order function hands to a callback': `
    import axios, { type AxiosInstance } from 'axios';
    async function withClient<T>(use: (client: AxiosInstance) => Promise<T>) {
      return use(axios.create({ baseURL: 'https://a.example.com' }));
    }
    export const a = () => withClient((client) => client.get('/a')); // expect: missing-timeout, missing-breaker, missing-bulkhead
    export const b = () => withClient((c) => c.get('/a')); // !
    const ready = Promise.resolve(axios.create());
    export const c = () => ready.then((api) => api.get('https://a.example.com')); // !`,

  'a client with interceptors and plug-ins': `
    import axios from 'axios';
    import rateLimit from 'axios-rate-limit';
    import { setupCache } from 'axios-cache-interceptor';
    import { wrapper } from 'axios-cookiejar-support';
    import fetchRetry from 'fetch-retry';
    const limited = rateLimit(axios.create({ baseURL: 'https://a.example.com' }), { maxRPS: 2 });
    const cached = setupCache(axios.create({ timeout: 100 }));
    const timed = axios.create();
    timed.interceptors.request.use((config) => { config.timeout = 500; return config; });
    const signed = axios.create();
    signed.interceptors.request.use((config) => { config.headers.token = 'a'; return config; });
    const spread = axios.create();
    spread.interceptors.request.use((config) => ({ ...config, signal: AbortSignal.timeout(500) }));
    export const a = () => limited.get('/a'); // expect: missing-timeout, missing-breaker, missing-bulkhead
    export const b = () => cached.get('/a'); // expect: missing-breaker, missing-bulkhead
    export const c = () => timed.get('https://a.example.com');
    export const d = () => signed.get('https://a.example.com'); // !
    export const e = () => wrapper(axios.create()).get('https://a.example.com'); // !
    export const f = () => fetchRetry(fetch)('https://a.example.com'); // !
    export const g = () => spread.get('https://a.example.com');`,

  'look-alikes': `
    import express from 'express';
    import Redis from 'ioredis';
    import request from 'supertest-like';
    import { WebSocket } from 'ws';
    import { db } from './db';
    const axios = new Map<string, string>();
    const client = new Redis({ commandTimeout: 1000 });
    const app = express();
    class Store { fetch(id: string) { return id; } }
    async function load(fetch: (id: string) => Promise<string>) { return fetch('a'); }
    export async function run(socket: WebSocket, worker: { fetch(request: Request): Response }) {
      axios.get('https://a.example.com'); // clean: missing-timeout
      await client.get('a');
      socket.send('a');
      await new Store().fetch('a');
      await db.fetch('a');
      await load(async (id) => id);
      await request(app).get('/a');
      worker.fetch(new Request('https://a.example.com'));
    }`,

  'code for the browser': `
    // file: api.ts
    import axios from 'axios';
    import { createTRPCClient, httpBatchLink } from '@trpc/client';
    const own = axios.create({ baseURL: '/api' });
    const trpc = createTRPCClient({ links: [httpBatchLink({ url: '/trpc' })] });
    export const a = () => fetch('/api/a'); // clean: missing-timeout
    export const b = () => own.get('/a');
    export const c = () => trpc.user.list.query();
    export const d = () => axios.get('/api/a');
    // file: upload.browser.ts
    export const a = () => fetch('https://a.example.com');
    // file: page.tsx
    'use client';
    export const a = () => fetch('https://a.example.com');`,

  'a relative URL on a client whose base is set later': `
    import axios from 'axios';
    const api = axios.create();
    api.defaults.baseURL = process.env.API_URL;
    axios.defaults.baseURL = process.env.API_URL;
    export const a = () => api.get('/a'); // expect: missing-timeout, missing-breaker, missing-bulkhead
    export const b = () => axios.get('/a'); // expect: missing-timeout, missing-breaker, missing-bulkhead`,
});
