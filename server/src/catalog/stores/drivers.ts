/** A database that an ORM or a query builder can be pointed at. */
export interface Driver {
  service: string;
  /** As the library's option or a URL's scheme has it. */
  names: RegExp;
  /** Where the option cannot be read, the one of these that the project depends on tells. */
  packages: string[];
  /** It runs in the process, so nothing waits on the network. */
  isLocal?: true;
}

export const POSTGRESQL = 'PostgreSQL';
export const MYSQL = 'MySQL';
export const ANY_DATABASE = 'SQL database';

export const UNMEASURED = 'no bound has been measured for it';

export const DRIVERS: readonly Driver[] = [
  { service: POSTGRESQL, names: /pg|pgnative|postgres|postgresql/, packages: ['pg'] },
  { service: 'CockroachDB', names: /cockroachdb/, packages: [] },
  { service: MYSQL, names: /mysql2?|mariadb/, packages: ['mysql', 'mysql2', 'mariadb'] },
  { service: 'SQL Server', names: /mssql|sqlserver/, packages: ['mssql', 'tedious'] },
  { service: 'Oracle', names: /oracle(db)?/, packages: ['oracledb'] },
  { service: 'MongoDB', names: /mongodb/, packages: [] },
  {
    service: 'SQLite',
    names: /(better-)?sqlite3?|sqljs|file/,
    packages: ['sqlite3', 'better-sqlite3'],
    isLocal: true,
  },
];
