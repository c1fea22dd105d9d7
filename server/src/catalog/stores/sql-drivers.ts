import type { CreationForm, FalseBound, StoreEntry, StoreMethods } from '../store-entry';
import { MYSQL, POSTGRESQL } from './drivers';

export const RUNNING_QUERIES = 'Queries already running can still hang';

export const PG_URL_FALSE_BOUNDS: FalseBound[] = ['connect_timeout', 'connectionTimeoutMillis'].map(
  (urlParameter) => ({ urlParameter, because: 'is ignored by pg' }),
);

const PG_FALSE_BOUNDS: FalseBound[] = [
  ...PG_URL_FALSE_BOUNDS,
  { option: 'query_timeout', because: 'does not cover that wait' },
  { option: 'statement_timeout', because: 'needs a server that answers' },
  { urlParameter: 'statement_timeout', because: 'needs a server that answers' },
];

const PG_CONNECT = { limiters: [{ option: 'connectionTimeoutMillis' }] };
const PG_COMMAND = { limiters: [{ option: 'query_timeout' }, { urlParameter: 'query_timeout' }] };

const PG_METHODS: StoreMethods = {
  subscribingText: /^\s*(UN)?LISTEN\b/i,
  chaining: /on|once|off/,
  opening: /connect/,
  closing: /end/,
};

const PG_PILE_UP = {
  wait: 'pool',
  because: 'the wait for a connection never ends',
  caveat: RUNNING_QUERIES,
  falseBounds: PG_FALSE_BOUNDS,
  fix: {
    set: [{ option: 'connectionTimeoutMillis', value: '10_000' }],
    isAutomatic: true,
    urlOption: 'connectionString',
  },
} satisfies StoreEntry['pileUp'];

const pg: StoreEntry = {
  id: 'pg',
  label: 'pg',
  packages: ['pg'],
  versions: '>=8',
  evidence: 'ran',
  kind: 'store',
  service: POSTGRESQL,
  creations: [{ paths: ['Pool', 'native.Pool'], options: [0] }],
  addressOptions: ['connectionString', 'host'],
  pool: { size: [{ option: 'max' }], default: 10 },
  waits: { connect: PG_CONNECT, pool: PG_CONNECT, command: PG_COMMAND },
  pileUp: PG_PILE_UP,
  // A pool's `connect` takes a connection, which is a use like any other.
  methods: { ...PG_METHODS, opening: undefined },
};

const pgClient: StoreEntry = {
  ...pg,
  id: 'pg-client',
  creations: [{ paths: ['Client', 'native.Client'], address: 0, options: [0] }],
  pool: undefined,
  waits: { connect: PG_CONNECT, command: PG_COMMAND },
  pileUp: {
    ...PG_PILE_UP,
    wait: 'connect',
    because: 'connecting waits for ever on a server that accepts and says nothing',
  },
  methods: PG_METHODS,
};

const prismaPg: StoreEntry = {
  ...pg,
  id: 'prisma-pg',
  label: 'Prisma with pg',
  packages: ['@prisma/adapter-pg'],
  versions: '>=6.6',
  creations: [{ paths: ['PrismaPg'], address: 0, options: [0] }],
  wraps: {},
  pileUp: {
    ...PG_PILE_UP,
    falseBounds: [
      ...['pool_timeout', 'socket_timeout'].map((urlParameter) => ({
        urlParameter,
        because: 'is ignored by the adapter',
      })),
      ...PG_FALSE_BOUNDS,
    ],
  },
  methods: { closing: /\$disconnect/ },
};

function seconds(name: string): NonNullable<StoreEntry['waits']['pool']> {
  return {
    limiters: [
      { option: name, unit: 'seconds' },
      { urlParameter: name, unit: 'seconds' },
    ],
  };
}

const POSTGRES_PILE_UP = {
  wait: 'pool',
  because: 'the wait for a connection never ends',
  caveat: RUNNING_QUERIES,
} satisfies Partial<StoreEntry['pileUp']>;

const POSTGRES_CONNECT = { ...seconds('connect_timeout'), defaultMs: 30_000 };

