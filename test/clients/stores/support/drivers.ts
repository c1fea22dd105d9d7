import { once } from 'node:events';
import { createClient as createClickHouse, ClickHouseLogLevel } from '@clickhouse/client';
import { PrismaPg } from '@prisma/adapter-pg';
import amqplib from 'amqplib';
import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import { Redis as Redis6 } from 'ioredis6';
import { Kafka, logLevel } from 'kafkajs';
import knex from 'knex';
import { Client as LdapClient } from 'ldapts';
import { MongoClient } from 'mongodb';
import { MongoClient as MongoClient6 } from 'mongodb6.21';
import mongoose from 'mongoose';
import mysql from 'mysql2/promise';
import { connect as connectNats } from 'nats';
import pg from 'pg';
import postgres from 'postgres';
import postgres3 from 'postgres3';
import { createClient } from 'redis';
import { createClient as createClient4 } from 'redis4';
import { createClient as createClient6 } from 'redis6';
import { Sequelize } from 'sequelize';
import { DataSource } from 'typeorm';
import WebSocket from 'ws';
import type { WaitName } from '../../../../server/src/catalog/store-entry';
import { POSTGRES_USER } from './real-servers';
import type { ServerName } from './servers';
import { ignore } from './watch';

export interface Session {
  /** Connects if need be, and asks for one answer. */
  use(): Promise<unknown>;
  /** Takes a pooled connection, and keeps it. */
  hold?(): Promise<unknown>;
  /** Waits for a pooled connection, where `use` would count as a running query meanwhile. */
  queue?(): Promise<unknown>;
  /** Limits that are too long to sit out, as the client has resolved them. */
  resolved?: Partial<Record<WaitName, () => number>>;
  poolSize?(): number;
}

export interface Driver {
  /** Without one, the client meets only a silent socket. */
  server?: ServerName;
  /** The URL, with `PORT` for the port. */
  url: string;
  /** The URL with which opening the socket waits for the server, where that is another. */
  handshakeUrl?: string;
  open(url: string, options: any): Session;
}

const REDIS = { server: 'redis', url: 'redis://127.0.0.1:PORT' } as const;
const POSTGRES = { server: 'postgres', url: `postgres://${POSTGRES_USER}@127.0.0.1:PORT/postgres` } as const;
const MONGO = { server: 'mongo', url: 'mongodb://127.0.0.1:PORT/shop' } as const;
const MYSQL = { url: 'mysql://nobody@127.0.0.1:PORT/shop' };

function lazily<Value>(make: () => Value) {
  let made: Value;
  return () => (made ??= make());
}

const ioredis = (Client: any): Driver => ({
  ...REDIS,
  open(url, options) {
    const client = new Client(url, options).on('error', ignore);
    return { use: () => client.get('a') };
  },
});

const nodeRedis = (create: any): Driver => ({
  ...REDIS,
  open(url, options) {
    const client = create({ url, ...options }).on('error', ignore);
    const connected = lazily(() => client.connect());
    return { use: async () => (await connected()).get('a') };
  },
});

const postgresJs = (create: any): Driver => ({
  ...POSTGRES,
  open(url, options) {
    const sql = create(url, options);
    return {
      use: async () => sql`select 1`,
      queue: () => sql.begin(() => 1),
      hold: () => new Promise((held) => sql.begin(() => new Promise(() => held(true))).catch(ignore)),
      resolved: { connect: () => sql.options.connect_timeout * 1_000 },
      poolSize: () => sql.options.max,
    };
  },
});

function mongoSession(connected: () => Promise<any>, client: () => any): Session {
  return {
    use: async () => (await connected()).db().command({ ping: 1 }),
    async hold() {
      const open = await connected();
      const taken = once(open, 'connectionCheckedOut');
      // Its own limit is lifted, so that the connection stays taken.
      open.db().command({ stall: 1 }, { timeoutMS: 0 }).catch(ignore);
      await taken;
    },
    resolved: { connect: () => client().options.serverSelectionTimeoutMS },
    poolSize: () => client().options.maxPoolSize,
  };
}

const mongodb = (Client: any): Driver => ({
  ...MONGO,
  open(url, options) {
    const client = new Client(url, options);
    return mongoSession(
      lazily(() => client.connect()),
      () => client,
    );
  },
});

