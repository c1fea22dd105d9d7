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
  /** Other packages that make its pool, and hand it to the code by injection. */
  pooledBy?: string[];
  /** It ends a transaction after `timeout`, an option of the call or under this option of its client. */
  timeout?: { clientOption: string; defaultMs: number };
}

export const DATABASES: readonly DatabaseEntry[] = [
  {
    id: 'prisma',
    packages: ['@prisma/client'],
    transaction: /.+\.\$transaction/,
    untracedTransaction: '$transaction',
    timeout: { clientOption: 'transactionOptions', defaultMs: 5000 },
  },
  {
    id: 'typeorm',
    packages: ['typeorm'],
    pooledBy: ['@nestjs/typeorm'],
    transaction: /.+\.transaction/,
    begin: /.+\.startTransaction/,
  },
  {
    id: 'sequelize',
    packages: ['sequelize', 'sequelize-typescript', '@sequelize/core'],
    pooledBy: ['@nestjs/sequelize'],
    transaction: /.+\.transaction/,
    begin: /.+\.(transaction|startUnmanagedTransaction)/,
  },
  {
    id: 'knex',
    packages: ['knex'],
    transaction: /.+\.transaction/,
    begin: /.+\.transaction/,
  },
  { id: 'drizzle', packages: ['drizzle-orm'], transaction: /.+\.transaction/ },
  { id: 'pg', packages: ['pg'], begin: /.+\.query/ },
  {
    id: 'mysql2',
    packages: ['mysql2'],
    begin: /.+\.(beginTransaction|query)/,
  },
  {
    id: 'postgres',
    packages: ['postgres'],
    transaction: /.+\.begin/,
  },
  { id: 'kysely', packages: ['kysely'], transaction: /.+\.transaction\(\)\.execute/ },
  {
    id: 'transactional',
    packages: ['typeorm-transactional', 'typeorm-transactional-cls-hooked', '@nestjs-cls/transactional'],
    transaction: /Transactional|runInTransaction|.+\.withTransaction/,
  },
  { id: 'mongodb', packages: ['mongodb', 'mongoose'] },
];
