import { expect, test } from 'vitest';
import { textAfter } from '../../server/src/fixes/fix';
import { fixAll } from '../../server/src/fixes/fix-all';
import { fixesFor } from '../../server/src/fixes/fixes-for';
import { workOut } from '../../server/src/fixes/work-out';
import { project } from '../support/project';
import { beforeAndAfter } from './support/fixing';

const IMPORTS: Record<string, string> = {
  Pool: "{ Pool } from 'pg'",
  PgClient: "{ Client as PgClient } from 'pg'",
  Redis: "Redis from 'ioredis'",
  createClient: "{ createClient } from 'redis'",
  Queue: "{ Queue, Worker } from 'bullmq'",
  Sequelize: "{ Sequelize } from 'sequelize'",
  knex: "knex from 'knex'",
  drizzle: "{ drizzle } from 'drizzle-orm/node-postgres'",
  mysql: "mysql from 'mysql2'",
  mongoose: "mongoose from 'mongoose'",
  postgres: "postgres from 'postgres'",
  amqp: "amqp from 'amqplib/callback_api'",
  WebSocket: "WebSocket from 'ws'",
  Ldap: "{ Client as Ldap } from 'ldapts'",
  TypeOrmModule: "{ TypeOrmModule } from '@nestjs/typeorm'",
};

function open(code: string, dependencies = {}) {
  const head = Object.entries(IMPORTS)
    .filter(([name]) => new RegExp(`(?<!')\\b${name}[.(]`).test(code))
    .map(([, from]) => `import ${from};\n`)
    .join('');
  const { root, reviewer, review } = project({
    'a.ts': head + code,
    'package.json': JSON.stringify({ dependencies }),
  });
  const [finding] = review('a.ts').findings.filter(({ rule }) => rule === 'unbounded-client');
  expect(finding, 'the finding').toBeDefined();
  const fix = fixesFor(reviewer, finding!)[0]!;
  const outcome = workOut(reviewer, fix);
  return {
    fix,
    offered: 'withheld' in outcome ? outcome.withheld : textAfter(outcome.files[0]!).slice(head.length),
    inBulk: (names?: string[]) =>
      fixAll(reviewer, { files: [`${root}/a.ts`], rules: ['unbounded-client'], dependencies: names }),
  };
}

test.each(
  Object.entries({
    'in a literal': `
 export const pool = new Pool({
   max: 5, // small
+  connectionTimeoutMillis: 10000,
 });`,
    'in place of a zero': `
-export const pool = new Pool({ connectionTimeoutMillis: 0 });
+export const pool = new Pool({ connectionTimeoutMillis: 10000 });`,
    'in a copy of an object that others may share': `
 export const options = { max: 1_000 };
-export const pool = new Pool(options);
+export const pool = new Pool({ ...options, connectionTimeoutMillis: 10_000 });`,
    'beside a URL that moves among the options': `
-export const client = new PgClient(process.env.DATABASE_URL);
+export const client = new PgClient({ connectionString: process.env.DATABASE_URL, connectionTimeoutMillis: 10000 });`,
    'after a port and a host': `
-const redis = new Redis(6379, 'cache');
+const redis = new Redis(6379, 'cache', { commandTimeout: 5000 });
 export const read = () => redis.get('a');`,
    'before a callback': `
-export const start = (url: string) => amqp.connect(url, () => {});
+export const start = (url: string) => amqp.connect(url, { timeout: 10000 }, () => {});`,
    'in a copy of the connection, which the worker keeps as it was': `
 const connection = { host: 'cache' };
-export const queue = new Queue('mail', { connection });
+export const queue = new Queue('mail', { connection: { ...connection, commandTimeout: 5000 } });
 new Worker('mail', async () => {}, { connection });`,
    'in a copy of a group that a shared object holds': `
 const options = { prefix: 'a', connection: { host: 'cache' } };
-export const queue = new Queue('mail', options);
+export const queue = new Queue('mail', { ...options, connection: { ...options.connection, commandTimeout: 5000 } });
 new Worker('mail', async () => {}, options);`,
    'in a copy of a group that a spread brings, and in a new group': `
 const base = { pool: { max: 2 } };
-export const db = new Sequelize({ dialect: 'postgres', ...base });
+export const db = new Sequelize({ dialect: 'postgres', ...base, pool: { ...base.pool, acquire: 10000 }, dialectOptions: { connectionTimeoutMillis: 10000 } });`,
    'without touching a second option that is set': `
-export const db = new Sequelize({ dialect: 'postgres', dialectOptions: { connectionTimeoutMillis: 2000 } });
+export const db = new Sequelize({ dialect: 'postgres', dialectOptions: { connectionTimeoutMillis: 2000 }, pool: { acquire: 10000 } });`,
    'under the option that another library hands on': `
-export const db = drizzle({ connection: { host: 'db' } });
+export const db = drizzle({ connection: { host: 'db', connectionTimeoutMillis: 10000 } });`,
    'in each result of a factory': `
 const shared = { type: 'postgres' };
 export const orm = TypeOrmModule.forRootAsync({
   useFactory(config) {
-    if (config.isLocal) return shared;
-    return { type: 'postgres', host: 'db' };
+    if (config.isLocal) return { ...shared, connectTimeoutMS: 10000 };
+    return { type: 'postgres', host: 'db', connectTimeoutMS: 10000 };
   },
 });`,
    "around a factory's call of a shared function": `
 export function options() { return { type: 'postgres' }; }
-export const orm = TypeOrmModule.forRootAsync({ useFactory: () => options() });
+export const orm = TypeOrmModule.forRootAsync({ useFactory: () => ({ ...options(), connectTimeoutMS: 10000 }) });`,
    "in a provider's class": `
 class Options {
-  createTypeOrmOptions() { return { type: 'postgres' }; }
+  createTypeOrmOptions() { return { type: 'postgres', connectTimeoutMS: 10000 }; }
 }
 export const orm = TypeOrmModule.forRootAsync({ useClass: Options });`,
  }),
)('the limit is written %s', (_, patch) => {
  const { before, after } = beforeAndAfter(patch);
  const { fix, offered, inBulk } = open(before);
  expect(offered).toBe(after);
  expect(fix.isPreferred).toBe(true);
  expect(inBulk()).toMatchObject({ fixed: 1, skipped: [] });
});

