import type { Place } from './framework-entry';

/** How many jobs a queue's library takes at once. */
export interface WorkerEntry {
  /** The framework's id, and the name of the call, decorator or key that takes the handler. */
  framework: string;
  name: RegExp;
  /** The first that is set counts. */
  places: Place[];
  /** A call anywhere in the file whose first argument is the number. */
  setBy?: string;
  /** Absent where there is no limit by default. */
  default?: number;
  /** The handlers of one queue share a worker, which takes as many jobs as they allow together. */
  isPerQueue?: true;
}

const option = (argument: number, ...names: string[]): Place[] =>
  names.map((name) => ({ argument, option: name }));
const IN_DECORATOR = [...option(0, 'concurrency'), ...option(1, 'concurrency')];

export const WORKERS: readonly WorkerEntry[] = [
  { framework: 'bullmq', name: /.*/, places: option(2, 'concurrency'), default: 1 },
  { framework: 'bull', name: /process/, places: [{ argument: -2 }], default: 1 },
  { framework: 'nest', name: /Process|Processor/, places: IN_DECORATOR, default: 1, isPerQueue: true },
  { framework: 'job-queues', name: /work/, places: option(1, 'localConcurrency', 'teamSize'), default: 1 },
  {
    framework: 'job-queues',
    name: /define/,
    places: [...option(1, 'concurrency'), ...option(2, 'concurrency')],
    default: 5,
  },
  { framework: 'job-queues', name: /process/, places: [{ argument: -2 }], default: 1 },
  { framework: 'graphile-worker', name: /.*/, places: option(0, 'concurrency'), default: 1 },
  { framework: 'kafkajs', name: /run/, places: option(0, 'partitionsConsumedConcurrently'), default: 1 },
  { framework: 'sqs-consumer', name: /.*/, places: option(0, 'batchSize'), default: 1 },
  { framework: 'amqplib', name: /consume/, places: [], setBy: 'prefetch' },
  {
    framework: 'workflows',
    name: /.*/,
    places: option(0, 'concurrency.limit', 'queue.concurrencyLimit', 'concurrency'),
  },
];

/** A call by which a server stops waiting for its own handlers. The handlers run on. */
export interface ServerDeadlineEntry {
  modules: string[];
  path: RegExp;
  places: Place[];
}

export const SERVER_OBJECT =
  /(.+\.)?(create(Secure)?Server\(\)|listen\(\)|Server!|getHttpServer\(\)|server)(\.listen\(\))?/;

export const SERVER_DEADLINES: readonly ServerDeadlineEntry[] = [
  {
    modules: ['http', 'https', 'http2', 'express', 'koa', 'fastify', '@nestjs/core'],
    path: new RegExp(`${SERVER_OBJECT.source}\\.setTimeout`),
    places: [{ argument: 0 }],
  },
  // Its `requestTimeout`, like Node's, bounds only how long a request takes to arrive.
  {
    modules: ['fastify'],
    path: /|default|fastify/,
    places: option(0, 'handlerTimeout', 'connectionTimeout'),
  },
  {
    modules: ['@nestjs/platform-fastify'],
    path: /FastifyAdapter/,
    places: option(0, 'handlerTimeout', 'connectionTimeout'),
  },
  { modules: ['connect-timeout', 'koa-timeout-v2'], path: /|default/, places: [{ argument: 0 }] },
  { modules: ['hono/timeout'], path: /timeout/, places: [{ argument: 0 }] },
  { modules: ['express-timeout-handler'], path: /handler/, places: option(0, 'timeout') },
  { modules: ['@hapi/hapi'], path: /[sS]erver/, places: option(0, 'routes.timeout.server') },
];

/** A file without any of these words sets no server's deadline, and is not parsed for one. */
export const MAY_SET_DEADLINE =
  /[sS]erver(\(\))?\.(setTimeout\(|timeout\s*=)|\)\s*\.setTimeout\(|(handler|connection)Timeout\b|connect-timeout|koa-timeout|hono\/timeout|timeout-handler|@hapi\/hapi/;

/** The callees that are evaluated in such a file. */
export const MAY_BE_DEADLINE = /timeout|fastify|server|handler|require/i;

/** The words of entry points that are listed although they make no outbound call. */
export const MAY_DECLARE_ENTRY =
  /\.(get|post|put|patch|delete|del|all)(<[^(]*>)?\(\s*(['"`][/*]|\[|[\w.]+,\s*(async\b|\(|function\b))|\.(route|openapi|query|mutation|process)\(\s*(['"`]\/|\{|async\b|\()|@(Get|Post|Put|Patch|Delete|All|Query|Mutation|Process|Processor|Cron|Interval)\(|new Worker\b|[eE]ventHandler\(|export\s+(const|(async\s+)?function)\s+(GET|POST|PUT|PATCH|DELETE|handler|loader|action)\b|exports\.handler\b|NextApiRequest/;

/** The callees that are evaluated in such a file. */
export const MAY_REGISTER =
  /get|post|put|patch|delete|del|all|route|openapi|query|mutation|process|Worker|(define)?[eE]ventHandler/;

/** What tells a Cloud Run service's file from any other Knative one. */
export const CLOUD_RUN_SIGN = /run\.googleapis\.com|cloud\.googleapis\.com/;

/** A database library's values and types through which a query is sent. */
export interface QueryHandles {
  packages: string[];
  /** Any one step of the path from the import. */
  handle: RegExp;
}

export const QUERY_HANDLES: readonly QueryHandles[] = [
  { packages: ['pg', 'pg-pool'], handle: /Pool|PoolClient/ },
  { packages: ['mysql2'], handle: /Pool|PoolConnection|createPool/ },
  { packages: ['postgres'], handle: /Sql|TransactionSql/ },
  { packages: ['knex', 'objection'], handle: /Knex|Model/ },
  { packages: ['kysely'], handle: /Kysely|Transaction/ },
  { packages: ['drizzle-orm'], handle: /drizzle|\w+Database/ },
  { packages: ['@prisma/client'], handle: /PrismaClient|TransactionClient/ },
  {
    packages: ['typeorm'],
    handle: /DataSource|Connection|EntityManager|\w*Repository|BaseEntity|getManager/,
  },
  {
    packages: ['sequelize', 'sequelize-typescript', '@sequelize/core'],
    handle: /Sequelize|Model|ModelStatic/,
  },
  { packages: ['mongodb', 'mongoose'], handle: /MongoClient|Db|Collection|[mM]odel|Connection/ },
  { packages: ['fastify'], handle: /pg|mysql|mongo/ },
];
