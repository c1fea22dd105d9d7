import type { ClientTaker } from '../store-entry';

/** The first that fits counts. */
export const CLIENT_TAKERS: readonly ClientTaker[] = [
  { packages: ['bullmq'], path: /Worker|QueueEvents|QueueScheduler/, does: 'works' },
  { packages: ['bullmq'], path: /Queue|FlowProducer/, does: 'commands' },
  { packages: ['bull', 'bee-queue', '@nestjs/bull', '@nestjs/bullmq'], path: /.*/, does: 'works' },
  { packages: ['@socket.io/redis-streams-adapter'], path: /createAdapter/, does: 'works' },
  {
    packages: ['@socket.io/redis-adapter'],
    path: /create(Sharded)?Adapter/,
    argument: 1,
    does: 'subscribes',
  },
  { packages: ['@socket.io/redis-adapter', '@socket.io/redis-emitter'], path: /.*/, does: 'commands' },
  {
    packages: [
      'connect-redis',
      'rate-limit-redis',
      'rate-limiter-flexible',
      '@nest-lab/throttler-storage-redis',
    ],
    path: /.*/,
    does: 'commands',
  },
  { packages: ['drizzle-orm'], path: /migrate/, does: 'maintains' },
  { packages: ['drizzle-orm'], path: /drizzle/, does: 'wraps' },
  { packages: ['kysely'], path: /Migrator/, does: 'maintains' },
  { packages: ['kysely', 'kysely-postgres-js'], path: /Kysely|\w+Dialect/, does: 'wraps' },
  { packages: ['@prisma/adapter-pg', '@prisma/client'], path: /PrismaPg|PrismaClient/, does: 'wraps' },
  { packages: ['events', 'node:events'], path: /(EventEmitter\.)?once/, does: 'awaits-event' },
];
