import { checkEach } from '../analysis/check';

checkEach({
  'transactions of each library': `
import { PrismaClient } from '@prisma/client';
import { drizzle } from 'drizzle-orm/node-postgres';
import knex, { Knex } from 'knex';
import { Pool } from 'pg';
import { Sequelize } from 'sequelize';
import { DataSource, EntityManager } from 'typeorm';
const notify = () => fetch('https://a.example.com'); // expect: call-in-transaction, missing-timeout, missing-breaker, missing-bulkhead
const pool = new Pool({ connectionTimeoutMillis: 10_000 });
const db = drizzle(pool);
const sequelize = new Sequelize('');
export const a = (prisma: PrismaClient) => prisma.$transaction(async (tx) => notify());
export const b = () => db.transaction(async (tx) => { await fetch('https://a.example.com'); }); // expect: call-in-transaction, missing-timeout
export const c = (sql: Knex) => sql.transaction(async (trx) => { await fetch('https://a.example.com'); }); // expect: call-in-transaction, missing-timeout
export async function d() {
  await fetch('https://a.example.com'); // expect: missing-timeout
  const transaction = await sequelize.transaction();
  try {
    await fetch('https://a.example.com'); // expect: call-in-transaction, missing-timeout
    await transaction.commit();
  } catch {
    await transaction.rollback();
    await fetch('https://a.example.com'); // expect: missing-timeout
  }
  await fetch('https://a.example.com'); // expect: missing-timeout
}
export async function e() {
  const client = await pool.connect(); // expect: unreleased-connection
  await client.query('BEGIN');
  await fetch('https://a.example.com'); // expect: call-in-transaction, missing-timeout
  await client.query('COMMIT');
  await fetch('https://a.example.com'); // expect: missing-timeout
}
export class Orders {
  constructor(private readonly source: DataSource, private readonly manager: EntityManager) {}
  f = () => this.source.transaction(async () => fetch('https://a.example.com')); // expect: call-in-transaction, missing-timeout
  g = () => this.manager.transaction('SERIALIZABLE', async () => fetch('https://a.example.com')); // expect: call-in-transaction, missing-timeout
  async h() {
    const runner = this.source.createQueryRunner(); // expect: unreleased-connection
    await runner.startTransaction();
    await fetch('https://a.example.com'); // expect: call-in-transaction, missing-timeout
    await runner.commitTransaction();
  }
}`,
  'a home-made transaction helper, and a decorator': `
import { Pool } from 'pg';
import { Transactional } from 'typeorm-transactional';
const pool = new Pool({ connectionTimeoutMillis: 10_000 });
async function withTransaction<T>(work: (client: unknown) => Promise<T>) {
  const client = await pool.connect();
  try {
    await client.query('BEGIN');
    const result = await work(client);
    await client.query('COMMIT');
    return result;
  } finally {
    client.release();
  }
}
export const order = () => withTransaction(async () => fetch('https://a.example.com')); // expect: call-in-transaction, missing-timeout, missing-breaker, missing-bulkhead
export class Orders {
  @Transactional()
  async place() {
    await fetch('https://a.example.com'); // expect: call-in-transaction, missing-timeout
  }
}`,
  'calls that a transaction does not wait for': `
import { get } from 'node:https';
import { Sequelize } from 'sequelize';
const sequelize = new Sequelize('');
const notify = () => fetch('https://a.example.com'); // clean: call-in-transaction // expect: missing-timeout, missing-breaker, missing-bulkhead
export const a = () =>
  sequelize.transaction(async (transaction) => {
    transaction.afterCommit(() => notify());
    setImmediate(() => notify());
    void notify();
    get('https://a.example.com', (response) => response.resume()); // expect: missing-timeout
    notify().catch(console.error);
  });`,
  'fan-outs': `
import pLimit from 'p-limit';
import pMap from 'p-map';
import { chunk } from 'lodash';
const load = (id: string) => fetch('https://a.example.com/' + id); // expect: missing-timeout, missing-breaker, missing-bulkhead
const REGIONS = ['eu', 'us'] as const;
export const a = (ids: string[]) => Promise.all(ids.map(load)); // expect: unbounded-fan-out
export const b = (ids: Set<string>) => Promise.allSettled([...ids].map((id) => load(id))); // expect: unbounded-fan-out
export async function c(ids: string[]) {
  const pending = [];
  for (let index = 0; index < ids.length; index++) pending.push(load(ids[index]));
  return Promise.all(pending); // expect: unbounded-fan-out
}
export async function d(ids: string[]) {
  const pending: Promise<unknown>[] = [];
  ids.forEach((id) => pending.push(load(id)));
  return Promise.all(pending); // expect: unbounded-fan-out
}
export const e = (ids: string[]) => Promise.all([load('a'), ...ids.map(load)]); // expect: unbounded-fan-out
export const f = (ids: string[]) => Promise.all(chunk(ids, 10).map((some) => load(some.join()))); // expect: unbounded-fan-out
export const g = () => Promise.all(REGIONS.map(load));
export const h = (ids: string[]) => pMap(ids, load, { concurrency: 4 });
export async function i(ids: string[]) {
  const limit = pLimit(4);
  for (const some of chunk(ids, 10)) await Promise.all(some.map(load));
  for (let at = 0; at < ids.length; at += 5) await Promise.all(ids.slice(at, at + 5).map(load));
  await Promise.all(ids.map((id) => limit(() => load(id))));
  await Promise.all(ids.map(async (id) => id.length));
  for (const id of ids) await load(id);
}
export async function j(ids: string[]) {
  if (ids.length > 10) throw new Error('Too many');
  await Promise.all(ids.map(load));
}
const each = (items: string[], visit: (id: string) => unknown) => Promise.all(items.map((id) => visit(id)));
export const k = (ids: string[], from: number) => each(ids.slice(from, from + 20), load);
const every = (items: string[], visit: (id: string) => unknown) => Promise.all(items.map((id) => visit(id))); // expect: unbounded-fan-out
export const l = (ids: string[]) => [every(ids.slice(0, 20), load), every(ids, load)];`,
  'bodies that pin a socket': `
import { GetObjectCommand, S3Client } from '@aws-sdk/client-s3';
import axios from 'axios';
import https from 'node:https';
import { request } from 'undici';
const s3 = new S3Client({});
export async function a() {
  const { ContentLength } = await s3.send(new GetObjectCommand({})); // expect: unread-body, missing-timeout, missing-breaker, missing-bulkhead
  const { statusCode } = await request('https://a.example.com'); // expect: unread-body, missing-timeout, missing-breaker, missing-bulkhead
  const { status } = await axios.get('https://a.example.com', { responseType: 'stream' }); // expect: unread-body, missing-timeout
  https.get('https://a.example.com', (response) => console.log(response.statusCode)); // expect: unread-body, missing-timeout
}
export async function b() {
  const { body } = await request('https://a.example.com'); // expect: missing-timeout
  await body.dump();
  const { status } = await axios.get('https://a.example.com'); // expect: missing-timeout
  https.get('https://a.example.com', (response) => response.resume()); // expect: missing-timeout
  https.get('https://a.example.com', (response) => response.on('data', console.log)); // expect: missing-timeout
  return s3.send(new GetObjectCommand({})); // expect: missing-timeout
}`,
  'deadlines inside deadlines': `
import axios from 'axios';
import OpenAI from 'openai';
import pTimeout from 'p-timeout';
export const a = () => pTimeout(axios.get('https://a.example.com', { timeout: 9000 }), { milliseconds: 2000 }); // expect: timeout-exceeds-caller, missing-breaker, missing-bulkhead
export const b = () => pTimeout(axios.get('https://a.example.com', { timeout: 1000 }), { milliseconds: 2000 });
// file: app/api/chat/route.ts
import OpenAI from 'openai';
export const maxDuration = 30;
const openai = new OpenAI({ timeout: 20_000 });
export async function POST() {
  await openai.models.list(); // expect: timeout-exceeds-caller, missing-breaker, missing-bulkhead
  await openai.models.list({ maxRetries: 0 });
}`,
});