test.each([
  [`export const pool = mysql.createPool({ host: 'db' });`, 'queueLimit: 1000', 'depends on its bursts'],
  [
    `export const db = knex({ client: 'pg', acquireConnectionTimeout: 120000 });`,
    'acquireConnectionTimeout: 10000',
    'perhaps on purpose',
  ],
])('it is offered, and left out in bulk, for %s', (code, written, reason) => {
  const { fix, offered, inBulk } = open(code);
  expect(offered).toContain(written);
  expect(fix.isPreferred).toBe(false);
  expect(inBulk()).toMatchObject({ files: [], skipped: [{ reason: expect.stringContaining(reason) }] });
});

test.each([
  [`import { jobs } from 'unknown';\nconst redis = new Redis();\njobs(redis);`, 'handed on at a.ts:4', {}],
  [
    `const client = createClient();\nvoid client.connect();\nexport const read = () => client.get('a');`,
    'before connect()',
    { redis: '^4.7.0' },
  ],
  [`export const start = (url: string) => new WebSocket(url).on('open', () => {});`, 'nothing listens', {}],
  [
    `const ldap = new Ldap({ url: 'ldap://a' });\nawait ldap.bind('a');\nexport const find = () => ldap.search('a');`,
    'without its login',
    {},
  ],
  [`export const sql = postgres();`, 'no option limits it', { postgres: '^3.4.0' }],
  [`export const pool = mysql.createPool('mysql://db/shop?connectionLimit=4');`, 'only a URL', {}],
  [`export const db = drizzle({ connection: 'postgres://db' });`, 'plain object', {}],
  [
    `const options = process.env.URL ? process.env.URL : { host: 'db' };\nexport const client = new PgClient(options);`,
    'plain object',
    {},
  ],
  [
    `const options = () => ({ connection: { host: 'a' } });\nexport const queue = new Queue('a', options());`,
    'cannot be copied here',
    {},
  ],
  [
    `export const options = () => ({ type: 'postgres' });\nexport const orm = TypeOrmModule.forRootAsync({ useFactory: options });`,
    'other code may share',
    {},
  ],
  [
    `const load = async () => ({ type: 'postgres' });\nexport const orm = TypeOrmModule.forRootAsync({ useFactory: () => load() });`,
    'a promise',
    {},
  ],
  [
    `const later = { commandTimeout: undefined };\nconst redis = new Redis({ commandTimeout: undefined, ...later });\nexport const read = () => redis.get('a');`,
    'would not mend',
    {},
  ],
])('it is withheld for %j', (code, reason, dependencies) => {
  const { offered, inBulk } = open(code, dependencies);
  expect(offered).toContain(reason);
  expect(inBulk()).toMatchObject({ files: [], skipped: [{ reason: offered }] });
});

test('a bulk fix keeps to the named dependency, and says what changes', () => {
  const { inBulk } = open(
    `export const pool = new Pool();\nexport const start = () => mongoose.connect(process.env.MONGO_URL);`,
  );
  const { files, notes } = inBulk(['MongoDB']);
  expect(files[0]!.after).toContain('new Pool();');
  expect(files[0]!.after).toContain('MONGO_URL, { waitQueueTimeoutMS: 10000 }');
  expect(notes).toEqual([
    expect.stringContaining('healthy burst'),
    expect.stringContaining('limit in the URL'),
  ]);
});
