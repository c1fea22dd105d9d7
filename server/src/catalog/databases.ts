/** How a database library holds a connection. Paths are written as in client-entry.ts. */
export interface DatabaseEntry {
  id: string;
  packages: string[];
  /** Runs its callback inside a transaction. */
  transaction?: RegExp;
  /** The name alone tells this method, for a client that is generated into the project and so cannot be traced. */
  untracedTransaction?: string;
  /** Starts a transaction that lasts until a later statement ends it. `query` counts only with "BEGIN". */
  begin?: RegExp;
  /** Among the options of the call that made the client. */
  poolOption?: string;
  defaultPoolSize?: number;
}

export const DATABASES: readonly DatabaseEntry[] = [
  {
    id: 'prisma',
    packages: ['@prisma/client'],
    transaction: /.+\.\$transaction/,
    untracedTransaction: '$transaction',
  },
  {
    id: 'typeorm',
    packages: ['typeorm'],
    transaction: /.+\.transaction/,
    begin: /.+\.startTransaction/,
    poolOption: 'poolSize',
  },
  {
    id: 'sequelize',
    packages: ['sequelize', 'sequelize-typescript', '@sequelize/core'],
    transaction: /.+\.transaction/,
    begin: /.+\.(transaction|startUnmanagedTransaction)/,
    poolOption: 'pool.max',
    defaultPoolSize: 5,
  },
  {
    id: 'knex',
    packages: ['knex'],
    transaction: /.+\.transaction/,
    begin: /.+\.transaction/,
    poolOption: 'pool.max',
    defaultPoolSize: 10,
  },
  { id: 'drizzle', packages: ['drizzle-orm'], transaction: /.+\.transaction/ },
  { id: 'pg', packages: ['pg'], begin: /.+\.query/, poolOption: 'max', defaultPoolSize: 10 },
  {
    id: 'mysql2',
    packages: ['mysql2'],
    begin: /.+\.(beginTransaction|query)/,
    poolOption: 'connectionLimit',
    defaultPoolSize: 10,
  },
  {
    id: 'postgres',
    packages: ['postgres'],
    transaction: /.+\.begin/,
    poolOption: 'max',
    defaultPoolSize: 10,
  },
  { id: 'kysely', packages: ['kysely'], transaction: /.+\.transaction\(\)\.execute/ },
  {
    id: 'transactional',
    packages: ['typeorm-transactional', 'typeorm-transactional-cls-hooked', '@nestjs-cls/transactional'],
    transaction: /Transactional|runInTransaction|.+\.withTransaction/,
  },
  { id: 'mongodb', packages: ['mongodb', 'mongoose'] },
];
