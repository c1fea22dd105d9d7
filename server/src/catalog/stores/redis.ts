import type { FalseBound, Limiter, PileUp, StoreEntry, StoreMethods } from '../store-entry';
import { UNMEASURED } from './drivers';

const EVENTS = 'on|once|off|addListener|removeListener|removeAllListeners|setMaxListeners';

const IOREDIS_METHODS: StoreMethods = {
  blocking: ['blpop', 'brpop', 'brpoplpush', 'blmove', 'blmpop', 'bzpopmin', 'bzpopmax', 'bzmpop']
    .flatMap((name) => [name, `${name}Buffer`])
    .concat('wait', 'waitaof'),
  blockingWith: { names: ['xread', 'xreadgroup', 'xreadBuffer', 'xreadgroupBuffer'], word: /block/i },
  everyday: /wait/,
  sendingByName: /call(Buffer)?|send_command/,
  subscribing: /[ps]?(un)?subscribe|monitor/,
  copying: /duplicate/,
  chaining: new RegExp(EVENTS),
  opening: /connect/,
  closing: /quit|disconnect/,
  local: /status|options|defineCommand|ping/,
};

/** ioredis's own options, wherever another library nests them. */
export function ioredisWaits(prefix: string): StoreEntry['waits'] {
  return { command: { limiters: [{ option: `${prefix}commandTimeout`, isNumberOnly: true }] } };
}

export function ioredisFalseBounds(prefix: string): FalseBound[] {
  return [
    { urlParameter: 'commandTimeout', because: 'arrives as a string, which is ignored' },
    { option: `${prefix}commandTimeout`, because: 'counts only as a number' },
    { option: `${prefix}connectTimeout`, because: 'ends once the socket is open' },
    { option: `${prefix}socketTimeout`, because: 'only reconnects and sends the command again' },
    { option: `${prefix}maxRetriesPerRequest`, because: 'counts only refused connections' },
  ];
}

function ioredisPileUp(prefix: string, isAutomatic: boolean): PileUp {
  return {
    wait: 'command',
    because: 'a command waits for ever on a server that has gone silent',
    falseBounds: ioredisFalseBounds(prefix),
    workerOption: `${prefix}maxRetriesPerRequest`,
    fix: {
      set: [{ option: `${prefix}commandTimeout`, value: '5_000' }],
      isAutomatic,
      conditions: ['every-use-visible'],
    },
  };
}

const ioredis: StoreEntry = {
  id: 'ioredis',
  label: 'ioredis',
  packages: ['ioredis'],
  versions: '>=4.25',
  evidence: 'ran',
  kind: 'store',
  service: 'Redis',
  creations: [{ paths: ['', 'Redis', 'createClient', 'Redis.createClient'], address: 0, options: [0, 1, 2] }],
  addressOptions: ['host'],
  waits: ioredisWaits(''),
  pileUp: ioredisPileUp('', true),
  methods: IOREDIS_METHODS,
};

const ioredisCluster: StoreEntry = {
  ...ioredis,
  id: 'ioredis-cluster',
  evidence: 'read',
  creations: [{ paths: ['Cluster', 'Redis.Cluster'], options: [1] }],
  waits: ioredisWaits('redisOptions.'),
  pileUp: ioredisPileUp('redisOptions.', false),
};

const VALKEY = {
  label: 'iovalkey',
  packages: ['iovalkey'],
  versions: '*',
  evidence: 'read',
  service: 'Valkey',
} satisfies Partial<StoreEntry>;

const iovalkey: StoreEntry = {
  ...ioredis,
  ...VALKEY,
  id: 'iovalkey',
  creations: [{ paths: ['', 'Redis', 'Valkey'], address: 0, options: [0, 1, 2] }],
};

/** Nest modules that make an ioredis client and inject it. */
function nestIoredis(id: string, packages: string[], under: string, provider: string): StoreEntry {
  return {
    ...ioredis,
    id,
    packages,
    versionOf: 'ioredis',
    evidence: 'read',
    creations: [
      { paths: ['RedisModule.forRoot'], options: [0], hidesClient: true },
      { paths: ['RedisModule.forRootAsync'], options: [0], provider, hidesClient: true },
    ],
    addressOptions: ['url', `${under}url`, `${under}host`],
    waits: {
      command: {
        limiters: [under, 'commonOptions.'].map((prefix) => ({
          option: `${prefix}commandTimeout`,
          isNumberOnly: true,
        })),
      },
    },
    pileUp: ioredisPileUp(under, false),
  };
}

const OFFLINE_CAPS: Limiter[] = [
  { option: 'disableOfflineQueue', unit: { switchedTo: true } },
  { option: 'commandsQueueMaxLength', unit: 'count' },
  { option: 'socket.reconnectStrategy', unit: { switchedTo: false } },
];
const OFFLINE_LIMITERS: Limiter[] = [{ option: 'commandOptions.timeout' }, ...OFFLINE_CAPS];

