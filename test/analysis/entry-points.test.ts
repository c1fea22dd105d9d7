import { expect, test } from 'vitest';
import { project } from '../support/project';
import { filesIn } from './check';

/** Each project reaches `work()`, and is followed by the entry points that it must be reached from. */
const PROJECTS: Record<string, [string, ...string[]]> = {
  'Express, with a mounted router and wrapped handlers': [
    `import express, { Router } from 'express';
const asyncHandler = (handler) => (request, response, next) => handler(request, response).catch(next);
const router = Router();
class Controller { list = () => work(); show() { return work(); } }
const controller = new Controller();
router.get('/', asyncHandler(controller.list));
router.route('/:id').put(auth, controller.show.bind(controller));
express().use('/orders', router);`,
    'GET /orders',
    'PUT /orders/:id',
  ],
  "Next.js's getInitialProps, and no object that only has an execute": [
    `export const driver = { id: 'axios', execute: () => work() };
function Page() {}
Page.getInitialProps = async () => work();`,
    'getInitialProps in a.ts',
  ],
  'Fastify, in a plug-in': [
    `import type { FastifyInstance, FastifyPluginAsync } from 'fastify';
export async function routes(app: FastifyInstance) {
  app.get('/a', { schema: {} }, async () => work());
  app.route({ method: 'POST', url: '/b', handler: () => work() });
}
export const more: FastifyPluginAsync = async (app) => { app.delete('/c', () => work()); };`,
    'GET /a',
    'POST /b',
    'DELETE /c',
  ],
  'Koa and Hono': [
    `import Router from '@koa/router';
import { Hono } from 'hono';
new Router({ prefix: '/v1' }).get('/a', () => work());
export default new Hono().get('/b', () => 1).post('/c', () => work());`,
    'GET /v1/a',
    'POST /c',
  ],
  NestJS: [
    `import { Controller, Get } from '@nestjs/common';
import { Cron } from '@nestjs/schedule';
import { Processor, WorkerHost } from '@nestjs/bullmq';
export class Service { run() { return work(); } }
@Controller('orders')
export class Orders {
  constructor(private readonly service: Service) {}
  @Get(':id') show() { return this.service.run(); }
  @Cron('* * * * *') sweep() { return this.service.run(); }
}
@Processor('mail')
export class Mail extends WorkerHost { process() { return work(); } }`,
    'GET /orders/:id',
    'schedule Orders.sweep',
    'job mail',
  ],
  'Next.js': [
    `// file: app/(shop)/api/orders/[id]/route.ts
import { work } from '../../../../../work';
export const GET = () => work();
// file: pages/api/ping.ts
import { work } from '../../work';
export default function handler() { return work(); }`,
    'GET /api/orders/[id]',
    '/api/ping',
  ],
  tRPC: [
    `import { initTRPC } from '@trpc/server';
const t = initTRPC.create();
export const router = t.router({ order: t.procedure.input(schema).mutation(() => work()) });`,
    'mutation order',
  ],
  Lambda: [`export const handler = async (event) => work();`, 'handler in a.ts'],
  'Bull, BullMQ and cron': [
    `import Queue from 'bull';
import { Worker } from 'bullmq';
import cron from 'node-cron';
new Queue('mail').process(5, () => work());
new Worker('sync', () => work(), { concurrency: 4 });
cron.schedule('* * * * *', () => work());`,
    'job mail',
    'job sync',
    'schedule * * * * *',
  ],
  'computed paths': [
    `import express from 'express';
import settings from './settings.json';
const app = express();
app.get(settings.prefix + 'a', () => work()).post(\`/b/\${settings.version}\`, () => work());
app.put(['/c', '/d'], () => work());
app.delete(/^\\/e$/, () => work());
app.route('/f').get(() => 1).patch(() => work());`,
    'GET /{prefix}a',
    'POST /b/{version}',
    'PUT /c',
    'DELETE /e',
    'PATCH /f',
  ],
  "a request's own listeners and a named route": [
    `import Router from '@koa/router';
import express from 'express';
new Router().get('order', '/a', () => work());
express().get('/b', (request) => { request.on('close', () => work()); });`,
    'GET /a',
  ],
  'Fastify hooks and prefixes': [
    `import Fastify from 'fastify';
import fp from 'fastify-plugin';
const app = Fastify();
app.addHook('preHandler', () => work());
app.addHook('onReady', () => work());
app.register(async (scope) => { scope.get('/a', () => work()); }, { prefix: '/v1' });
app.route({ method: ['PUT', 'POST'], url: '/b', preHandler: [() => work()], handler() {} });
export default fp(async (scope) => { scope.addHook('onSend', () => work()); });`,
    'hook preHandler',
    'start-up',
    'GET /v1/a',
    'PUT /b',
    'hook onSend',
  ],
  hapi: [
    `import Hapi from '@hapi/hapi';
const server = Hapi.server();
server.route({ method: 'GET', path: '/a', handler: () => work() });
server.ext('onPreAuth', () => work());
export const routes = [
  { method: 'POST', path: '/b', options: { handler() { return work(); } } },
  { method: 'PUT', path: '/c', handler() {} },
];`,
    'GET /a',
    'hook onPreAuth',
    'POST /b',
  ],
  'h3 and Nuxt': [
    `import { createRouter, defineEventHandler } from 'h3';
createRouter().get('/a', defineEventHandler(() => work()));
// file: server/api/orders/[id].post.ts
import { work } from '../../../work';
export default defineEventHandler(() => work());
// file: server/routes/feed/index.ts
import { work } from '../../../work';
import { eventHandler } from 'h3';
export default eventHandler(() => work());`,
    'GET /a',
    'POST /api/orders/[id]',
    '/feed',
  ],
  'Remix and SvelteKit': [
    `// file: package.json
{ "dependencies": { "@remix-run/node": "2" } }
// file: app/routes/_shop.orders.$id.ts
import { work } from '../../work';
export const loader = () => work();
export async function action() { return work(); }
// file: src/routes/(shop)/cart/+page.server.ts
import { work } from '../../../../work';
export const load = () => work();
export const actions = { default: () => work() };`,
    'GET /orders/:id',
    'POST /orders/:id',
    'GET /cart',
    'POST /cart',
  ],
  Workers: [
    `import { DurableObject } from 'cloudflare:workers';
export class Room extends DurableObject { alarm() { return work(); } }
export const store = { fetch: () => work() };
const worker = { fetch: () => work(), async scheduled() { await work(); }, queue: () => work() };
export default worker satisfies ExportedHandler;`,
    'job Room',
    'fetch in a.ts',
    'schedule scheduled in a.ts',
    'job queue in a.ts',
  ],
  'NestJS beyond controllers': [
    `import { Controller, Sse, type CanActivate } from '@nestjs/common';
import { ResolveField } from '@nestjs/graphql';
import { GrpcMethod } from '@nestjs/microservices';
import { PassportStrategy } from '@nestjs/passport';
import { SubscribeMessage } from '@nestjs/websockets';
@Controller('a')
export class A {
  @Sse('events') events() { return work(); }
  @GrpcMethod('Orders') find() { return work(); }
  @ResolveField() author() { return work(); }
  @SubscribeMessage('join') join() { return work(); }
}
export class Guard implements CanActivate { canActivate() { return work(); } }
export class Jwt extends PassportStrategy(Strategy) { validate() { return work(); } }`,
    'GET /a/events',
    'A.find',
    'A.author',
    'A.join',
    'Guard',
    'Jwt',
  ],
  "decorators of the project's own": [
    `import { OnJob, Post, RestController } from './decorators';
@RestController('/a')
export class A {
  @Post('/b') create = () => work();
  @OnJob({ name: 'resize' }) resize() { return work(); }
}`,
    'POST /a/b',
    'job A.resize',
  ],
  'GraphQL resolvers': [
    `const posts = () => work();
export const resolvers = { Query: { posts }, Post: { author: () => work() }, Subscription: { added: { subscribe: () => work() } } };
export const mutations: MutationResolvers = { pay: () => work() };
new GraphQLObjectType({ name: 'User', fields: { avatar: { type: Url, resolve: () => work() } } });
builder.queryField('me', (t) => t.field({ type: User, resolve: () => work() }));`,
    'Query.posts',
    'Post.author',
    'Subscription.added',
    'Mutation.pay',
    'User.avatar',
    'Query.me',
  ],
  'task classes that a loader finds': [
    `abstract class BaseTask { abstract perform(): unknown; }
export default class SendMail extends BaseTask { perform() { return work(); } }
export class Report { run() { return work(); } }`,
    'job SendMail',
  ],
  'brokers, sockets and tools': [
    `import amqp from 'amqplib';
import { Server } from 'socket.io';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import * as grpc from '@grpc/grpc-js';
import { Inngest } from 'inngest';
import { onCall } from 'firebase-functions/v2/https';
(await (await amqp.connect(url)).createChannel()).consume('mail', () => work());
new Server().on('connection', (socket) => socket.on('join', () => work()));
new McpServer({}).tool('search', {}, () => work());
new grpc.Server().addService(definition, { getOrder: () => work() });
new Inngest({ id: 'app' }).createFunction({ id: 'sync' }, { event: 'a' }, () => work());
export const pay = onCall(() => work());`,
    'job mail',
    'on join',
    'tool search',
    'rpc getOrder',
    'job sync',
    'pay',
  ],
  'a registry, by the key that is looked up': [
    `import express from 'express';
const handlers = new Map();
function register(name, handler) { handlers.set(name, handler); }
register('paid', () => work());
register('sent', () => 1);
const run = (name) => handlers.get(name)();
const app = express();
app.post('/paid', () => run('paid'));
app.post('/sent', () => run('sent'));
app.post('/any', (request) => run(request.body.type));`,
    'POST /paid',
    'POST /any',
  ],
  'a table of classes': [
    `import express from 'express';
import { providers } from './providers';
express().get('/a', (request) => new providers[request.query.name]().search());
// file: providers.ts
import { work } from './work';
class Web { search() { return work(); } }
export const providers = { web: Web };`,
    'GET /a',
  ],
  'a pipeline in a field': [
    `import express from 'express';
class Pipeline {
  private steps = [];
  add(step) { this.steps.push(step); }
  async run() { for (const step of this.steps) await step(); }
}
const slow = new Pipeline();
const fast = new Pipeline();
slow.add(() => work());
express().get('/slow', () => slow.run()).get('/fast', () => fast.run());`,
    'GET /slow',
  ],
  'a base class that calls down': [
    `import express from 'express';
abstract class Base { run() { return this.step(); } abstract step(): unknown; }
class Slow extends Base { step() { return work(); } }
class Fast extends Base { step() {} }
const start = (each: Base) => each.run();
express().get('/slow', () => start(new Slow())).get('/fast', () => start(new Fast()));`,
    'GET /slow',
  ],
  'a service from a container': [
    `import express from 'express';
export class MailService { send() { return work(); } }
const app = express();
app.post('/a', (request) => request.scope.resolve('mailService').send());
app.post('/b', (request) => request.scope.resolve('smsService').send());`,
    'POST /a',
  ],
  'an object that is named after an interface': [
    `import express from 'express';
export class Web implements SearchProviderInterface { search() { return work(); } }
express().get('/a', () => { for (const searchProvider of load()) searchProvider.search(); });`,
    'GET /a',
  ],
  'callbacks of libraries, and task objects': [
    `import { AfterInsert, EventSubscriber } from 'typeorm';
import { betterAuth } from 'better-auth';
import { ApolloServer } from '@apollo/server';
export class Order { @AfterInsert() notify() { return work(); } }
@EventSubscriber() export class Audit { afterUpdate() { return work(); } }
export const auth = betterAuth({ emailAndPassword: { sendResetPassword: () => work() } });
new ApolloServer({ resolvers: { Query: { me: () => work() } } });
export default defineOperation({ id: 'resize', handler: () => work() });`,
    'Order.notify',
    'Audit',
    'auth sendResetPassword',
    'Query.me',
    'job resize',
  ],
  'a helper that is given the method': [
    `import { Router } from 'express';
const router = Router();
function route({ method, path, handler }) { router[method](path, handler); }
function add(app, verb, path, handler) { app[verb](path, handler); }
route({ method: 'get', path: '/a', handler: () => work() });
export default (app) => add(app, 'post', '/b', () => work());`,
    'GET /a',
    'POST /b',
  ],
  'exports that a library wraps': [
    `// file: actions.ts
'use server';
import { work } from './work';
import { createSafeActionClient } from 'next-safe-action';
export const pay = createSafeActionClient().schema(input).action(() => work());
// file: app/api/flow/route.ts
import { work } from '../../../work';
import { serve } from 'workflows';
export const { POST } = serve({ run: () => work() });`,
    'pay in actions.ts',
    'POST /api/flow',
  ],
  'handlers and services that only a loader knows': [
    `export function list(req, res) { return work(); }
export function format(ctx) { return work(); }
@Injectable() export class Settings { constructor() { work(); } }
// file: controllers/order.ts
import { work } from '../work';
export default { find(ctx) { return work(); } };`,
    'list in a.ts',
    'start-up',
    'find in controllers/order.ts',
  ],
  'a method that a mixin adds': [
    `import express from 'express';
export default function (User) { User.ban = () => work(); }
express().post('/a', (request) => request.models.user.ban());`,
    'POST /a',
  ],
  'a wait that polls': [
    `import express from 'express';
const ready = () => new Promise((resolve) => {
  const check = async () => (await work()).ok ? resolve() : setTimeout(check, 100);
  check();
});
express().get('/a', () => ready());`,
    'GET /a',
  ],
  'events and timers': [
    `import express from 'express';
import { EventEmitter } from 'node:events';
const bus = new EventEmitter();
const other = new EventEmitter();
bus.on('paid', () => work());
const app = express();
app.post('/pay', () => bus.emit('paid')).post('/send', () => bus.emit('sent')).post('/other', () => other.emit('paid'));
app.post('/later', () => setTimeout(() => work(), 100));
async function poll() { await work(); setTimeout(poll, 5000); }`,
    'POST /pay',
    'POST /later',
    'schedule poll',
  ],
  'start-up': ['async function main() { await work(); }\nmain();', 'start-up'],
};