const postgres4: StoreEntry = {
  id: 'postgres',
  label: 'postgres.js',
  packages: ['postgres'],
  versions: '>=4',
  evidence: 'ran',
  kind: 'store',
  service: POSTGRESQL,
  creations: [{ paths: [''], address: 0, options: [0, 1] }],
  addressOptions: ['host', 'hostname'],
  pool: { size: [{ option: 'max' }, { urlParameter: 'max' }], default: 10 },
  waits: { connect: POSTGRES_CONNECT, pool: seconds('queue_timeout'), command: seconds('query_timeout') },
  pileUp: {
    ...POSTGRES_PILE_UP,
    falseBounds: [{ option: 'query_timeout', because: 'does not cover a transaction that waits to begin' }],
    fix: { set: [{ option: 'queue_timeout', value: '10' }], isAutomatic: true },
  },
  methods: { subscribing: /listen|subscribe/, closing: /end/ },
};

const postgres3: StoreEntry = {
  ...postgres4,
  id: 'postgres-3',
  versions: '3',
  waits: { connect: POSTGRES_CONNECT, pool: { limiters: [] }, command: { limiters: [] } },
  pileUp: {
    ...POSTGRES_PILE_UP,
    falseBounds: ['queue_timeout', 'query_timeout'].map((option) => ({
      option,
      because: 'is ignored before version 4',
    })),
    fix: { set: [], isAutomatic: false, advice: 'Upgrade to postgres 4 and set queue_timeout' },
  },
};

const MYSQL_CONNECT = { limiters: [{ option: 'connectTimeout' }], defaultMs: 10_000 };

const mysql2: StoreEntry = {
  id: 'mysql2',
  label: 'mysql2',
  packages: ['mysql2'],
  versions: '>=2',
  evidence: 'ran',
  kind: 'store',
  service: MYSQL,
  creations: [{ paths: ['createPool', 'createPoolPromise'], address: 0, options: [0] }],
  addressOptions: ['uri', 'host'],
  pool: { size: [{ option: 'connectionLimit' }, { urlParameter: 'connectionLimit' }], default: 10 },
  waits: {
    connect: MYSQL_CONNECT,
    pool: {
      limiters: [
        { option: 'queueLimit', unit: 'count' },
        { urlParameter: 'queueLimit', unit: 'count' },
        { option: 'waitForConnections', unit: { switchedTo: false } },
      ],
    },
    command: { limiters: [] },
  },
  pileUp: {
    wait: 'pool',
    because: 'the queue for a connection has no cap',
    caveat: RUNNING_QUERIES,
    falseBounds: [
      { option: 'queueLimit', because: 'means no limit at 0' },
      { option: 'acquireTimeout', because: 'is ignored by mysql2' },
      { option: 'timeout', because: 'is ignored on a pool' },
    ],
    fix: {
      set: [{ option: 'queueLimit', value: '1_000' }],
      isAutomatic: false,
      decision: 'how many may wait in a service depends on its bursts',
    },
  },
  methods: { chaining: /promise|on/, closing: /end/ },
};

/** Given a URL or `connection`, drizzle makes the driver's client itself. */
function throughDrizzle(driver: StoreEntry, module: string, urlOption: string): StoreEntry {
  const creation: CreationForm = {
    paths: ['drizzle'],
    address: 0,
    options: [0],
    under: 'connection',
    needsOption: ['connection'],
  };
  return {
    ...driver,
    id: `drizzle-${driver.id}`,
    label: `Drizzle with ${driver.label}`,
    packages: [`drizzle-orm/${module}`],
    versionOf: driver.packages[0],
    evidence: 'read',
    creations: [creation],
    addressOptions: [urlOption, 'host'],
    methods: { chaining: /\$client/, closing: /end/ },
  };
}

export const SQL_DRIVERS: StoreEntry[] = [
  pg,
  pgClient,
  prismaPg,
  postgres4,
  postgres3,
  mysql2,
  {
    ...mysql2,
    id: 'mysql2-connection',
    creations: [{ paths: ['createConnection'], address: 0, options: [0] }],
    pool: undefined,
    waits: { connect: MYSQL_CONNECT, command: { limiters: [] } },
    pileUp: undefined,
    noAdvice: 'only each query can be given a timeout',
  },
  throughDrizzle(pg, 'node-postgres', 'connectionString'),
  throughDrizzle(postgres4, 'postgres-js', 'url'),
  throughDrizzle(postgres3, 'postgres-js', 'url'),
  throughDrizzle(mysql2, 'mysql2', 'uri'),
];
