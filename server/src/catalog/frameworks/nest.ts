import type { FrameworkEntry } from '../framework-entry';

export const nest: FrameworkEntry = {
  id: 'nest',
  packages: ['common', 'graphql', 'microservices', 'schedule', 'bull', 'bullmq', 'event-emitter'].map(
    (name) => `@nestjs/${name}`,
  ),
  decorators: [
    { path: /Get|Post|Put|Patch|Delete|Head|Options|All|Query|Mutation|MessagePattern/, kind: 'route' },
    { path: /Process|Processor|EventPattern|OnEvent/, kind: 'job' },
    { path: /Cron/, kind: 'schedule', period: [{ argument: 0 }] },
    { path: /Interval/, kind: 'schedule', period: [{ argument: -1 }] },
    { path: /Timeout/, kind: 'start-up' },
  ],
  properties: [{ key: /useFactory/, kind: 'start-up' }],
  startHooks: /onModuleInit|onApplicationBootstrap/,
  requestScope: /\bScope\.REQUEST\b/,
};
