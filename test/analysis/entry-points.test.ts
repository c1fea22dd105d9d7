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
