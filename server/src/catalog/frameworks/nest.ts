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
};

/** Methods that Nest calls once, as the application starts. */
export const NEST_START_HOOKS = /^(onModuleInit|onApplicationBootstrap)$/;

/** In a class's decorator, it has Nest make an instance for each request. */
export const NEST_REQUEST_SCOPE = /\bScope\.REQUEST\b/;
