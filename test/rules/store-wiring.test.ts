import { expect, test } from 'vitest';
import { checkEach, filesIn } from '../analysis/check';
import { project } from '../support/project';

const marked = (projects: Record<string, string>) =>
  checkEach(
    Object.fromEntries(
      Object.entries(projects).map(([name, text]) => [
        name,
        text
          .replaceAll('// piles', '// expect: unbounded-client')
          .replaceAll('// fine', '// clean: unbounded-client')
          .replaceAll('// leaks', '// expect: unreleased-connection'),
      ]),
    ),
  );
const inventoryOf = (text: string) => project(filesIn(text)).review('a.ts').inventory!;

marked({
  'Fastify plug-ins': `
import Fastify from 'fastify';
import redis from '@fastify/redis';
import { fastifyPostgres } from '@fastify/postgres';
import mysql from '@fastify/mysql';
const app = Fastify();
app.register(redis, { host: 'cache' }); // piles
app.register(redis, { host: 'cache', commandTimeout: 500 }); // fine
app.register(redis, { client: globalThis.client }); // fine
app.register(fastifyPostgres, { connectionString: process.env.DATABASE_URL }); // piles
app.register(fastifyPostgres, { connectionTimeoutMillis: 500 }); // fine
app.register(mysql, { host: 'db' }); // piles
app.register(mysql, { host: 'db', queueLimit: 9 }); // fine
app.register(mysql, { connectionString: 'mysql://db/shop', queueLimit: 9 }); // piles
app.register(mysql, { connectionString: 'mysql://db/shop?queueLimit=9' }); // fine
app.register(mysql, { connectionString: 'mysql://db/shop', type: 'connection' }); // fine
export async function stores(server) {
  await server.register(import('@fastify/mongodb'), { url: 'mongodb://db/shop' }); // piles
  await server.register(require('@fastify/mongodb'), { url: 'mongodb://db/shop?waitQueueTimeoutMS=9' }); // fine
}`,

  'a plug-in whose client blocks': `
import Fastify from 'fastify';
const app = Fastify();
app.register(require('@fastify/redis'), { host: 'cache' }); // fine
app.get('/', () => app.redis.brpop('jobs', 0));`,

  'session stores': `
import session from 'express-session';
import connectPg from 'connect-pg-simple';
import MongoStore from 'connect-mongo';
const PgStore = connectPg(session);
session({ store: new (connectPg(session))({ conString: process.env.DATABASE_URL }) }); // piles
session({ store: new PgStore() }); // piles
session({ store: new PgStore({ conObject: { connectionTimeoutMillis: 500 } }) }); // fine
session({ store: new PgStore({ pool: globalThis.pool }) }); // fine
session({ store: MongoStore.create({ mongoUrl: 'mongodb://db/shop' }) }); // piles
session({ store: MongoStore.create({ mongoUrl: 'mongodb://db/shop', mongoOptions: { waitQueueTimeoutMS: 9 } }) }); // fine
session({ store: MongoStore.create({ client: globalThis.client }) }); // fine`,

  'clients that are told apart by their tokens': `
import { Module, Inject } from '@nestjs/common';
import Redis from 'ioredis';
export class Reader { constructor(@Inject('CACHE') private cache: Redis) {} read() { return this.cache.get('x'); } }
export class Taker { constructor(@Inject('JOBS') private jobs: Redis) {} take() { return this.jobs.brpop('j', 0); } }
@Module({ providers: [Reader, Taker,
  { provide: 'CACHE', useFactory: () => new Redis(process.env.CACHE_URL) }, // piles
  { provide: 'JOBS', useFactory: () => new Redis(process.env.JOBS_URL) }, // fine
] })
export class App {}`,

  'a token that may stand for another': `
import { Module, Inject } from '@nestjs/common';
import Redis from 'ioredis';
export class Taker { constructor(@Inject('JOBS') private jobs: Redis) {} take() { return this.jobs.brpop('j', 0); } }
@Module({ providers: [Taker,
  { provide: 'CACHE', useFactory: () => new Redis(process.env.CACHE_URL) }, // fine
  { provide: 'JOBS', useExisting: 'CACHE' },
] })
export class App {}`,

  'options from registerAs': `
import { ConfigService } from '@nestjs/config';
import { TypeOrmModule } from '@nestjs/typeorm';
TypeOrmModule.forRootAsync({ useFactory: (config: ConfigService) => config.get('database') }); // piles
TypeOrmModule.forRootAsync({ useFactory: (config: ConfigService) => ({ ...config.getOrThrow('more.open') }) }); // piles
TypeOrmModule.forRootAsync({ useFactory: (config: ConfigService) => config.get('more.bounded') }); // fine
TypeOrmModule.forRootAsync({ useFactory: (config: ConfigService) => config.get('elsewhere') }); // fine
// file: config.ts
import { registerAs } from '@nestjs/config';
export default registerAs('database', () => ({ type: 'postgres', url: process.env.DATABASE_URL }));
export const more = registerAs('more', () => ({ open: { type: 'postgres' }, bounded: { type: 'postgres', connectTimeoutMS: 9 } }));`,

  'a leak in a class that a module lists': `
import { Controller, Post, Module } from '@nestjs/common';
import { DataSource } from 'typeorm';
@Controller('orders') export class Orders {
  constructor(private source: DataSource) {}
  @Post() async add() {
    const runner = this.source.createQueryRunner(); // leaks
    return await runner.query('select 1');
  }
}
@Module({ controllers: [Orders] }) export class App {}`,

  'a leak from a pool that is kept on a global': `
import pg from 'pg';
const kept = globalThis as any;
const first = kept.first ?? new pg.Pool({ connectionTimeoutMillis: 500 });
const second: pg.Pool = global.second || (global.second = new pg.Pool({ connectionTimeoutMillis: 500 }));
export async function one() { const client = await first.connect(); return await client.query('select 1'); } // leaks
export async function two() { const client = await second.connect(); return await client.query('select 1'); } // leaks`,
});

