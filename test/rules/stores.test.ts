import { expect, test } from 'vitest';
import { checkEach, filesIn } from '../analysis/check';
import { project } from '../support/project';

/** `// piles` stands for the rule's marker, and `// fine` for a near miss. */
const marked = (projects: Record<string, string>) =>
  checkEach(
    Object.fromEntries(
      Object.entries(projects).map(([name, text]) => [
        name,
        text
          .replaceAll('// piles', '// expect: unbounded-client')
          .replaceAll('// fine', '// clean: unbounded-client'),
      ]),
    ),
  );

const using = (dependencies: object) => `\n// file: package.json\n${JSON.stringify({ dependencies })}`;
const storesOf = (text: string) => project(filesIn(text)).review('a.ts').inventory!.stores;

marked({
  'the ways to give ioredis its address and options': `
import Redis, { Cluster } from 'ioredis';
import { config, settings } from 'settings';
export const bare = new Redis(); // piles
export const byPort = new Redis(6379, config.host); // piles
export const byKey = new Redis(config.get('REDIS_URL')); // piles
export const byGetter = new Redis(config.getRedisUrl()); // piles
export const opaqueUrl = new Redis(settings.cache, { db: 2 }); // piles
export const asText = new Redis({ commandTimeout: process.env.LIMIT }); // piles
export const cluster = new Cluster([{ host: 'a' }]); // piles
export const third = new Redis(6379, 'cache', { commandTimeout: 500 }); // fine
export const converted = new Redis({ commandTimeout: Number(process.env.LIMIT) }); // fine
export const opaque = new Redis(settings.cache); // fine
export const spread = new Redis({ db: 2, ...settings.cache }); // fine
export const forWorker = new Redis({ maxRetriesPerRequest: null }); // fine`,

  'options from another file, a factory and its callers': `
import { Pool } from './driver';
import { bounded, plain } from './options';
export const first = new Pool(plain()); // piles
export const second = new Pool({ ...bounded, max: 3 }); // fine
const open = (more = {}) => new Pool({ max: 1, ...more }); // piles
const openBounded = (more = {}) => new Pool({ max: 1, ...more }); // fine
export const pools = [open({ ssl: true }), openBounded(bounded)];
export const zero = new Pool({ connectionTimeoutMillis: 0 }); // piles
// file: driver.ts
export { Pool } from 'pg';
// file: options.ts
export const plain = () => ({ host: process.env.PGHOST });
export const bounded = { connectionTimeoutMillis: 2 * 1000 };`,

  'options that are copied from the environment': `
const knex = require('knex');
const { Client } = require('ldapts');
function fromEnvironment() {
  const found = {};
  for (const key of Object.keys(process.env)) found[key] = process.env[key];
  return found;
}
const { pool = {} } = fromEnvironment();
exports.db = knex({ client: 'pg', pool }); // fine
exports.other = knex({ client: 'pg', connection: fromEnvironment() }); // piles
exports.ldap = new Client({ url: 'ldap://a', ...fromEnvironment().client }); // fine
exports.whole = new Client(fromEnvironment().client); // fine`,

  'a blocking command or a worker, wherever the client has gone': `
import Redis from 'ioredis';
import { QueueEvents } from 'bullmq';
import { Reader } from './reader';
export const copied = new Redis(); // fine
const handed = new Redis(); // fine
const streams = new Redis(); // fine
const raw = new Redis(); // fine
const events = new Redis(); // fine
const polled = new Redis(); // piles
export const reader = new Reader({ redis: handed });
export const tail = () => streams.xread('BLOCK', 0, 'STREAMS', 'log', '$');
export const poll = () => polled.xread('COUNT', 1, 'STREAMS', 'log', '0');
export const pop = () => raw.call('BRPOP', 'jobs', 0);
const options = { connection: events };
new QueueEvents('mail', options);
// file: reader.ts
import { copied } from './a';
export const next = () => copied.duplicate().brpop('jobs', 0);
export class Reader {
  private redis;
  constructor({ redis }) { this.redis = redis; }
  read() { return this.redis.blpop('jobs', 0); }
}`,

  'an injected client, in a project that blocks on one': `
import Redis from 'ioredis';
import { register } from 'container';
register({ provide: 'REDIS', useFactory: () => new Redis() }); // fine
const cache = new Redis(); // piles
export const read = () => cache.get('a');
export class Reader {
  constructor(private redis: Redis) {}
  read() { return this.redis.brpop('jobs', 0); }
}`,

  'an injected client, in a project that only waits for other things': `
import Redis from 'ioredis';
import { register, latch } from 'container';
register({ provide: 'REDIS', useFactory: () => new Redis() }); // piles
latch.wait();`,

  subscribers: `
import Redis from 'ioredis';
import { Client } from 'pg';
import { connect } from 'amqplib';
import { createAdapter } from '@socket.io/redis-adapter';
const publisher = new Redis(); // piles
const subscriber = new Redis(); // fine
export const adapter = createAdapter(publisher, subscriber);
const listener = new Client(); // fine
export const listen = async () => { await listener.connect(); await listener.query('LISTEN orders'); };
export async function consume(url: string) {
  const channel = await (await connect(url)).createChannel(); // fine
  await channel.assertQueue('jobs');
  await channel.consume('jobs', (message) => channel.ack(message));
}`,

  subclasses: `
import Redis from 'ioredis';
import { PrismaPg } from '@prisma/adapter-pg';
import { PrismaClient } from './generated/prisma';
export class Cache extends Redis {
  constructor(url: string) {
    super(url); // piles
  }
}
export class Jobs extends Redis {
  constructor() {
    super(); // fine
  }
  next() { return this.blpop('jobs', 0); }
}
export class Bare extends Redis {} // piles
class Given extends Redis {} // fine
export const given = new Given({ commandTimeout: 100 });
export class PrismaService extends PrismaClient {
  constructor() {
    const adapter = new PrismaPg({ connectionString: process.env.DATABASE_URL }); // piles
    super({ adapter }); // fine
  }
}`,

  "Nest's modules": `
import { TypeOrmModule } from '@nestjs/typeorm';
import { MongooseModule } from '@nestjs/mongoose';
import { SequelizeModule } from '@nestjs/sequelize';
import { BullModule } from '@nestjs/bullmq';
class Options { createTypeOrmOptions() { return { type: 'postgres' }; } }
export const imports = [
  TypeOrmModule.forRootAsync({ useClass: Options }), // piles
  TypeOrmModule.forRoot({ type: 'postgres', extra: { connectionTimeoutMillis: 5000 } }), // fine
  TypeOrmModule.forRootAsync({ useFactory: (config) => config.get('database') }), // fine
  TypeOrmModule.forRoot(), // fine
  TypeOrmModule.forRoot({ type: 'sqlite' }), // fine
  MongooseModule.forRootAsync({ useFactory: async () => ({ uri: process.env.MONGO_URL }) }), // piles
  SequelizeModule.forRoot({ dialect: 'postgres' }), // piles
  BullModule.forRoot({ connection: { host: 'redis' } }), // piles
  BullModule.registerQueue({ name: 'mail' }), // fine
];${using({ pg: '8' })}`,

  'options that Nest also gives to workers': `
import { BullModule } from '@nestjs/bullmq';
export const queues = BullModule.forRoot({ connection: { host: 'redis' } }); // fine
// file: mail.ts
import { Processor } from '@nestjs/bullmq';
@Processor('mail') export class Mail {}`,

  'long waits, and limits in a URL': `
import knex from 'knex';
import { Sequelize } from 'sequelize';
import { MongoClient } from 'mongodb';
import postgres from 'postgres';
export const slow = knex({ client: 'pg', acquireConnectionTimeout: 45_000 }); // piles
export const quick = knex({ client: 'pg', acquireConnectionTimeout: 30_000 }); // fine
export const local = knex({ client: 'better-sqlite3' }); // fine
export const four = new Sequelize('app', 'user', 'secret', { dialect: 'postgres' }); // piles
export const acquires = new Sequelize('postgres://db/app', { pool: { acquire: 10_000 } }); // fine
export const mongo = new MongoClient('mongodb://db/app?waitQueueTimeoutMS=2000'); // fine
export const sql = postgres('postgres://db/app', { queue_timeout: 10 }); // fine`,

  'versions that ignore an option, or have no default': `
import postgres from 'postgres';
import { createClient } from 'redis';
import { MongoClient } from 'mongodb';
export const sql = postgres({ queue_timeout: 10 }); // piles
export const redis = createClient({ commandOptions: { timeout: 5000 } }); // piles
export const givesUp = createClient({ socket: { reconnectStrategy: (n) => (n > 3 ? new Error() : 50) } }); // fine
export const mongo = new MongoClient('mongodb://db', { timeoutMS: 5000 }); // piles
${using({ postgres: '3.4.5', redis: '4.7.1', mongodb: '6.22.0' })}`,

  'versions that honour it, have a default or are not covered': `
import { createClient } from 'redis';
import { MongoClient } from 'mongodb';
import { Pool } from 'pg';
export const redis = createClient(); // fine
export const mongo = new MongoClient('mongodb://db', { timeoutMS: 5000 }); // fine
export const pool = new Pool(); // fine
${using({ redis: '6.4.0', mongodb: '6.21.0', pg: '7.0.0' })}`,

  'scripts and short lives': `
import { Pool } from 'pg';
import { MongoClient } from 'mongodb';
import WebSocket from 'ws';
export const served = new Pool(); // piles
await served.query('select 1');
export async function count(url: string) {
  const client = new MongoClient(url); // fine
  try { return await client.db().collection('a').countDocuments(); } finally { await client.close(); }
}
export function open(url: string) {
  const socket = new WebSocket(url); // fine
  const timer = setTimeout(() => socket.terminate(), 5000);
  socket.on('open', () => clearTimeout(timer));
}
// file: scripts/report.ts
import { Pool } from 'pg';
export const pool = new Pool(); // fine
// file: recount.ts
import { Pool } from 'pg';
const pool = new Pool(); // fine
async function main() { await pool.query('update counts set n = 0'); }
main();
// file: tidy.ts
import mongoose from 'mongoose';
await mongoose.connect(process.env.MONGO_URL); // fine
await mongoose.disconnect();
// file: server.ts
import mongoose from 'mongoose';
mongoose.connect(process.env.MONGO_URL).catch(() => mongoose.disconnect()); // piles
process.on('SIGTERM', () => mongoose.disconnect());
// file: data-source.ts
import { DataSource } from 'typeorm';
export default new DataSource({ type: 'postgres', migrations: ['migrations/*'] }); // fine`,
});

