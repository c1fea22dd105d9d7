import type { StoreEntry } from '../store-entry';
import { MONGODB_STORES } from './mongodb';
import { ORMS } from './orms';
import { OTHER_STORES } from './others';
import { QUEUES } from './queues';
import { REDIS_STORES } from './redis';
import { SQL_DRIVERS } from './sql-drivers';

export const STORES: readonly StoreEntry[] = [
  ...REDIS_STORES,
  ...QUEUES,
  ...SQL_DRIVERS,
  ...ORMS,
  ...MONGODB_STORES,
  ...OTHER_STORES,
];

export function storeById(id: string): StoreEntry | undefined {
  return STORES.find((entry) => entry.id === id);
}

/** The last names of all creations, which rule out most calls without following them. */
export const CREATION_NAMES: ReadonlySet<string> = new Set(
  STORES.flatMap(({ creations }) => creations)
    .flatMap(({ paths }) => paths)
    .map((path) => path.split('.').at(-1) || 'default'),
);

export const GENERATED_CLASSES: readonly string[] = STORES.flatMap(
  ({ generatedClass }) => generatedClass ?? [],
);

/** Words in a variable's or a host's name that say only what kind of server it is. */
export const USUAL_ADDRESS_WORDS =
  /redis|valkey|postgres(ql)?|pg(host)?|mysql|mongo(db)?|database|db|sql|typeorm|rabbit(mq)?|amqp|kafka|nats|clickhouse|ldap|ws|websocket|brokers?|servers?|url|uri|dsn|host(name)?|port|connection|conn|string|address|default/i;
