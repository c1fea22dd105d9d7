import { checkEach } from './check';

// How a timeout reaches a call, or seems to.
checkEach({
  'constants, configuration and branches': `
    // file: limits.ts
    export const LIMITS = { http: { ms: 5 * 1000 } } as const;
    export enum Wait { Short = 500 }
    // file: b.ts
    import axios from 'axios';
    import { LIMITS, Wait } from './limits';
    declare const config: { get(key: string): number };
    const URL = 'https://a.example.com';
    export const a = () => axios.get(URL, { timeout: LIMITS.http.ms }); // expect: missing-breaker, missing-bulkhead
    export const b = () => axios.get(URL, { timeout: Wait.Short });
    export const c = () => axios.get(URL, { timeout: config.get('ms') });
    export const d = () => axios.get(URL, { timeout: Number(process.env.MS ?? 500) });
    export const e = (slow: boolean) => axios.get(URL, { timeout: slow ? 60_000 : 500 });
    export const f = () => axios.get(URL, { timeout: 0 }); // !
    export const g = () => axios.get(URL, { timeout: undefined }); // !
    export const h = () => axios.post(URL, { timeout: 500 }); // expect: ineffective-timeout
    export const i = () => axios.get(URL, { params: { timeout: 500 } }); // !`,

  'options that are built up': `
    import axios, { type AxiosRequestConfig } from 'axios';
    const URL = 'https://a.example.com';
    const headers = (token: string) => ({ headers: { token } });
    export async function a(token: string, body?: string) {
      const init: RequestInit = { method: 'GET', ...headers(token) };
      if (body) { init.method = 'POST'; init.body = body; }
      return fetch(URL, init); // expect: missing-timeout, missing-breaker, missing-bulkhead
    }
    export async function b(isPost: boolean) {
      let config: AxiosRequestConfig;
      if (isPost) config = { timeout: 100 }; else config = { timeout: 200 };
      return axios.get(URL, config);
    }
    export const c = (agent?: object) => fetch(URL, { ...(agent && { agent }), ...(agent ? { a: 1 } : {}) }); // !
    export const d = () => axios.get(URL, Object.assign({}, headers('a'))); // !
    export class Api {
      private options: AxiosRequestConfig;
      private bare: AxiosRequestConfig;
      constructor(token: string) { this.options = { timeout: 100 }; this.bare = headers(token); }
      private async config(): Promise<AxiosRequestConfig> { return { ...this.bare }; }
      a() { return axios.get(URL, this.options); }
      async b() { return axios.get(URL, await this.config()); } // !
    }`,

  'options that change from round to round': `
    export async function follow(start: string) {
      let [url, init]: [string, RequestInit] = [start, { redirect: 'manual' }];
      for (let hop = 0; hop < 5; hop++) {
        const response = await fetch(url, init); // expect: missing-timeout, missing-breaker, missing-bulkhead
        if (response.status !== 302) return response;
        url = response.headers.get('location')!;
        init = { ...init, method: 'GET' };
      }
    }`,

  'a Request object': `
    export const a = (url: string) => fetch(new Request(url, { method: 'POST' })); // expect: missing-timeout, missing-breaker, missing-bulkhead
    export const b = (url: string) => fetch(new Request(url, { signal: AbortSignal.timeout(500) })); // expect: ineffective-timeout
    export const c = (request: Request) => fetch(request); // expect: missing-breaker, missing-bulkhead`,

  'controllers and signals': `
    const URL = 'https://a.example.com';
    function deadline(ms: number) {
      const controller = new AbortController();
      const timer = setTimeout(() => controller.abort(), ms);
      return { signal: controller.signal, cancel: () => clearTimeout(timer) };
    }
    export async function a() {
      const { signal, cancel } = deadline(500);
      try { return await (await fetch(URL, { signal })).json(); } finally { cancel(); } // expect: missing-breaker, missing-bulkhead
    }
    export async function b() {
      const controller = new AbortController();
      return fetch(URL, { signal: controller.signal }); // !
    }
    export const c = (signal: AbortSignal) => fetch(URL, { signal });
    export const d = (signal: AbortSignal) => fetch(URL, { signal: AbortSignal.any([signal, AbortSignal.timeout(5)]) });
    export const e = () => fetch(URL, { signal: undefined }); // !
    export async function f() {
      const controller = new AbortController();
      const { signal } = controller;
      setTimeout(controller.abort.bind(controller), 500);
      return fetch(URL, { signal });
    }`,

  "axios's cancel token": `
    import axios from 'axios';
    export function a(url: string) {
      const source = axios.CancelToken.source();
      setTimeout(() => source.cancel(), 500);
      return axios.get(url, { cancelToken: source.token }); // clean: missing-timeout // expect: missing-breaker, missing-bulkhead
    }`,

  'defaults that are set elsewhere': `
    // file: setup.ts
    import axios from 'axios';
    axios.defaults.timeout = 500;
    // file: b.ts
    import axios from 'axios';
    export const a = () => axios.get('https://a.example.com'); // expect: missing-breaker, missing-bulkhead
    export const b = () => fetch('https://a.example.com'); // !`,

  'a wrapper that always sets a deadline': `
    async function request(url: string, init: RequestInit = {}, ms = 5000) {
      return fetch(url, { ...init, signal: init.signal ?? AbortSignal.timeout(ms) }); // clean: missing-timeout // expect: missing-breaker, missing-bulkhead
    }
    export const a = () => request('https://a.example.com');`,

  'a wrapper that no caller bounds is reported once': `
    // file: http.ts
    export async function request(path: string, init?: RequestInit) {
      return fetch('https://a.example.com' + path, { ...init, headers: { a: 'b', ...init?.headers } }); // expect: missing-timeout, missing-breaker, missing-bulkhead
    }
    export const post = (path: string, body: string) => request(path, { method: 'POST', body });
    // file: b.ts
    import { post, request } from './http';
    export const a = () => request('/a');
    export const b = () => post('/a', '');`,

  'where some callers bound a wrapper, the others are reported': `
    // file: http.ts
    import axios from 'axios';
    export const get = (path: string, options: { timeoutMs?: number } = {}) =>
      axios.get('https://a.example.com' + path, { timeout: options.timeoutMs }); // expect: missing-breaker, missing-bulkhead
    export const send = (path: string, { signal }: { signal?: AbortSignal } = {}) =>
      fetch('https://a.example.com' + path, { signal });
    export async function timed(path: string, options?: { timeout?: number }) {
      const controller = new AbortController();
      if (options?.timeout) setTimeout(() => controller.abort(), options.timeout);
      return fetch('https://a.example.com' + path, { signal: controller.signal });
    }
    // file: b.ts
    import { get, send, timed } from './http';
    export const a = () => get('/a', { timeoutMs: 50 });
    export const b = () => get('/b'); // !
    export const c = () => send('/a', { signal: AbortSignal.timeout(50) });
    export const d = () => send('/b'); // !
    export const e = () => timed('/a', { timeout: 50 });
    export const f = () => timed('/b', {}); // !
    export const g = () => timed('/b'); // !`,

  'an optional signal that no caller passes': `
    export class Api {
      async load(id: string, options?: { signal?: AbortSignal }) {
        return fetch('https://a.example.com/' + id, { signal: options?.signal }); // expect: missing-timeout, missing-breaker, missing-bulkhead
      }
    }
    export const a = (api: Api) => api.load('a');`,

  "a base class's request method": `
    // file: base.ts
    import axios, { type AxiosRequestConfig } from 'axios';
    export abstract class Base {
      protected abstract baseUrl: string;
      protected async request<T>(config: AxiosRequestConfig): Promise<T> {
        return (await axios.request({ baseURL: this.baseUrl, ...config })).data; // expect: missing-breaker, missing-bulkhead
      }
      protected get<T>(url: string, config?: AxiosRequestConfig) { return this.request<T>({ ...config, url }); }
    }
    // file: b.ts
    import { Base } from './base';
    export class Users extends Base {
      protected baseUrl = 'https://a.example.com';
      a() { return this.get('/a'); } // !
      b() { return this.get('/a', { timeout: 100 }); }
      c() { return this.request({ url: '/a' }); } // !
    }`,

  'a wrapper that is called through an interface': `
    // file: port.ts
    export interface Http { get(url: string, options?: { timeout?: number }): Promise<unknown> }
    // file: adapter.ts
    import axios from 'axios';
    import type { Http } from './port';
    export class AxiosHttp implements Http {
      get(url: string, options?: { timeout?: number }) { return axios.get(url, options); } // expect: missing-breaker, missing-bulkhead
    }
    // file: b.ts
    import type { Http } from './port';
    export class Users {
      constructor(private http: Http) {}
      a() { return this.http.get('https://a.example.com'); } // !
      b() { return this.http.get('https://a.example.com', { timeout: 100 }); }
    }`,

  'a wrapper named fetch, with rest arguments': `
    // file: fetch.ts
    import nodeFetch from 'node-fetch';
    export default function fetch(...args: Parameters<typeof nodeFetch>) { return nodeFetch(...args); } // expect: missing-breaker, missing-bulkhead
    // file: b.ts
    import fetch from './fetch';
    export const a = () => fetch('https://a.example.com'); // !
    export const b = () => fetch('https://a.example.com', { signal: AbortSignal.timeout(5) });`,

  'a wrapper inside a retry helper': `
    import pRetry from 'p-retry';
    async function retrying<T>(run: () => Promise<T>) {
      for (let attempt = 0; attempt < 3; attempt++) { try { return await run(); } catch {} }
    }
    export const a = (url: string) => retrying(() => fetch(url)); // expect: missing-timeout, missing-breaker, missing-bulkhead
    export const b = (url: string) => pRetry(() => fetch(url), { retries: 2, maxTimeout: 500 }); // !
    async function timed<T>(run: (signal: AbortSignal) => Promise<T>) { return run(AbortSignal.timeout(500)); }
    export const c = (url: string) => timed((signal) => fetch(url, { signal }));`,

  'a race in a helper frees only the caller': `
    const withTimeout = <T>(work: Promise<T>, ms: number) =>
      Promise.race([work, new Promise<never>((_, reject) => setTimeout(reject, ms))]);
    export const a = (url: string) => withTimeout(fetch(url), 500); // expect: ineffective-timeout, missing-breaker, missing-bulkhead`,

  'options that cannot be read stay quiet': `
    import axios from 'axios';
    import { settings } from 'some-package';
    export const a = (url: string) => axios.get(url, settings()); // clean: missing-timeout // expect: missing-breaker, missing-bulkhead
    export const b = (url: string, init: RequestInit) => fetch(url, { ...init });
    export const c = (url: string) => axios.create(JSON.parse(process.env.A!)).get(url);`,

  'a spread whose type has no timeout hides none': `
    import { S3Client, PutObjectCommand } from '@aws-sdk/client-s3';
    import nodemailer from 'nodemailer';
    import { load } from 'some-package';
    interface Credentials { region: string; endpoint?: string }
    const credentials: Credentials = load();
    export const a = () => new S3Client({ ...credentials }).send(new PutObjectCommand({})); // expect: missing-timeout, missing-breaker, missing-bulkhead
    export const b = (smtp: { host: string; port: number }) => nodemailer.createTransport(smtp).sendMail({}); // expect: missing-timeout, missing-breaker, missing-bulkhead
    export const c = () => nodemailer.createTransport(process.env.SMTP_URL).sendMail({}); // !`,

  'an agent with a socket timeout bounds nothing': `
    import axios from 'axios';
    import https from 'node:https';
    const httpsAgent = new https.Agent({ keepAlive: true });
    export const a = (url: string) => axios.get(url, { httpsAgent }); // expect: missing-timeout, missing-breaker, missing-bulkhead
    export const b = (url: string) =>
      new Promise((resolve, reject) => {
        const request = https.get(url, { timeout: 500 }, resolve);
        request.on('timeout', () => request.destroy(new Error('late'))).on('error', reject);
      });`,

  'a proxy agent as the dispatcher': `
    import { Agent, fetch, ProxyAgent } from 'undici';
    export const a = (url: string) => fetch(url, { dispatcher: new ProxyAgent('http://proxy') }); // expect: missing-timeout, missing-breaker, missing-bulkhead
    export const b = (url: string) => fetch(url, { dispatcher: new Agent({ headersTimeout: 500, bodyTimeout: 500 }) });`,
});
