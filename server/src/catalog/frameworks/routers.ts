import type { FrameworkEntry, Registration } from '../framework-entry';

const routes: Registration[] = [
  { path: /.+\.(get|post|put|patch|delete|del|head|options|all|use|route|on|openapi)/, kind: 'route' },
];

export const routers: FrameworkEntry[] = [
  { id: 'express', packages: ['express', 'express-promise-router'], registrations: routes },
  { id: 'fastify', packages: ['fastify', 'fastify-plugin'], registrations: routes },
  { id: 'koa', packages: ['koa', '@koa/router', 'koa-router'], registrations: routes },
  { id: 'hono', packages: ['hono', '@hono/zod-openapi'], registrations: routes },
  { id: 'node:http', packages: ['http', 'https'], registrations: [{ path: /createServer/, kind: 'route' }] },
  {
    id: 'trpc',
    packages: ['@trpc/server'],
    hasProcedures: true,
    registrations: [{ path: /.+\.(query|mutation|subscription)/, kind: 'route' }],
  },
];
