import type { CreationForm, Limiter, StoreEntry } from '../store-entry';
import { MONGODB_STORES } from './mongodb';
import { REDIS_STORES } from './redis';
import { SQL_DRIVERS } from './sql-drivers';

/** The entries of a driver, for a package that makes its client and keeps it. */
function madeBy(
  name: string,
  ids: string[],
  changes: (driver: StoreEntry) => Partial<StoreEntry>,
): StoreEntry[] {
  return [...REDIS_STORES, ...SQL_DRIVERS, ...MONGODB_STORES]
    .filter(({ id }) => ids.includes(id))
    .map((driver) => ({
      ...driver,
      id: `${name}-${driver.id}`,
      label: name,
      packages: [name],
      versionOf: driver.packages[0],
      evidence: 'read',
      ...changes(driver),
    }));
}

function fastifyPlugIn(exported: string, more?: Partial<CreationForm>): CreationForm[] {
  return [{ paths: ['', exported], options: [1], isPlugIn: true, hidesClient: true, ...more }];
}

/** The driver's options, where they are given under one key and its address beside that. */
function nestedIn(key: string, { pool, waits, pileUp }: StoreEntry): Partial<StoreEntry> {
  const nest = <Place extends Pick<Limiter, 'option'>>(place: Place): Place =>
    place.option ? { ...place, option: `${key}.${place.option}` } : place;
  return {
    pool: pool && { ...pool, size: pool.size.map(nest) },
    waits: Object.fromEntries(
      Object.entries(waits).map(([name, wait]) => [name, { ...wait, limiters: wait.limiters.map(nest) }]),
    ),
    pileUp: pileUp && {
      ...pileUp,
      falseBounds: pileUp.falseBounds?.map(nest),
      fix: { set: pileUp.fix.set.map(nest), isAutomatic: false },
    },
  };
}

const MONGODB = ['mongodb-with-timeout', 'mongodb'];

export const PLUG_INS: StoreEntry[] = [
  ...madeBy('@fastify/redis', ['ioredis'], () => ({
    creations: fastifyPlugIn('fastifyRedis'),
    addressOptions: ['url', 'host'],
    wraps: { option: 'client' },
  })),
  ...madeBy('@fastify/postgres', ['pg'], () => ({ creations: fastifyPlugIn('fastifyPostgres') })),
  ...madeBy('@fastify/mysql', ['mysql2', 'mysql2-connection'], ({ pool }) => ({
    creations: fastifyPlugIn('fastifyMysql', { soleOption: 'connectionString' }),
    addressOptions: ['connectionString', 'uri', 'host'],
    chosenBy: pool ? undefined : { option: 'type', value: 'connection' },
  })),
  ...madeBy('@fastify/mongodb', MONGODB, ({ waits }) => ({
    creations: fastifyPlugIn('fastifyMongodb'),
    addressOptions: ['url'],
    wraps: { option: 'client' },
    waits: { ...waits, connect: waits.connect && { ...waits.connect, defaultMs: 7_500 } },
  })),
  ...madeBy('connect-pg-simple', ['pg'], (driver) => {
    const { pileUp, ...nested } = nestedIn('conObject', driver);
    return {
      ...nested,
      creations: [{ paths: ['()'], options: [0], hidesClient: true, unlessOption: ['pool', 'pgPromise'] }],
      addressOptions: ['conString', 'conObject.connectionString', 'conObject.host'],
      pileUp: pileUp && {
        ...pileUp,
        fix: {
          set: [],
          isAutomatic: false,
          advice: 'Give it your own pool, or a conObject with the address and connectionTimeoutMillis',
          withheld:
            'a conObject takes the place of conString and DATABASE_URL, so the address has to move too',
        },
      },
    };
  }),
  ...madeBy('connect-mongo', MONGODB, (driver) => ({
    ...nestedIn('mongoOptions', driver),
    creations: [
      {
        paths: ['create', 'MongoStore.create', '', 'MongoStore'],
        options: [0],
        needsOption: ['mongoUrl'],
        hidesClient: true,
        hasEverydayName: true,
      },
    ],
    addressOptions: ['mongoUrl'],
  })),
];
