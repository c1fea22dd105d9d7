import { describe } from 'vitest';
import { checkEach } from '../analysis/check';

describe('the lifetime and reach of a breaker', () =>
  checkEach({
    'made for each request': `
import { Injectable, Scope } from '@nestjs/common';
import { bulkhead, circuitBreaker, ConsecutiveBreaker, handleAll } from 'cockatiel';
import CircuitBreaker from 'opossum';
const load = () => fetch('https://a.example.com'); // expect: missing-timeout, missing-breaker, missing-bulkhead
const make = (action: () => Promise<unknown>) => new CircuitBreaker(action); // expect: breaker-per-call, breaker-ignores-server-errors, breaker-tuning, breaker-no-jitter, unobserved-breaker
export const a = () => make(load).fire();
export async function b() {
  return bulkhead(5).execute(load); // expect: breaker-per-call
}
@Injectable({ scope: Scope.REQUEST })
export class Scoped {
  private readonly breaker = new CircuitBreaker(load); // expect: breaker-per-call, breaker-ignores-server-errors, breaker-tuning, breaker-no-jitter, unobserved-breaker
  run() { return this.breaker.fire(); }
}
export function Guarded(target: object, key: string, descriptor: PropertyDescriptor) {
  const original = descriptor.value;
  descriptor.value = function (...args: unknown[]) {
    const breaker = new CircuitBreaker(original.bind(this)); // expect: breaker-per-call, breaker-tuning, breaker-no-jitter, unobserved-breaker
    return breaker.fire(...args);
  };
}`,
    'made once': `
import CircuitBreaker from 'opossum';
const load = (url: string) => fetch(url); // expect: missing-timeout
const breakers = new Map<string, CircuitBreaker>();
export function byHost(host: string) {
  let breaker = breakers.get(host);
  if (!breaker) {
    breaker = new CircuitBreaker(load); // clean: breaker-per-call // expect: breaker-ignores-server-errors, breaker-tuning, breaker-no-jitter, unobserved-breaker
    breakers.set(host, breaker);
  }
  return breaker.fire(host);
}
export const a = () => [byHost('https://a.example.com'), byHost('https://b.example.com')]; // expect: missing-bulkhead, missing-bulkhead
let lazy: CircuitBreaker | undefined;
export const b = () => (lazy ??= new CircuitBreaker(load)).fire('https://a.example.com'); // expect: breaker-ignores-server-errors, breaker-tuning, breaker-no-jitter, unobserved-breaker
export function protect(action: () => Promise<unknown>) {
  const breaker = new CircuitBreaker(action); // expect: breaker-ignores-server-errors, breaker-tuning, breaker-no-jitter, unobserved-breaker
  return () => breaker.fire();
}
export const c = protect(() => fetch('https://a.example.com')); // expect: ineffective-timeout
export const d = protect(() => fetch('https://b.example.com')); // expect: ineffective-timeout
class Guard {
  private readonly breaker = new CircuitBreaker((work: () => Promise<unknown>) => work()); // expect: breaker-ignores-server-errors, breaker-tuning, breaker-no-jitter, unobserved-breaker
  run(work: () => Promise<unknown>) { return this.breaker.fire(work); }
}
const [stock, price] = [new Guard(), new Guard()];
export const e = () => stock.run(() => fetch('https://a.example.com')); // expect: ineffective-timeout
export const f = () => price.run(() => fetch('https://b.example.com')); // expect: ineffective-timeout
export class Service {
  private breaker!: CircuitBreaker;
  onModuleInit() { this.breaker = new CircuitBreaker(load); } // expect: breaker-ignores-server-errors, breaker-tuning, breaker-no-jitter, unobserved-breaker
  run() { return this.breaker.fire('https://a.example.com'); }
}`,
    'shared through a helper': `
import axios from 'axios';
import CircuitBreaker from 'opossum';
import Stripe from 'stripe';
const breaker = new CircuitBreaker((work: () => Promise<unknown>) => work()); // expect: shared-breaker, breaker-counts-client-errors, breaker-tuning, breaker-no-jitter, unobserved-breaker
const guarded = (work: () => Promise<unknown>) => breaker.fire(work);
export const a = () => guarded(() => axios.get('https://a.example.com')); // expect: ineffective-timeout, missing-bulkhead
export const b = () => guarded(() => new Stripe('').balance.retrieve()); // expect: ineffective-timeout, missing-bulkhead`,
    'shared across files': `
import { circuitBreaker, ConsecutiveBreaker, handleAll } from 'cockatiel';
export class Resilience {
  private readonly breaker = circuitBreaker(handleAll, { halfOpenAfter: 10_000, breaker: new ConsecutiveBreaker(5) }); // expect: shared-breaker, breaker-ignores-server-errors, breaker-no-jitter, unobserved-breaker
  run<T>(work: () => Promise<T>) { return this.breaker.execute(work); }
}
// file: b.ts
import { Resilience } from './a';
export class Shop {
  constructor(private readonly resilience: Resilience) {}
  stock() { return this.resilience.run(() => fetch(process.env.STOCK_URL)); } // expect: missing-timeout
  price() { return this.resilience.run(() => fetch(process.env.PRICE_URL)); } // expect: missing-timeout
}`,
    'around a database': `
import { PrismaClient } from '@prisma/client';
import CircuitBreaker from 'opossum';
import { Pool } from 'pg';
import { Repository } from 'typeorm';
const prisma = new PrismaClient();
const pool = new Pool({ connectionTimeoutMillis: 10_000 });
export const a = new CircuitBreaker((id: string) => prisma.user.findUnique({ where: { id } })); // expect: breaker-on-database, breaker-tuning, breaker-no-jitter, unobserved-breaker
export const b = new CircuitBreaker(pool.query.bind(pool)); // expect: breaker-on-database, breaker-tuning, breaker-no-jitter, unobserved-breaker
export class Users {
  constructor(private readonly users: Repository<object>) {}
  c = new CircuitBreaker(() => this.users.find()); // expect: breaker-on-database, breaker-tuning, breaker-no-jitter, unobserved-breaker
}`,
  }));

