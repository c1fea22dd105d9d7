import type { CreationForm, StoreEntry } from '../store-entry';
import { ANY_DATABASE, MYSQL, POSTGRESQL, UNMEASURED } from './drivers';
import { PG_URL_FALSE_BOUNDS, RUNNING_QUERIES } from './sql-drivers';

const LONGEST_POOL_WAIT_MS = 30_000;

function nestForms(module: string, provider: string): CreationForm[] {
  return [
    { paths: [`${module}.forRoot`], options: [0], hidesClient: true },
    { paths: [`${module}.forRootAsync`], options: [0], provider, hidesClient: true },
  ];
}

const knex: StoreEntry = {
  id: 'knex',
  label: 'knex',
  packages: ['knex'],
  versions: '>=0.95',
  evidence: 'ran',
  kind: 'store',
  service: ANY_DATABASE,
  creations: [{ paths: ['', 'knex'], address: 0, options: [0] }],
  driverOption: 'client',
  addressOptions: ['connection', 'connection.connectionString', 'connection.host'],
  pool: { size: [{ option: 'pool.max' }], default: 10 },
  waits: {
    pool: {
      limiters: [{ option: 'acquireConnectionTimeout' }, { option: 'pool.acquireTimeoutMillis' }],
      defaultMs: 60_000,
    },
    command: { limiters: [{ option: 'connection.query_timeout' }] },
  },
  pileUp: {
    wait: 'pool',
    longestMs: LONGEST_POOL_WAIT_MS,
    because: 'the queue for a connection has no cap',
    caveat: RUNNING_QUERIES,
    fix: { set: [{ option: 'acquireConnectionTimeout', value: '10_000' }], isAutomatic: true },
  },
  methods: { maintaining: /migrate|seed/, chaining: /on/, closing: /destroy/ },
};

/** With a driver that has not been measured. */
const typeorm: StoreEntry = {
  id: 'typeorm',
  label: 'TypeORM',
  packages: ['typeorm'],
  versions: '>=0.2.30',
  evidence: 'read',
  kind: 'store',
  service: ANY_DATABASE,
  creations: [{ paths: ['DataSource', 'createConnection'], options: [0] }],
  driverOption: 'type',
  addressOptions: ['url', 'host', 'replication.master.host'],
  pool: { size: [{ option: 'extra.max' }, { option: 'extra.connectionLimit' }, { option: 'poolSize' }] },
  waits: {},
  noAdvice: UNMEASURED,
  methods: {
    maintaining: /runMigrations|undoLastMigration|showMigrations|synchronize|dropDatabase/,
    chaining: /initialize|setOptions/,
    opening: /initialize|connect/,
    closing: /destroy|close/,
    local: /isInitialized|options/,
    toolOption: 'migrations',
  },
};

const TYPEORM_CONNECT = {
  limiters: [{ option: 'extra.connectionTimeoutMillis' }, { option: 'connectTimeoutMS' }],
};

const typeormPg: StoreEntry = {
  ...typeorm,
  id: 'typeorm-pg',
  evidence: 'ran',
  driver: POSTGRESQL,
  pool: { size: [{ option: 'extra.max' }, { option: 'poolSize' }], default: 10 },
  waits: {
    connect: TYPEORM_CONNECT,
    pool: TYPEORM_CONNECT,
    command: { limiters: [{ option: 'extra.query_timeout' }] },
  },
  pileUp: {
    wait: 'pool',
    because: 'the wait for a connection never ends',
    caveat: RUNNING_QUERIES,
    falseBounds: [
      { option: 'maxQueryExecutionTime', because: 'only logs' },
      { option: 'extra.statement_timeout', because: 'needs a server that answers' },
      ...PG_URL_FALSE_BOUNDS,
    ],
    fix: { set: [{ option: 'connectTimeoutMS', value: '10_000' }], isAutomatic: true },
  },
};