/** By the id of the catalog's entry, with one driver for each release that is run. */
export const DRIVERS: Record<string, Driver[]> = {
  ioredis: [ioredis(Redis), ioredis(Redis6)],
  'node-redis-4': [nodeRedis(createClient4)],
  'node-redis-5': [nodeRedis(createClient)],
  'node-redis-6': [nodeRedis(createClient6)],
  postgres: [postgresJs(postgres)],
  'postgres-3': [postgresJs(postgres3)],
  mongodb: [mongodb(MongoClient)],
  'mongodb-with-timeout': [mongodb(MongoClient6)],
  mongoose: [
    {
      ...MONGO,
      open(url, options) {
        const connection = mongoose.createConnection(url, options).on('error', ignore);
        const connected = lazily(async () => (await connection.asPromise()).getClient());
        return mongoSession(connected, () => connection.getClient());
      },
    },
  ],
  bullmq: [
    {
      ...REDIS,
      open(url, options) {
        const queue = new Queue('claims', { connection: { url, ...options.connection } }).on('error', ignore);
        return { use: () => queue.add('job', {}) };
      },
    },
  ],
  pg: [
    {
      ...POSTGRES,
      open(connectionString, options) {
        const pool = new pg.Pool({ connectionString, ...options }).on('error', ignore);
        return {
          use: () => pool.query('select 1'),
          hold: () => pool.connect(),
          poolSize: () => pool.options.max,
        };
      },
    },
  ],
  'pg-client': [
    {
      ...POSTGRES,
      open(connectionString, options) {
        const client = new pg.Client({ connectionString, ...options }).on('error', ignore);
        const connected = lazily(() => client.connect());
        return { use: () => connected().then(() => client.query('select 1')) };
      },
    },
  ],
  'prisma-pg': [
    {
      ...POSTGRES,
      open(connectionString, options) {
        let adapter: any;
        const connected = lazily(
          async () => (adapter = await new PrismaPg({ connectionString, ...options }).connect()),
        );
        return {
          use: async () => (await connected()).queryRaw({ sql: 'select 1', args: [], argTypes: [] }),
          hold: async () => (await connected()).startTransaction(),
          poolSize: () => adapter.underlyingDriver().options.max,
        };
      },
    },
  ],
  knex: [
    {
      ...POSTGRES,
      open(connectionString, options) {
        const connection = { connectionString, ...options.connection };
        const db = knex({
          client: 'pg',
          log: { warn: ignore },
          ...options,
          connection,
          pool: { min: 0, ...options.pool },
        });
        return {
          use: async () => db.raw('select 1'),
          hold: () => db.client.acquireConnection(),
          resolved: { pool: () => db.client.pool.acquireTimeoutMillis },
          poolSize: () => db.client.pool.max,
        };
      },
    },
  ],
  'typeorm-pg': [
    {
      ...POSTGRES,
      open(url, options) {
        const source = new DataSource({ type: 'postgres', url, ...options });
        const connected = lazily(() => source.initialize());
        return {
          use: async () => (await connected()).query('select 1'),
          hold: async () => (await connected()).createQueryRunner().connect(),
          poolSize: () => (source.driver as any).master.options.max,
        };
      },
    },
  ],
  'sequelize-pg': [
    {
      ...POSTGRES,
      open(url, options) {
        const sequelize = new Sequelize(url, { logging: false, ...options });
        const { pool } = sequelize.connectionManager as any;
        return {
          use: () => sequelize.query('select 1'),
          hold: () => sequelize.transaction(),
          resolved: { pool: () => pool.acquireTimeoutMillis },
          poolSize: () => pool.maxSize,
        };
      },
    },
  ],
  mysql2: [
    {
      ...MYSQL,
      open(uri, options) {
        const pool = mysql.createPool(Object.keys(options).length > 0 ? { uri, ...options } : uri);
        return {
          use: () => pool.query('select 1'),
          // A connection that is still shaking hands has its place in the pool.
          hold: async () => void pool.getConnection().catch(ignore),
          poolSize: () => (pool.pool.config as any).connectionLimit,
        };
      },
    },
  ],
  'mysql2-connection': [
    { ...MYSQL, open: (uri, options) => ({ use: () => mysql.createConnection({ uri, ...options }) }) },
  ],
  amqplib: [
    { url: 'amqp://127.0.0.1:PORT', open: (url, options) => ({ use: () => amqplib.connect(url, options) }) },
  ],
  ws: [
    {
      url: 'ws://127.0.0.1:PORT',
      open: (url, options) => ({ use: () => once(new WebSocket(url, options), 'open') }),
    },
  ],
  ldapts: [
    {
      server: 'ldap',
      url: 'ldap://127.0.0.1:PORT',
      handshakeUrl: 'ldaps://127.0.0.1:PORT',
      open(url, options) {
        const client = new LdapClient({ url, ...options });
        return { use: () => client.bind('cn=a', 'fake') };
      },
    },
  ],
  kafkajs: [
    {
      url: '127.0.0.1:PORT',
      open(broker, options) {
        const kafka = new Kafka({
          brokers: [broker],
          retry: { retries: 0 },
          logLevel: logLevel.NOTHING,
          ...options,
        });
        const admin = kafka.admin();
        return { use: () => admin.connect().then(() => admin.listTopics()) };
      },
    },
  ],
  nats: [
    {
      server: 'nats',
      url: '127.0.0.1:PORT',
      open(servers, options) {
        const connected = lazily(() => connectNats({ servers, reconnect: false, ...options }));
        return { use: async () => (await connected()).request('stock') };
      },
    },
  ],
  clickhouse: [
    {
      url: 'http://127.0.0.1:PORT',
      open(url, options) {
        const client = createClickHouse({ url, log: { level: ClickHouseLogLevel.OFF }, ...options });
        const use = () => client.query({ query: 'select 1' });
        return {
          use,
          hold: async () => void use().catch(ignore),
          poolSize: () => (client as any).connectionParams.max_open_connections,
        };
      },
    },
  ],
};