describe('what a breaker counts', () =>
  checkEach({
    opossum: `
import axios from 'axios';
import got from 'got';
import CircuitBreaker from 'opossum';
const get = (url: string) => axios.get(url); // expect: ineffective-timeout, missing-bulkhead
export const a = new CircuitBreaker(get); // expect: breaker-counts-client-errors, breaker-tuning, breaker-no-jitter, unobserved-breaker
export const b = new CircuitBreaker(axios.get); // expect: breaker-counts-client-errors, breaker-tuning, breaker-no-jitter, unobserved-breaker
export const runB = () => b.fire('https://a.example.com'); // expect: ineffective-timeout, missing-bulkhead
export const runE = () => e.fire('https://a.example.com'); // expect: ineffective-timeout
export const c = new CircuitBreaker(get, { errorFilter: (error) => error.response?.status < 500 }); // expect: breaker-tuning, breaker-no-jitter, unobserved-breaker
export const d = new CircuitBreaker((url: string) => fetch(url)); // expect: breaker-ignores-server-errors, breaker-tuning, breaker-no-jitter, unobserved-breaker, ineffective-timeout
export const e = new CircuitBreaker(fetch); // expect: breaker-ignores-server-errors, breaker-tuning, breaker-no-jitter, unobserved-breaker
export const f = new CircuitBreaker((url: string) => fetch(url).then((response) => response.json())); // expect: breaker-ignores-server-errors, breaker-tuning, breaker-no-jitter, unobserved-breaker, ineffective-timeout
export const g = new CircuitBreaker((url: string) => axios.get(url, { validateStatus: () => true })); // expect: breaker-ignores-server-errors, breaker-tuning, breaker-no-jitter, unobserved-breaker, ineffective-timeout
export const h = new CircuitBreaker((url: string) => got(url, { throwHttpErrors: false })); // expect: breaker-ignores-server-errors, breaker-tuning, breaker-no-jitter, unobserved-breaker, ineffective-timeout
export const i = new CircuitBreaker((url: string) => axios.get(url, { validateStatus: (status) => status < 500 })); // expect: breaker-tuning, breaker-no-jitter, unobserved-breaker, ineffective-timeout
export const j = new CircuitBreaker(async (url: string) => { // expect: breaker-tuning, breaker-no-jitter, unobserved-breaker
  const response = await fetch(url); // expect: ineffective-timeout
  if (response.status >= 500) throw new Error('Down');
  return response;
});`,
    'fallbacks for writes': `
import axios from 'axios';
import CircuitBreaker from 'opossum';
const options = { errorFilter: () => false };
const charge = new CircuitBreaker(() => axios.post('https://pay.example.com/charges'), options); // expect: breaker-tuning, breaker-no-jitter, unobserved-breaker, ineffective-timeout, missing-bulkhead
charge.fallback(() => ({ status: 'succeeded', id: 'fallback' })); // expect: unsafe-fallback
const held = new CircuitBreaker(() => axios.post('https://pay.example.com/charges'), options); // expect: breaker-tuning, breaker-no-jitter, unobserved-breaker, ineffective-timeout
held.fallback(() => ({ status: 'pending' }));
const read = new CircuitBreaker(() => axios.get('https://pay.example.com/plans'), options); // expect: breaker-tuning, breaker-no-jitter, unobserved-breaker, ineffective-timeout
read.fallback(() => ({ ok: true, plans: [] }));
const save = new CircuitBreaker(() => axios.put('https://a.example.com/orders'), options); // expect: breaker-tuning, breaker-no-jitter, unobserved-breaker, ineffective-timeout, missing-bulkhead
save.fallback(() => ({ status: 200, data: {} })); // expect: unsafe-fallback
const honest = new CircuitBreaker(() => axios.put('https://a.example.com/orders'), options); // expect: breaker-tuning, breaker-no-jitter, unobserved-breaker, ineffective-timeout
honest.fallback(() => ({ success: false }));`,
  }));