test.each(Object.entries(PROJECTS))('%s', (_, [text, ...wanted]) => {
  const { calls } = project({
    ...filesIn(`import { work } from './work';\n${text}`),
    'work.ts': "export const work = () => fetch('https://a.example.com');",
  });
  expect(
    calls('work.ts')[0]!
      .paths.map(({ entry }) => entry?.name)
      .sort(),
  ).toEqual(wanted.sort());
});

test('a read of a header, a cookie or a cache is no route', () => {
  const { reviewer, root } = project(
    filesIn(`import Router from 'koa-router';
import type { Context } from 'koa';
import type { FastifyInstance } from 'fastify';
export const guard = (ctx: Context, name) => ctx.get(name) || ctx.cookies.get('nonce', { signed: true });
export const cached = (app: FastifyInstance, key, options) => app.redis.get(key, options);
new Router().post('/pay', (ctx) => ctx.cookies.get('sid', options));`),
  );
  expect(reviewer.entryPoints(`${root}/a.ts`).map(({ name }) => name)).toEqual(['POST /pay']);
});

test('what surrounds a timer or an emit does not surround the call that it leads to', () => {
  const { calls } = project(
    filesIn(`import express from 'express';
import { bulkhead } from 'cockatiel';
const limit = bulkhead(2);
express().post('/a', () => limit.execute(() => setTimeout(() => fetch('https://a.example.com'), 10)));`),
  );
  expect(calls('a.ts')[0]!.paths).toMatchObject([{ entry: { name: 'POST /a' }, guards: [] }]);
});

test('of two ways from one route, the one through a transaction is kept', () => {
  const { calls } = project(
    filesIn(`import express from 'express';
import knex from 'knex';
const db = knex({ client: 'pg' });
const inTransaction = (work, given) => (given ? work(given) : db.transaction((trx) => work(trx)));
express().post('/a', (request) => inTransaction(() => fetch('https://a.example.com'), request.trx));`),
  );
  expect(calls('a.ts')[0]!.paths).toMatchObject([{ guards: [{ kind: 'transaction' }] }]);
});
