import type { FrameworkEntry } from '../framework-entry';

export const nest: FrameworkEntry = {
  id: 'nest',
  packages: ['common', 'graphql', 'microservices', 'schedule', 'bull', 'bullmq', 'event-emitter'].map(
    (name) => `@nestjs/${name}`,
  ),
  decorators: [
    { path: /Get|Post|Put|Patch|Delete|Head|Options|All|Query|Mutation|MessagePattern/, kind: 'route' },
    { path: /Process|Processor|EventPattern|OnEvent/, kind: 'job' },
    { path: /Cron|Interval/, kind: 'schedule' },
  ],
  startHooks: /onModuleInit|onApplicationBootstrap/,
  requestScope: /\bScope\.REQUEST\b/,
};