const OFFLINE_PILE_UP = {
  wait: 'offline',
  because: 'while the server is away, commands queue with no cap and no deadline',
  caveat: 'A command already sent can still hang',
  falseBounds: [{ option: 'socket.connectTimeout', because: 'limits only each try to connect' }],
} satisfies Partial<PileUp>;

const NODE_REDIS_BLOCKING = [
  'blPop',
  'brPop',
  'brPopLPush',
  'blMove',
  'blmPop',
  'bzPopMin',
  'bzPopMax',
  'bzmPop',
  'wait',
];

const nodeRedis6: StoreEntry = {
  id: 'node-redis-6',
  label: 'node-redis',
  packages: ['redis'],
  versions: '>=6',
  evidence: 'ran',
  kind: 'store',
  service: 'Redis',
  creations: [{ paths: ['createClient'], options: [0] }],
  addressOptions: ['url', 'socket.host'],
  waits: { offline: { limiters: OFFLINE_LIMITERS, defaultMs: 5_000 }, command: { limiters: [] } },
  methods: {
    blocking: NODE_REDIS_BLOCKING.flatMap((name) => [name, name.toUpperCase()]),
    blockingWith: { names: ['xRead', 'xReadGroup', 'XREAD', 'XREADGROUP'], word: /block/i },
    everyday: /wait/i,
    sendingByName: /sendCommand/,
    subscribing: /[ps]?(un)?subscribe|monitor/i,
    copying: /duplicate/,
    chaining: new RegExp(`${EVENTS}|connect|withTypeMapping`),
    opening: /connect/,
    closing: /quit|disconnect|close|destroy/,
    local: /isOpen|isReady|options|ref|unref|ping/,
  },
};

const nodeRedis5: StoreEntry = {
  ...nodeRedis6,
  id: 'node-redis-5',
  versions: '5',
  waits: { offline: { limiters: OFFLINE_LIMITERS }, command: { limiters: [] } },
  pileUp: {
    ...OFFLINE_PILE_UP,
    fix: { set: [{ option: 'commandOptions.timeout', value: '5_000' }], isAutomatic: true },
  },
};

const nodeRedis4: StoreEntry = {
  ...nodeRedis6,
  id: 'node-redis-4',
  versions: '4',
  waits: { offline: { limiters: OFFLINE_CAPS }, command: { limiters: [] } },
  pileUp: {
    ...OFFLINE_PILE_UP,
    falseBounds: [
      ...OFFLINE_PILE_UP.falseBounds,
      { option: 'commandOptions.timeout', because: 'does not exist before version 5' },
    ],
    fix: {
      set: [{ option: 'disableOfflineQueue', value: 'true' }],
      isAutomatic: true,
      conditions: ['connect-awaited-first'],
    },
  },
};

/** The core of node-redis, whose version 1 is in redis 4. */
const CORE = { packages: ['@redis/client'] };

export const REDIS_STORES: StoreEntry[] = [
  ioredis,
  ioredisCluster,
  iovalkey,
  { ...ioredisCluster, ...VALKEY, id: 'iovalkey-cluster' },
  nestIoredis('nest-ioredis', ['@nestjs-modules/ioredis'], 'options.', 'createRedisModuleOptions'),
  nestIoredis(
    'nest-redis',
    ['@liaoliaots/nestjs-redis', '@nestjs-labs/nestjs-ioredis', '@songkeys/nestjs-redis'],
    'config.',
    'createRedisOptions',
  ),
  {
    id: 'keyv-redis',
    label: 'Keyv',
    packages: ['@keyv/redis'],
    versions: '*',
    evidence: 'read',
    kind: 'store',
    service: 'Redis',
    creations: [{ paths: ['', 'createKeyv'], address: 0, options: [0] }],
    addressOptions: ['url', 'socket.host'],
    wraps: {},
    waits: {},
    noAdvice: UNMEASURED,
  },
  nodeRedis6,
  nodeRedis5,
  nodeRedis4,
  { ...nodeRedis6, ...CORE, id: 'node-redis-core-6' },
  { ...nodeRedis5, ...CORE, id: 'node-redis-core-5' },
  { ...nodeRedis4, ...CORE, id: 'node-redis-core-1', versions: '1' },
  {
    ...nodeRedis6,
    id: 'node-redis-group',
    packages: ['redis', '@redis/client'],
    versions: '*',
    evidence: 'read',
    creations: [{ paths: ['createCluster', 'createSentinel', 'createClientPool'], options: [0] }],
    waits: {},
    noAdvice: UNMEASURED,
  },
];
