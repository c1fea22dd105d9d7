import type { CreationForm, StoreEntry } from '../store-entry';
import { MONGODB_STORES } from './mongodb';
import { ORMS } from './orms';
import { OTHER_STORES } from './others';
import { PLUG_INS } from './plug-ins';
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
  ...PLUG_INS,
];

export function storeById(id: string): StoreEntry | undefined {
  return STORES.find((entry) => entry.id === id);
}

function lastNamesOf(isWanted: (form: CreationForm) => unknown): ReadonlySet<string> {
  return new Set(
    STORES.flatMap(({ creations }) => creations.filter(isWanted))
      .flatMap(({ paths }) => paths)
      .map((path) => path.split('.').at(-1) || 'default'),
  );
}

/** The last names of all creations, which rule out most calls without following them. */
export const CREATION_NAMES = lastNamesOf((form) => !form.hasEverydayName && !form.isPlugIn);
export const EVERYDAY_CREATION_NAMES = lastNamesOf((form) => form.hasEverydayName);

/** The method that a framework takes plug-ins with. */
export const TAKES_PLUG_IN = 'register';

export const GENERATED_CLASSES: readonly string[] = STORES.flatMap(
  ({ generatedClass }) => generatedClass ?? [],
);

/** Words in a variable's or a host's name that say only what kind of server it is. */
export const USUAL_ADDRESS_WORDS =
  /redis|valkey|postgres(ql)?|pg(host)?|mysql|mongo(db)?|database|db|sql|typeorm|rabbit(mq)?|amqp|kafka|nats|clickhouse|ldap|ws|websocket|brokers?|servers?|url|uri|dsn|host(name)?|port|connection|conn|string|address|default/i;