const typeormMysql: StoreEntry = {
  ...typeorm,
  id: 'typeorm-mysql',
  driver: MYSQL,
  pool: { size: [{ option: 'extra.connectionLimit' }, { option: 'poolSize' }], default: 10 },
  waits: {
    connect: { limiters: [{ option: 'connectTimeout' }], defaultMs: 10_000 },
    pool: { limiters: [{ option: 'extra.queueLimit', unit: 'count' }] },
  },
};

const SEQUELIZE_POOL = { limiters: [{ option: 'pool.acquire' }], defaultMs: 60_000 };

const sequelize: StoreEntry = {
  id: 'sequelize',
  label: 'Sequelize',
  packages: ['sequelize', 'sequelize-typescript'],
  versions: '6',
  versionOf: 'sequelize',
  evidence: 'read',
  kind: 'store',
  service: ANY_DATABASE,
  creations: [{ paths: ['', 'Sequelize'], address: 0, options: [0, 1, 2, 3] }],
  driverOption: 'dialect',
  addressOptions: ['host', 'uri'],
  pool: { size: [{ option: 'pool.max' }], default: 5 },
  waits: { pool: SEQUELIZE_POOL },
  noAdvice: UNMEASURED,
  methods: { opening: /authenticate/, closing: /close/ },
};

const sequelizePg: StoreEntry = {
  ...sequelize,
  id: 'sequelize-pg',
  evidence: 'ran',
  driver: POSTGRESQL,
  waits: {
    connect: { limiters: [{ option: 'dialectOptions.connectionTimeoutMillis' }] },
    pool: SEQUELIZE_POOL,
    command: { limiters: [{ option: 'dialectOptions.query_timeout' }] },
  },
  pileUp: {
    wait: 'pool',
    longestMs: LONGEST_POOL_WAIT_MS,
    because: 'the queue for a connection has no cap',
    caveat: RUNNING_QUERIES,
    fix: {
      set: [
        { option: 'pool.acquire', value: '10_000' },
        { option: 'dialectOptions.connectionTimeoutMillis', value: '10_000' },
      ],
      isAutomatic: true,
    },
  },
};

function inNest(entry: StoreEntry, name: string, creations: CreationForm[]): StoreEntry {
  return { ...entry, id: `nest-${entry.id}`, packages: [name], versionOf: entry.packages[0], creations };
}

/** Prisma's own engine, which reads its limits from a URL that the code seldom shows. */
const prismaEngine: StoreEntry = {
  id: 'prisma',
  label: 'Prisma',
  packages: ['@prisma/client'],
  versions: '<7',
  versionOf: '@prisma/client',
  evidence: 'read',
  kind: 'store',
  service: 'Prisma database',
  creations: [{ paths: ['PrismaClient'], options: [0] }],
  generatedClass: 'PrismaClient',
  addressOptions: ['datasourceUrl', 'datasources.db.url'],
  wraps: { option: 'adapter' },
  pool: { size: [{ urlParameter: 'connection_limit' }] },
  waits: {
    connect: { limiters: [{ urlParameter: 'connect_timeout', unit: 'seconds' }], defaultMs: 5_000 },
    pool: { limiters: [{ urlParameter: 'pool_timeout', unit: 'seconds' }], defaultMs: 10_000 },
    command: { limiters: [{ urlParameter: 'socket_timeout', unit: 'seconds' }] },
  },
  methods: { chaining: /\$extends/, closing: /\$disconnect/ },
};

export const ORMS: StoreEntry[] = [
  knex,
  ...[typeormPg, typeormMysql, typeorm].flatMap((entry) => [
    entry,
    inNest(entry, '@nestjs/typeorm', nestForms('TypeOrmModule', 'createTypeOrmOptions')),
  ]),
  ...[sequelizePg, sequelize].flatMap((entry) => [
    entry,
    inNest(entry, '@nestjs/sequelize', nestForms('SequelizeModule', 'createSequelizeOptions')),
  ]),
  { ...sequelize, id: 'sequelize-7', packages: ['@sequelize/core'], versions: '*', versionOf: undefined },
  prismaEngine,
];