test('a client that is handed to another library is listed once', () => {
  const stores = storesOf(`
import postgres from 'postgres';
import Redis from 'ioredis';
import { Pool } from 'pg';
import { Queue } from 'bullmq';
import { PrismaPg } from '@prisma/adapter-pg';
import { drizzle } from 'drizzle-orm/postgres-js';
export const wrapped = drizzle(postgres(process.env.DATABASE_URL));
export const own = drizzle(process.env.REPORTS_URL);
export const adapter = new PrismaPg(new Pool());
export const queue = new Queue('mail', { connection: new Redis('redis://jobs.internal:6379') });`);
  expect(stores.map(({ library, dependency, pileUp }) => [library, dependency.name, pileUp.state])).toEqual([
    ['postgres', 'PostgreSQL', 'unbounded'],
    ['drizzle-postgres', 'PostgreSQL (REPORTS_URL)', 'unbounded'],
    ['pg', 'PostgreSQL', 'unbounded'],
    ['bullmq', 'BullMQ (mail)', 'exempt'],
    ['ioredis', 'Redis (jobs.internal:6379)', 'unbounded'],
  ]);
});

test('clients whose defaults bound the wait are listed with them', () => {
  const stores = storesOf(`
import { Kafka } from 'kafkajs';
import { connect } from 'nats';
import { createClient } from '@clickhouse/client';
import { PrismaClient } from './generated/prisma';
export const kafka = new Kafka({ brokers: ['kafka:9092'] });
export const nats = await connect({ timeout: 3000 });
export const events = createClient({ max_open_connections: 4 });
export class PrismaService extends PrismaClient {}
export const pooled = new PrismaClient({ datasourceUrl: 'postgres://db/a?connection_limit=3&pool_timeout=2' });`);
  expect(stores.map(({ pileUp }) => pileUp.state)).toEqual(Array(5).fill('bounded'));
  expect(stores).toMatchObject([
    { kind: 'queue', waits: { command: { state: 'default', ms: 30_000 } } },
    { kind: 'queue', waits: { connect: { state: 'set', ms: 3000 } } },
    { kind: 'store', pool: { state: 'set', size: 4 } },
    { waits: { pool: { state: 'default', ms: 10_000 } } },
    { pool: { state: 'set', size: 3 }, waits: { pool: { state: 'set', ms: 2000 } } },
  ]);
});

test('a comment and seawall.json name a store', () => {
  const stores = storesOf(`
import Redis from 'ioredis';
// seawall: dependency=sessions
export const first = new Redis();
export const second = new Redis(process.env.CACHE_URL);
// file: seawall.json
{ "dependencies": { "cache": { "env": ["CACHE_URL"] } } }`);
  expect(stores.map(({ dependency }) => dependency.name)).toEqual(['sessions', 'cache']);
});

test('the message names a false bound, doubts an unread URL and admits what stays open', () => {
  const { findings } = project(
    filesIn(`
import { MongoClient } from 'mongodb';
export const mongo = new MongoClient(process.env.MONGO_URL, { timeoutMS: 5000 });${using({ mongodb: '7.10.1' })}`),
  );
  expect(findings('a.ts').map(({ message }) => message)).toEqual([
    'Callers can pile up on MongoDB without limit: the wait for a connection never ends. ' +
      'timeoutMS does nothing in this version. Set waitQueueTimeoutMS, unless the URL already does. ' +
      'Queries already running can still hang',
  ]);
});