describe('protections on the path', () =>
  checkEach({
    'are seen through helpers, classes and bound methods': `
import axios from 'axios';
import { bulkhead, circuitBreaker, ConsecutiveBreaker, handleAll, wrap } from 'cockatiel';
import CircuitBreaker from 'opossum';
const policy = wrap(bulkhead(5, 10), circuitBreaker(handleAll, { halfOpenAfter: 1, breaker: new ConsecutiveBreaker(5) })); // expect: breaker-counts-client-errors, breaker-tuning, breaker-no-jitter, unobserved-breaker
const guarded = <T>(work: () => Promise<T>) => policy.execute(work);
export const a = () => guarded(() => axios.get('https://a.example.com')); // expect: missing-timeout
export class Stock {
  private readonly breaker = new CircuitBreaker(this.load.bind(this), { capacity: 10 }); // expect: breaker-counts-client-errors, breaker-tuning, breaker-no-jitter, unobserved-breaker
  private load() { return axios.get('https://b.example.com'); } // expect: ineffective-timeout
  run() { return this.breaker.fire(); }
}
export const c = () => axios.get('https://c.example.com'); // expect: missing-breaker, missing-bulkhead, missing-timeout
export const d = () => axios.get('https://c.example.com/more'); // expect: missing-timeout`,
    'a client that is handed to opossum as it is': `
import axios from 'axios';
import CircuitBreaker from 'opossum';
const breaker = new CircuitBreaker(axios.get); // expect: breaker-counts-client-errors, breaker-tuning, breaker-no-jitter, unobserved-breaker
export const a = () => breaker.fire('https://a.example.com'); // expect: missing-bulkhead, ineffective-timeout`,
    'a queue without a bound is no bulkhead': `
import Bottleneck from 'bottleneck';
import PQueue from 'p-queue';
const queue = new PQueue({ concurrency: 4 });
const strict = new Bottleneck({ maxConcurrent: 4, highWater: 0, strategy: Bottleneck.strategy.OVERFLOW });
export const a = () => queue.add(() => fetch('https://a.example.com')); // expect: missing-breaker, missing-bulkhead, missing-timeout
export const b = () => strict.schedule(() => fetch('https://b.example.com')); // expect: missing-breaker, missing-timeout`,
    'start-up and health probes need neither': `
import express from 'express';
const app = express();
app.get('/healthz', async () => fetch('https://a.example.com')); // clean: missing-breaker // expect: missing-timeout
async function main() {
  await fetch('https://b.example.com'); // expect: missing-timeout
  app.listen(1);
}
main();
export class Keys {
  async onModuleInit() { await fetch('https://c.example.com'); } // expect: missing-timeout
}`,
  }));
