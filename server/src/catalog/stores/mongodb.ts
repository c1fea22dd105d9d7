import type { Limiter, StoreEntry } from '../store-entry';
import { RUNNING_QUERIES } from './sql-drivers';

function optionOrUrl(...names: string[]): Limiter[] {
  return names.flatMap((name) => [{ option: name }, { urlParameter: name }]);
}

/** `timeoutMS` bounds every wait in some versions of the driver, and is accepted and ignored in the others. */
function driver(honoursTimeoutMs: boolean): Omit<StoreEntry, 'id' | 'versions'> {
  const overall = honoursTimeoutMs ? ['timeoutMS'] : [];
  return {
    label: 'mongodb',
    packages: ['mongodb'],
    evidence: 'ran',
    kind: 'store',
    service: 'MongoDB',
    creations: [{ paths: ['MongoClient', 'MongoClient.connect'], address: 0, options: [1] }],
    pool: { size: optionOrUrl('maxPoolSize'), default: 100 },
    waits: {
      connect: { limiters: optionOrUrl('serverSelectionTimeoutMS'), defaultMs: 30_000 },
      pool: { limiters: optionOrUrl('waitQueueTimeoutMS', ...overall) },
      command: { limiters: optionOrUrl(...overall, 'socketTimeoutMS') },
    },
    pileUp: {
      wait: 'pool',
      because: 'the wait for a connection never ends',
      caveat: RUNNING_QUERIES,
      falseBounds: (honoursTimeoutMs ? [] : optionOrUrl('timeoutMS')).map((place) => ({
        ...place,
        because: 'does nothing in this version',
      })),
      fix: { set: [{ option: 'waitQueueTimeoutMS', value: '10_000' }], isAutomatic: true },
    },
    methods: {
      subscribing: /watch/,
      chaining: /connect|db|collection|on|once|asPromise/,
      opening: /connect/,
      closing: /close|disconnect/,
    },
  };
}

function mongoose(id: string, versions: string, honoursTimeoutMs: boolean): StoreEntry[] {
  const entry: StoreEntry = {
    ...driver(honoursTimeoutMs),
    id,
    label: 'mongoose',
    packages: ['mongoose'],
    versions,
    creations: [
      { paths: ['connect', 'connection.openUri'], address: 0, options: [1], hidesClient: true },
      { paths: ['createConnection'], address: 0, options: [1], needsOption: [] },
    ],
  };
  const creations: StoreEntry['creations'] = [
    { paths: ['MongooseModule.forRoot'], address: 0, options: [1], hidesClient: true },
    {
      paths: ['MongooseModule.forRootAsync'],
      options: [0],
      provider: 'createMongooseOptions',
      hidesClient: true,
    },
  ];
  const inNest = { packages: ['@nestjs/mongoose'], versionOf: 'mongoose', addressOptions: ['uri'] };
  return [entry, { ...entry, ...inNest, id: `nest-${id}`, creations }];
}

export const MONGODB_STORES: StoreEntry[] = [
  { ...driver(true), id: 'mongodb-with-timeout', versions: '>=6.11 <6.22 || >=7 <7.8' },
  { ...driver(false), id: 'mongodb', versions: '>=4' },
  // These may bring a driver that honours it, so it gets the benefit of the doubt.
  ...mongoose('mongoose-with-timeout', '>=8 <9.13', true),
  ...mongoose('mongoose', '>=6', false),
];
