/** A call that takes a connection from a pool, which the code must then give back. Paths are as in client-entry.ts. */
export interface ConnectionEntry {
  id: string;
  packages: string[];
  /** The method's name, which tells cheaply where to look. */
  method: string;
  /** The path of what the method is called on. */
  on: RegExp;
  /** A transaction holds its connection until it is committed or rolled back. */
  gives: 'connection' | 'transaction';
  /** The methods that give it back, the usual one first. */
  releases: [string, ...string[]];
  releaseIsAsync?: true;
  /** It is returned at once, and takes its connection when it is first used. */
  isLazy?: true;
  /** The method may take a callback, which gets an error and then the connection. */
  takesCallback?: true;
  /** The library's own ways to run a query on it, which never give it back: a method, or an option of some methods. */
  lent?: { to: RegExp; option?: string };
}

const pg = { method: 'connect', gives: 'connection', takesCallback: true } as const;
const ANYTHING = /.+/;

export const CONNECTIONS: readonly ConnectionEntry[] = [
  {
    id: 'pg',
    packages: ['pg', '@neondatabase/serverless'],
    on: /(native\.)?Pool(\(\)|!)/,
    releases: ['release', 'end'],
    ...pg,
  },
  { id: 'pg', packages: ['pg-pool'], on: /\(\)|!/, releases: ['release', 'end'], ...pg },
  {
    id: 'pg',
    packages: ['@vercel/postgres'],
    on: /db|sql|createPool\(\)|VercelPool!/,
    releases: ['release'],
    ...pg,
  },
  { id: 'pg', packages: ['fastify'], on: /.+\.pg/, releases: ['release', 'end'], ...pg },
  {
    id: 'mysql2',
    packages: ['mysql2', 'mysql', 'mariadb'],
    method: 'getConnection',
    on: ANYTHING,
    gives: 'connection',
    releases: ['release', 'destroy', 'end'],
    takesCallback: true,
  },
  {
    id: 'mysql2',
    packages: ['fastify'],
    method: 'getConnection',
    on: /.+\.mysql/,
    gives: 'connection',
    releases: ['release', 'destroy', 'end'],
    takesCallback: true,
  },
  {
    id: 'oracledb',
    packages: ['oracledb'],
    method: 'getConnection',
    on: /.*/,
    gives: 'connection',
    releases: ['close', 'release'],
    releaseIsAsync: true,
    takesCallback: true,
  },
  {
    id: 'postgres',
    packages: ['postgres'],
    method: 'reserve',
    on: ANYTHING,
    gives: 'connection',
    releases: ['release'],
  },
  {
    id: 'typeorm',
    packages: ['typeorm'],
    method: 'createQueryRunner',
    on: ANYTHING,
    gives: 'connection',
    releases: ['release'],
    releaseIsAsync: true,
    isLazy: true,
  },
  {
    id: 'knex',
    packages: ['knex'],
    method: 'transaction',
    // One inside another is a savepoint on the same connection.
    on: /(?!.*[tT]ransaction).+/,
    gives: 'transaction',
    releases: ['commit', 'rollback'],
    lent: { to: /transacting/ },
  },
  ...['transaction', 'startUnmanagedTransaction'].map((method): ConnectionEntry => ({
    id: 'sequelize',
    packages: ['sequelize', 'sequelize-typescript', '@sequelize/core'],
    method,
    on: ANYTHING,
    gives: 'transaction',
    releases: ['commit', 'rollback'],
    lent: {
      to: /query|create|bulkCreate|update|upsert|destroy|restore|save|reload|count|(in|de)crement|find(All|One|ByPk|OrCreate|AndCountAll)/,
      option: 'transaction',
    },
  })),
];

/** These open and close the work. Libraries' own examples leave them outside the `try`, so their failure is let pass. */
export const BOOKKEEPING = {
  methods: /connect|(start|begin|rollback)Transaction|rollback/,
  statements: /^\s*(BEGIN|START TRANSACTION|ROLLBACK)\b/i,
};

/** A connection that listens, or holds a session's lock, is kept on purpose. */
export const KEEPS_CONNECTION = /^\s*LISTEN\b|^notification$|advisory_lock|GET_LOCK/i;

/** After these the connection differs from a fresh one, so it must not go back to the pool as it is. */
export const CHANGES_SESSION = {
  methods: /(start|begin)Transaction|begin|changeUser/,
  statements: /(^|;)\s*(BEGIN|START|SET|USE|LOCK|DECLARE|PREPARE|CREATE\s+TEMP\w*)\b|set_config/i,
};

/** The methods that are given SQL. */
export const SENDS_STATEMENT = /query|execute|unsafe/;

/** These go on using the connection after their promise has resolved. */
export const STREAMS = /stream|queryStream|cursor|readable|writable/;

/** A function that closes the pool leaves nobody to wait for the connection. */
export const CLOSES_POOL = /end|destroy|close/;
