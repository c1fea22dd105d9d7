import type { FrameworkEntry, Registration } from '../framework-entry';

const kind = 'route';
const VERBS = 'get|post|put|patch|delete|del|head|options|all';
/** What a handler is given has `get`, `delete` and `on` too, for headers, cookies and its stream. */
const OF_ONE_REQUEST = `(Request|Response|Reply|Context|Message|Toolkit|Event)\\w*!|\\.(${VERBS}|use|addHook)\\(\\)<`;

/** Methods of a router itself, not of something that it holds. */
function onRouter(methods: string): RegExp {
  return new RegExp(`(?!.*(${OF_ONE_REQUEST}))(.*[)!>]|.*\\b(router|server|app))\\.(${methods})`);
}

const routes: Registration[] = [{ path: onRouter(`${VERBS}|\\*|use|route|openapi|ws|param`), kind }];
const hook = { kind, called: 'hook' } as const;
const H3_HANDLER = /(define(Cached|Lazy)?)?[eE]ventHandler|defineHandler/;
const H3_FILE = /.*?(?:\/routes|(?=\/api\/))(\/.+?)(?:\/index)?(?:\.(get|post|put|patch|delete))?\.\w+/;

export const routers: FrameworkEntry[] = [
  {
    id: 'express',
    packages: ['express', 'express-promise-router', 'express-serve-static-core', 'polka', '@tinyhttp/app'],
    registrations: routes,
  },
  {
    id: 'fastify',
    packages: ['fastify', 'fastify-plugin'],
    registrations: [
      ...routes,
      {
        path: onRouter('addHook'),
        event: /onReady|onListen|onRoute|onRegister|onClose|preClose/,
        kind: 'start-up',
      },
      { path: onRouter('addHook|addContentTypeParser'), ...hook },
      { path: onRouter('setErrorHandler|setNotFoundHandler'), kind },
      { path: onRouter('register|after|ready'), kind: 'start-up' },
    ],
  },
  {
    id: 'fastify-plugin',
    packages: ['fastify-plugin'],
    registrations: [{ path: /|fastifyPlugin/, kind: 'start-up' }],
  },
  { id: 'koa', packages: ['koa', '@koa/router', 'koa-router'], registrations: routes },
  {
    id: 'hono',
    packages: ['hono', '@hono/zod-openapi'],
    registrations: [...routes, { path: onRouter('on|onError|notFound'), kind }],
  },
  {
    id: 'elysia',
    packages: ['elysia'],
    registrations: [...routes, { path: onRouter('derive|resolve|onRequest|on(Before|After)Handle'), kind }],
  },
  { id: 'restify', packages: ['restify', 'itty-router', 'find-my-way'], registrations: routes },
  {
    id: 'hapi',
    packages: ['@hapi/hapi', 'hapi'],
    registrations: [
      { path: onRouter('route'), kind },
      { path: onRouter('ext'), event: /on(Pre|Post)(Start|Stop)/, kind: 'start-up' },
      { path: onRouter('ext'), ...hook },
      { path: /.+\.auth\.strategy/, kind, called: 'strategy' },
    ],
  },
  {
    id: 'h3',
    packages: ['h3', 'nitropack', 'nitro'],
    registrations: [...routes, { path: H3_HANDLER, kind, file: H3_FILE }],
  },
  {
    // Nuxt and Nitro import these by themselves.
    id: 'nitro',
    packages: ['globalThis', '#imports'],
    registrations: [
      { path: H3_HANDLER, kind, file: H3_FILE },
      { path: /defineTask/, kind: 'job', nameAt: [{ argument: 0, option: 'meta.name' }] },
      { path: /defineNitroPlugin/, kind: 'start-up' },
    ],
  },
  {
    id: 'node:http',
    packages: ['http', 'https', 'http2'],
    registrations: [
      { path: /create(Secure)?Server/, kind },
      {
        path: /(create(Secure)?Server\(\)|Server!)\.on/,
        event: /request|upgrade|stream/,
        kind,
        called: 'on',
      },
    ],
  },
  { id: 'serve', packages: ['globalThis'], registrations: [{ path: /(Deno|Bun)\.serve/, kind }] },
  {
    id: 'passport',
    packages: ['passport', 'koa-passport', '@fastify/passport'],
    callsOut: true,
    registrations: [{ path: /(.+\.)?(use|(de)?serializeUser)/, kind, called: 'passport' }],
  },
  {
    id: 'trpc',
    packages: ['@trpc/server'],
    hasProcedures: true,
    registrations: [
      { path: /.+\.(query|mutation|subscription)/, kind },
      { path: /.+\.(use|middleware)/, kind, called: 'middleware' },
    ],
  },
  {
    id: 'orpc',
    packages: ['@orpc/server'],
    hasProcedures: true,
    registrations: [{ path: /.+\.handler/, kind }],
  },
];

/** The keys under which an object that has a method and a path holds what runs for that route. */
export const ROUTE_OBJECT_HANDLER = /handlers?|controller|action|preHandler|preValidation|onRequest|method/;
