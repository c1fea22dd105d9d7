import { checkEach } from '../analysis/check';

checkEach({
  'loops with no cap': `
import axios from 'axios';
declare function sleep(ms: number): Promise<void>;
export async function untilItWorks(url: string) {
  while (true) {
    try {
      return await axios.get(url); // expect: unbounded-retry, missing-timeout, missing-breaker, missing-bulkhead
    } catch (error) {
      await sleep(1000);
    }
  }
}
export async function withFlag(url: string) {
  let done = false;
  while (!done) {
    try {
      await axios.post(url); // expect: unbounded-retry, missing-timeout
      done = true;
    } catch {
      await sleep(1000);
    }
  }
}
export async function untilThereIsOne(url: string) {
  let response;
  while (!response) {
    try {
      response = await axios.get(url); // expect: unbounded-retry, missing-timeout
    } catch {
      await sleep(1000);
    }
  }
  return response;
}
export async function countsOnlyForBackoff(url: string) {
  for (let attempt = 0; ; attempt++) {
    const response = await fetch(url); // expect: unbounded-retry, missing-timeout
    if (response.status !== 429) return response;
    await sleep(Math.min(2 ** attempt * 100, 30_000));
  }
}
export async function onRateLimit(url: string) {
  while (true) {
    const response = await fetch(url); // expect: unbounded-retry, missing-timeout
    if (response.status === 429) {
      const retryAfter = Number(response.headers.get('retry-after'));
      if (retryAfter > 0) await sleep(retryAfter * 1000);
      continue;
    }
    return response.json();
  }
}
export async function leavesAfterTheTry(url: string) {
  for (;;) {
    let response;
    try {
      response = await fetch(url); // expect: unbounded-retry, missing-timeout
    } catch {
      await sleep(100);
      continue;
    }
    return response;
  }
}`,
  'loops that end, page or poll': `
declare function sleep(ms: number): Promise<void>;
export async function counted(url: string) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await fetch(url); // clean: unbounded-retry // expect: missing-timeout, missing-breaker, missing-bulkhead
    } catch (error) {
      if (attempt === 3) throw error;
    }
  }
}
export async function clocked(url: string, until: number) {
  let done = false;
  while (!done && Date.now() < until) {
    try {
      await fetch(url); // expect: missing-timeout
      done = true;
    } catch {}
  }
}
export async function paged(url: string | undefined) {
  while (url) url = (await (await fetch(url)).json()).next; // expect: missing-timeout
}
export async function pagedForEver(url: string) {
  while (true) {
    const page = await (await fetch(url)).json(); // expect: missing-timeout
    if (!page.next) break;
    url = page.next;
  }
}
export async function mends(url: string, create: () => Promise<void>) {
  while (true) {
    try {
      return await fetch(url); // expect: missing-timeout
    } catch (error) {
      if (!error.message.includes('no such table')) throw error;
      await create();
    }
  }
}
export async function raced(url: string, expired: Promise<never>) {
  while (true) {
    try {
      return await Promise.race([fetch(url), expired]); // expect: missing-timeout
    } catch (error) {
      if (error.code !== 'ECONNREFUSED') throw error;
    }
  }
}
export async function worker(url: string) {
  while (true) {
    try {
      await fetch(url); // expect: missing-timeout
    } catch (error) {
      console.error(error);
    }
    await sleep(5000);
  }
}`,
  recursion: `
import axios from 'axios';
declare function sleep(ms: number): Promise<void>;
export class Api {
  async get(path: string): Promise<unknown> {
    const response = await fetch(path); // expect: missing-timeout, missing-breaker, missing-bulkhead
    if (response.status === 401) {
      await this.refresh();
      return this.get(path); // expect: unbounded-retry
    }
    return response.json();
  }
  async refresh() {}
}
export async function backsOff(url: string, delay = 100): Promise<unknown> {
  try {
    return await axios.get(url); // expect: missing-timeout, missing-breaker, missing-bulkhead
  } catch {
    await sleep(delay);
    return backsOff(url, delay * 2); // expect: unbounded-retry
  }
}
export async function countsWithoutChecking(url: string, attempt = 0): Promise<unknown> {
  const response = await fetch(url); // expect: missing-timeout
  if (response.status >= 500) return countsWithoutChecking(url, attempt + 1); // expect: unbounded-retry
  return response;
}
export function later(url: string) {
  axios.get(url).catch(() => setTimeout(() => later(url), 1000)); // expect: unbounded-retry, missing-timeout
}
export async function capped(url: string, left = 3): Promise<unknown> {
  try {
    return await axios.get(url); // expect: missing-timeout
  } catch (error) {
    if (left === 0) throw error;
    return capped(url, left - 1);
  }
}
export async function once(url: string, mayRefresh = true): Promise<unknown> {
  const response = await fetch(url); // expect: missing-timeout
  if (response.status === 401 && mayRefresh) return once(url, false);
  return response;
}
export async function nextHost(hosts: string[]): Promise<unknown> {
  try {
    return await fetch(hosts[0]); // expect: missing-timeout, missing-breaker, missing-bulkhead
  } catch {
    return nextHost(hosts.slice(1));
  }
}`,
  'libraries that are told never to stop': `
import retry from 'async-retry';
import axios from 'axios';
import { ExponentialBackoff, handleAll, retry as retryPolicy } from 'cockatiel';
import pRetry from 'p-retry';
import { HttpService } from '@nestjs/axios';
import { retry as rxRetry } from 'rxjs';
export const a = () => retry(() => axios.get('https://a.example.com'), { forever: true }); // expect: unbounded-retry, missing-timeout, missing-breaker, missing-bulkhead
export const b = () => pRetry(() => axios.get('https://a.example.com'), { retries: Infinity }); // expect: unbounded-retry, missing-timeout
export const c = () => pRetry(() => axios.get('https://a.example.com'), { retries: 2 }); // expect: missing-timeout
const endless = retryPolicy(handleAll, { backoff: new ExponentialBackoff() }); // expect: unbounded-retry
export const d = () => endless.execute(() => axios.get('https://a.example.com')); // expect: missing-timeout
export const e = (http: HttpService) => http.get('https://a.example.com').pipe(rxRetry()); // expect: unbounded-retry, missing-timeout
export const f = (http: HttpService) => http.get('https://a.example.com').pipe(rxRetry({ count: 2, delay: 100 })); // expect: missing-timeout
export const g = (http: HttpService) => http.get('https://a.example.com').pipe(rxRetry({ delay: 100 })); // expect: unbounded-retry, missing-timeout`,
  'layers that multiply': `
import { S3Client, GetObjectCommand } from '@aws-sdk/client-s3';
import axios from 'axios';
import axiosRetry from 'axios-retry';
import got from 'got';
import OpenAI from 'openai';
import pRetry from 'p-retry';
const openai = new OpenAI();
const once = new OpenAI({ maxRetries: 0 });
const s3 = new S3Client({});
const http = axios.create();
axiosRetry(http, { retries: 3 });
async function withRetry<T>(work: () => Promise<T>, attempts = 3): Promise<T> {
  let last;
  for (let attempt = 0; attempt < attempts; attempt++) {
    try {
      return await work();
    } catch (error) {
      last = error;
    }
  }
  throw last;
}
export const a = () => pRetry(() => got('https://a.example.com'), { retries: 3 }); // expect: nested-retry, missing-timeout, missing-breaker, missing-bulkhead
export const b = () => pRetry(() => http.get('https://a.example.com'), { retries: 3 }); // expect: nested-retry, missing-timeout
export const c = () => pRetry(() => once.models.list(), { retries: 3 }); // expect: missing-timeout, missing-breaker, missing-bulkhead
export const d = () => withRetry(() => openai.models.list()); // expect: nested-retry, missing-timeout
export const e = () => withRetry(() => fetch('https://a.example.com')); // expect: missing-timeout
export const f = () => withRetry(() => e()); // expect: nested-retry
export async function g() {
  for (let attempt = 0; attempt < 3; attempt++) {
    try {
      return await s3.send(new GetObjectCommand({})); // expect: nested-retry, missing-timeout, missing-breaker, missing-bulkhead
    } catch {}
  }
}`,
});
