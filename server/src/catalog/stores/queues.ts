import type { PileUp, StoreEntry } from '../store-entry';
import { UNMEASURED } from './drivers';
import { ioredisFalseBounds, ioredisWaits } from './redis';

const ADDING_HANGS: PileUp = {
  wait: 'command',
  because: 'adding a job waits for ever on a Redis that has gone silent',
  caveat: 'The wait for the first connection stays open',
  falseBounds: ioredisFalseBounds('connection.'),
  workerOption: 'connection.maxRetriesPerRequest',
  fix: {
    set: [{ option: 'connection.commandTimeout', value: '5_000' }],
    isAutomatic: true,
    conditions: ['copy-nested-options'],
  },
};

const bullmq: StoreEntry = {
  id: 'bullmq',
  label: 'BullMQ',
  packages: ['bullmq'],
  versions: '>=2',
  evidence: 'ran',
  kind: 'queue',
  service: 'BullMQ',
  creations: [
    { paths: ['Queue'], nameArgument: 0, options: [1] },
    {
      paths: ['Worker'],
      nameArgument: 0,
      options: [2],
      isWorker: true,
      concurrency: { size: [{ option: 'concurrency' }], default: 1 },
    },
    { paths: ['QueueEvents', 'QueueScheduler'], nameArgument: 0, options: [1], isWorker: true },
  ],
  addressOptions: ['connection.url', 'connection.host'],
  wraps: { option: 'connection', isStillListed: true },
  waits: ioredisWaits('connection.'),
  pileUp: ADDING_HANGS,
  methods: { closing: /close|disconnect/, local: /name|opts|on|once|off/ },
};

function nestForms(ownOption: string): StoreEntry['creations'] {
  const shared = { options: [0], sharedWithWorkers: 'Processor', hidesClient: true as const };
  const own = { ...shared, needsOption: [ownOption] };
  return [
    { ...shared, paths: ['BullModule.forRoot'], options: [0, 1] },
    { ...shared, paths: ['BullModule.forRootAsync'], options: [0, 1], provider: 'createSharedConfiguration' },
    { ...own, paths: ['BullModule.registerQueue'] },
    { ...own, paths: ['BullModule.registerQueueAsync'], provider: 'createRegisterQueueOptions' },
  ];
}

/** One set of options makes its three connections, and one of those blocks. So no bound is safe to advise. */
const bull: StoreEntry = {
  id: 'bull',
  label: 'Bull',
  packages: ['bull'],
  versions: '4',
  evidence: 'read',
  kind: 'queue',
  service: 'Bull',
  creations: [{ paths: [''], nameArgument: 0, address: 1, options: [1, 2] }],
  addressOptions: ['url', 'redis', 'redis.host'],
  waits: ioredisWaits('redis.'),
  noAdvice: 'its workers block on a connection with the same options',
};

const amqplib: StoreEntry = {
  id: 'amqplib',
  label: 'amqplib',
  packages: ['amqplib'],
  versions: '>=0.8',
  evidence: 'ran',
  kind: 'queue',
  service: 'RabbitMQ',
  creations: [{ paths: ['connect'], address: 0, options: [1] }],
  waits: { connect: { limiters: [{ option: 'timeout' }] } },
  pileUp: {
    wait: 'connect',
    because: 'connecting waits for ever on a broker that accepts and says nothing',
    falseBounds: [
      { urlParameter: 'heartbeat', because: 'starts only after the handshake' },
      { option: 'heartbeat', because: 'is ignored in this argument' },
    ],
    fix: { set: [{ option: 'timeout', value: '10_000' }], isAutomatic: true },
  },
  methods: {
    subscribing: /consume/,
    chaining: /create(Confirm)?Channel|on|once/,
    closing: /close/,
    // A consumer's own housekeeping.
    local: /(assert|check|bind)(Queue|Exchange)|prefetch|n?ack|reject|cancel/,
  },
};

const kafkajs: StoreEntry = {
  id: 'kafkajs',
  label: 'KafkaJS',
  packages: ['kafkajs'],
  versions: '2',
  evidence: 'ran',
  kind: 'queue',
  service: 'Kafka',
  creations: [{ paths: ['Kafka'], options: [0] }],
  addressOptions: ['brokers.*'],
  waits: { command: { limiters: [{ option: 'requestTimeout' }], defaultMs: 30_000 } },
};

const nats: StoreEntry = {
  id: 'nats',
  label: 'NATS',
  packages: ['nats', '@nats-io/transport-node'],
  versions: '>=2',
  evidence: 'ran',
  kind: 'queue',
  service: 'NATS',
  creations: [{ paths: ['connect'], options: [0] }],
  addressOptions: ['servers', 'servers.*'],
  waits: {
    connect: { limiters: [{ option: 'timeout' }], defaultMs: 20_000 },
    command: { limiters: [], defaultMs: 1_000 },
  },
};

export const QUEUES: StoreEntry[] = [
  bullmq,
  {
    ...bullmq,
    id: 'bullmq-flows',
    evidence: 'read',
    creations: [{ paths: ['FlowProducer'], options: [0] }],
    pileUp: undefined,
    noAdvice: UNMEASURED,
  },
  {
    ...bullmq,
    id: 'nest-bullmq',
    packages: ['@nestjs/bullmq'],
    versionOf: 'bullmq',
    evidence: 'read',
    creations: nestForms('connection'),
    pileUp: {
      ...ADDING_HANGS,
      fix: {
        ...ADDING_HANGS.fix,
        isAutomatic: false,
        decision: 'a worker that is added later would get the timeout too',
      },
    },
  },
  bull,
  { ...bull, id: 'nest-bull', packages: ['@nestjs/bull'], versionOf: 'bull', creations: nestForms('redis') },
  amqplib,
  kafkajs,
  nats,
];