test('code that is handed over to run for requests is a blind spot, unless it is local or reviewed', () => {
  const { blindSpots } = inventoryOf(`
import session from 'express-session';
import mysqlStore from 'express-mysql-session';
import { RedisStore } from 'connect-redis';
import search from '@fastify/elasticsearch';
import cors from '@fastify/cors';
import { createRemoteJWKSet, createLocalJWKSet, jwtVerify } from 'jose';
const keys = createRemoteJWKSet(new URL('https://id.example.com/keys'));
export async function setUp(app, token, client) {
  app.register(search, {});
  app.register(cors);
  session({ store: new (mysqlStore(session))({}) });
  session({ store: new RedisStore({ client }) });
  await jwtVerify(token, keys);
  await jwtVerify(token, createLocalJWKSet({ keys: [] }));
}`);
  expect(blindSpots.map(({ module, sites }) => `${module} ${sites.length}`)).toEqual([
    '@fastify/elasticsearch 1',
    'express-mysql-session 1',
    'jose 1',
  ]);
});

const TYPEORM = `import { TypeOrmModule } from '@nestjs/typeorm';`;
const MANAGED = 'this.db.transaction(async () => { await CALL; })';
const PRISMA = 'this.db.$transaction(async () => { await CALL; })';

test.each<[string, string, string, string, number | undefined]>([
  [
    'TypeORM',
    `{ DataSource as Db } from 'typeorm'`,
    MANAGED,
    `${TYPEORM} import { DataSource } from 'typeorm';
    export const forTool = new DataSource({ type: 'postgres' });
    TypeOrmModule.forRoot({ type: 'postgres', poolSize: 7 });`,
    7,
  ],
  [
    'a query runner',
    `{ DataSource as Db } from 'typeorm'`,
    'const runner = this.db.createQueryRunner(); await runner.startTransaction(); await CALL; await runner.release()',
    `${TYPEORM} TypeOrmModule.forRootAsync({ useFactory: () => ({ type: 'postgres', extra: { max: 4 } }) });`,
    4,
  ],
  [
    'one of two databases',
    `{ DataSource as Db } from 'typeorm'`,
    MANAGED,
    `${TYPEORM} TypeOrmModule.forRoot({ type: 'postgres' }); TypeOrmModule.forRoot({ type: 'postgres', name: 'b' });`,
    undefined,
  ],
  [
    'Sequelize',
    `{ Sequelize as Db } from 'sequelize-typescript'`,
    MANAGED,
    `import { SequelizeModule } from '@nestjs/sequelize'; SequelizeModule.forRoot({ dialect: 'postgres' });`,
    5,
  ],
  [
    'knex',
    `{ Knex as Db } from 'knex'`,
    MANAGED,
    `import knex from 'knex'; export const provider = { provide: 'DB', useFactory: () => knex({ client: 'pg', pool: { max: 3 } }) };`,
    3,
  ],
  [
    'pg',
    `{ Pool as Db } from 'pg'`,
    `const client = await this.db.connect(); await client.query('BEGIN'); await CALL`,
    `import { Pool } from 'pg'; export const provider = { provide: 'DB', useValue: new Pool({ max: 30 }) };`,
    30,
  ],
  [
    'Prisma with an adapter',
    `{ Db } from './db'`,
    PRISMA,
    `import { PrismaClient } from './generated/client'; import { PrismaPg } from '@prisma/adapter-pg';
    export class Db extends PrismaClient { constructor() { super({ adapter: new PrismaPg({ max: 6 }) }); } }`,
    6,
  ],
  [
    'Prisma with its engine',
    `{ Db } from './db'`,
    PRISMA,
    `import { PrismaClient } from '@prisma/client';
    export class Db extends PrismaClient { constructor() { super({ datasourceUrl: 'postgres://db/shop?connection_limit=8' }); } }`,
    8,
  ],
])('the pool of a transaction on an injected client: %s', (_, imported, body, db, size) => {
  const { review } = project(
    filesIn(`
import { Controller, Post, Module } from '@nestjs/common';
import ${imported};
@Controller('orders') export class Orders {
  constructor(private db: Db) {}
  @Post() async add() { ${body.replace('CALL', `fetch('https://pay.example.com')`)}; }
}
@Module({ controllers: [Orders] }) export class App {}
// file: db.ts
${db}`),
  );
  const { inventory, findings } = review('a.ts');
  expect(findings.map(({ rule }) => rule)).toContain('call-in-transaction');
  const pool = inventory!.calls[0]!.paths[0]!.guards.find((guard) => guard.kind === 'transaction')!.pool;
  expect(pool?.size).toBe(size);
  expect(pool?.at).toEqual(size && review('db.ts').inventory!.stores.at(-1)!.expression);
});
