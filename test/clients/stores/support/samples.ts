import { POSTGRES_USER } from './real-servers';
import type { ServerName } from './servers';

/** A user's file with one unbounded client. Its `open(port)` gives a function that uses the client once. */
export interface Sample {
  code: string;
  /** Without one, the client meets only a silent socket. */
  server?: ServerName;
  fault: 'silent at once' | 'silent' | 'refusing';
  /** The wait that the fix allows. */
  limitMs: number;
  /** How many it takes for the last to queue. */
  callers?: number;
  burst?: number;
  /** The title of a fix that is not applied in bulk. */
  offered?: string;
  /** The package, and the name under which the wanted release is installed. */
  release?: [name: string, installed: string];
}

const opening = (imports: string, body: string) =>
  `${imports}\nexport async function open(port: number) {\n  ${body.replaceAll('\n', '\n  ')}\n}`;

const PG_URL = `\`postgres://${POSTGRES_USER}@127.0.0.1:\${port}/postgres\``;
const MONGO_URL = '`mongodb://127.0.0.1:${port}/shop`';
/** The first callers take the pool's connections, which then go silent. */
const POOL = { server: 'postgres', fault: 'silent', limitMs: 10_000, callers: 3 } as const;
const REDIS = { server: 'redis', fault: 'silent', limitMs: 5_000 } as const;

const NODE_REDIS = opening(
  "import { createClient } from 'redis';",
  `const client = createClient({ socket: { host: '127.0.0.1', port } });
client.on('error', () => {});
await client.connect();
return () => client.echo('a');`,
);

/** By the id of the catalog's entry. */
export const SAMPLES: Record<string, Sample> = {
  ioredis: {
    ...REDIS,
    code: opening(
      "import { Redis } from 'ioredis';",
      `const redis = new Redis(port, '127.0.0.1');
redis.on('error', () => {});
return () => redis.echo('a');`,
    ),
  },
  'node-redis-5': { ...REDIS, fault: 'refusing', code: NODE_REDIS },
  'node-redis-4': { ...REDIS, fault: 'refusing', limitMs: 0, code: NODE_REDIS, release: ['redis', 'redis4'] },
  bullmq: {
    ...REDIS,
    // The worker shares the options, and must still take the job that comes after an idle spell.
    code: opening(
      "import { once, EventEmitter } from 'node:events';\nimport { Queue, Worker } from 'bullmq';",
      `const connection = { host: '127.0.0.1', port };
const queue = new Queue(\`mail\${port}\`, { connection });
const done = new EventEmitter();
const worker = new Worker(\`mail\${port}\`, async (job) => void done.emit(job.name, job.data), { connection });
const errors: string[] = [];
queue.on('error', () => {});
worker.on('error', ({ message }) => errors.push(message));
let count = 0;
return async () => {
  const name = \`job\${count++}\`;
  const [data] = await Promise.all([once(done, name), queue.add(name, name)]);
  return [data, [...errors]];
};`,
    ),
  },
  pg: {
    ...POOL,
    code: opening(
      "import pg from 'pg';",
      `const options = { connectionString: ${PG_URL}, max: 2 };
const pool = new pg.Pool(options).on('error', () => {});
return async () => (await pool.query('select 1 as one')).rows;`,
    ),
  },
  'pg-client': {
    ...POOL,
    fault: 'silent at once',
    callers: 1,
    code: opening(
      "import pg from 'pg';",
      `const client = new pg.Client(${PG_URL});
let connected: Promise<unknown> | undefined;
return async () => {
  await (connected ??= client.connect());
  return (await client.query('select 1 as one')).rows;
};`,
    ),
  },
  'prisma-pg': {
    ...POOL,
    callers: 11,
    code: opening(
      "import { PrismaPg } from '@prisma/adapter-pg';",
      `const adapter = await new PrismaPg(${PG_URL}).connect();
return async () => (await adapter.queryRaw({ sql: 'select 1', args: [], argTypes: [] })).rows;`,
    ),
  },
  postgres: {
    ...POOL,
    code: opening(
      "import postgres from 'postgres';",
      `const sql = postgres(${PG_URL}, { max: 2 });
return () => sql.begin(async (transaction) => (await transaction\`select 1 as one\`)[0]);`,
    ),
  },
  knex: {
    ...POOL,
    code: opening(
      "import knex from 'knex';",
      `const db = knex({ client: 'pg', connection: ${PG_URL}, pool: { max: 2 }, log: { warn() {} } });
return async () => (await db.raw('select 1 as one')).rows;`,
    ),
  },
  'typeorm-pg': {
    ...POOL,
    code: opening(
      "import { DataSource } from 'typeorm';",
      `const source = new DataSource({ type: 'postgres', url: ${PG_URL}, poolSize: 2 });
await source.initialize();
return () => source.query('select 1 as one');`,
    ),
  },
  'sequelize-pg': {
    ...POOL,
    code: opening(
      "import { Sequelize } from 'sequelize';",
      `const options = { logging: false, pool: { max: 2 } };
const sequelize = new Sequelize(${PG_URL}, options);
return async () => (await sequelize.query('select 1 as one'))[0];`,
    ),
  },
  mysql2: {
    fault: 'silent at once',
    limitMs: 0,
    callers: 1_011,
    offered: 'Set queueLimit',
    code: opening(
      "import mysql from 'mysql2/promise';",
      `const pool = mysql.createPool({ host: '127.0.0.1', port, user: 'nobody' });
return () => pool.query('select 1');`,
    ),
  },
  mongodb: {
    ...POOL,
    server: 'mongo',
    code: opening(
      "import { MongoClient } from 'mongodb';",
      `const client = await new MongoClient(${MONGO_URL}, { maxPoolSize: 2 }).connect();
return () => client.db().command({ ping: 1 });`,
    ),
  },
  mongoose: {
    ...POOL,
    server: 'mongo',
    code: opening(
      "import mongoose from 'mongoose';",
      `const connection = await mongoose.createConnection(${MONGO_URL}, { maxPoolSize: 2 }).asPromise();
connection.on('error', () => {});
return () => connection.db!.command({ ping: 1 });`,
    ),
  },
  amqplib: {
    server: 'amqp',
    fault: 'silent at once',
    limitMs: 10_000,
    code: opening(
      "import amqplib from 'amqplib';",
      `let connected: Promise<any> | undefined;
return async () => {
  const connection = await (connected ??= amqplib.connect(\`amqp://127.0.0.1:\${port}\`));
  const channel = await connection.createChannel();
  return channel.sendToQueue('mail', Buffer.from('a'));
};`,
    ),
  },
  ws: {
    server: 'echo',
    fault: 'silent at once',
    limitMs: 10_000,
    burst: 1,
    code: opening(
      "import { once } from 'node:events';\nimport WebSocket from 'ws';",
      `const socket = new WebSocket(\`ws://127.0.0.1:\${port}\`);
const opened = once(socket, 'open');
return async () => {
  await opened;
  socket.send('a');
  return String(await once(socket, 'message'));
};`,
    ),
  },
  ldapts: {
    server: 'ldap',
    fault: 'silent',
    limitMs: 10_000,
    burst: 1,
    code: opening(
      "import { Client } from 'ldapts';",
      `const client = new Client({ url: \`ldap://127.0.0.1:\${port}\` });
return async () => {
  await client.bind('cn=a', 'fake');
  return client.search('dc=a');
};`,
    ),
  },
};
