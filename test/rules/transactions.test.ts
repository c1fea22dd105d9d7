import { expect, test } from 'vitest';
import { filesIn } from '../analysis/check';
import { project } from '../support/project';

const DB = `
// file: db.ts
import knex from 'knex';
export const db = knex({ client: 'pg' });
export const inTransaction = (work) => db.transaction(async () => work());
export const wrapping = (context, next) => inTransaction(next);`;

/** Each `CALL` is an outbound call. Those on a line that ends in `// held` are inside a transaction, and no other is. */
test.each(
  Object.entries({
    'Express middleware that ends its transaction with the response': `
import express, { Router } from 'express';
import { db } from './db';
import { orders } from './orders';
async function perRequest(request, response, next) {
  try {
    request.trx = await db.transaction();
    response.on('finish', () => request.trx.commit());
    next();
  } catch (error) { next(error); }
}
const app = express();
const early = Router();
early.get('/a', () => CALL);
app.use('/early', early);
app.get('/api/before', () => CALL);
app.post('/inline', perRequest, () => CALL); // held
app.post('/first', (request, response, next) => CALL.then(() => next()), perRequest, () => {});
app.use('/api', perRequest);
app.get('/api/after', () => CALL); // held
app.get('/apiary', () => CALL);
app.use('/api/orders', orders);
const other = express();
other.get('/api/after', () => CALL);
// file: orders.ts
import { Router } from 'express';
export const orders = Router();
orders.post('/', () => CALL); // held
orders.put('/', () => { void CALL; });`,

    'middleware whose transaction is over before the route, or does not wait for it': `
import express from 'express';
import { db } from './db';
const app = express();
app.use(async (request, response, next) => { await db.transaction(async (trx) => trx('log').insert({})).catch(next); next(); });
app.use(async (request, response, next) => { const trx = await db.transaction(); await trx.commit(); next(); });
app.use((request, response, next) => db.transaction(async () => { next(); }));
app.get('/a', () => CALL);`,

    'Koa, with a factory that spares reads': `
import Koa from 'koa';
import Router from '@koa/router';
import { db } from './db';
const transactional = () => async (context, next) => {
  if (context.method === 'GET') return next();
  await CALL;
  await db.transaction(async () => { await next(); });
};
const router = new Router();
router.get('/a', () => CALL);
router.post('/a', () => CALL); // held
new Koa().use(transactional()).use(router.routes());`,

    'Hono, by path and through a wrapper': `
import { Hono } from 'hono';
import { createMiddleware } from 'hono/factory';
import { wrapping } from './db';
const app = new Hono();
app.use('/a/*', createMiddleware(wrapping));
app.use('/b', wrapping);
app.get('/a/1', () => CALL); // held
app.get('/b', () => CALL); // held
app.get('/b/1', () => CALL);
const sub = new Hono().get('/1', () => CALL); // held
app.route('/a/sub', sub);`,

    'Fastify hooks, within their scope': `
import Fastify from 'fastify';
import fp from 'fastify-plugin';
import { db } from './db';
const begin = async (request) => { request.trx = await db.transaction(); };
const app = Fastify();
app.get('/outside', () => CALL);
app.get('/own', { preHandler: [begin] }, () => CALL); // held
app.register(async (scope) => {
  scope.get('/inside', () => CALL); // held
  scope.addHook('onRequest', begin);
});
const shared = Fastify();
shared.register(fp(async (scope) => { scope.addHook('preHandler', begin); }));
shared.register(async (scope) => { scope.get('/a', () => CALL); }); // held
const late = Fastify();
late.addHook('onResponse', begin);
late.get('/a', () => CALL);`,

    'a tRPC middleware': `
import { initTRPC } from '@trpc/server';
import { db } from './db';
const t = initTRPC.create();
const atomic = t.procedure.use(t.middleware(({ next }) => db.transaction((trx) => next({ ctx: { trx } }))));
export const router = t.router({
  a: atomic.input(String).mutation(() => CALL), // held
  b: t.procedure.mutation(() => CALL),
  c: t.procedure.use((options) => db.transaction(() => options.next())).query(() => CALL), // held
});`,

    'a Nest interceptor': `
import { applyDecorators, Controller, Post, UseInterceptors } from '@nestjs/common';
import { DataSource } from 'typeorm';
class Atomic {
  constructor(private readonly source: DataSource) {}
  async intercept(context, next) {
    const runner = this.source.createQueryRunner();
    await runner.startTransaction();
    return next.handle().pipe(finalize(() => runner.release()));
  }
}
const InTransaction = () => applyDecorators(UseInterceptors(Atomic));
@Controller('a')
export class A {
  @Post('a') @UseInterceptors(Atomic) a() { return CALL; } // held
  @Post('b') @InTransaction() b() { return CALL; } // held
  @Post('c') c() { return CALL; }
}
@Controller('b') @UseInterceptors(Atomic)
export class B { @Post() a() { return CALL; } } // held`,

    'a global Nest interceptor': `
import { Controller, Module, Post } from '@nestjs/common';
import { APP_INTERCEPTOR } from '@nestjs/core';
import { Cron } from '@nestjs/schedule';
import { from, lastValueFrom } from 'rxjs';
import { db } from './db';
class Atomic { intercept(context, next) { return from(db.transaction(() => lastValueFrom(next.handle()))); } }
@Module({ providers: [{ provide: APP_INTERCEPTOR, useClass: Atomic }] })
export class App {}
@Controller('a')
export class A {
  @Post() a() { return CALL; } // held
  @Cron('* * * * *') b() { return CALL; }
}`,

    'middleware that chooses its routes': `
import { Hono } from 'hono';
import { inTransaction } from './db';
const app = new Hono();
app.use((c, next) => (c.req.path.startsWith('/admin') ? inTransaction(next) : next()));
app.get('/a', () => CALL);`,

    'a higher-order handler': `
import express from 'express';
import { db } from './db';
const atomic = (handler) => (request, response) => db.transaction((trx) => handler(request, response, trx));
express().post('/a', atomic(() => CALL)); // held
express().post('/b', () => CALL);`,

    'branches that the caller in the transaction does not take': `
import { db } from './db';
async function byKey(file) { if ('url' in file) await CALL; }
async function byFlag(id, { notify = true } = {}) { if (!notify) return; await CALL; }
async function byDefault(id, notify = false) { if (notify) await CALL; }
async function byKind(file) { switch (file.kind) { case 'bytes': return; case 'link': case 'url': await CALL; } }
async function fallsThrough(kind) { switch (kind) { case 'a': case 'b': await CALL; } } // held
async function taken(file) { if ('url' in file) await CALL; } // held
async function unknown(file) { if ('url' in file) await CALL; } // held
async function once(notify) { if (notify) await CALL; } // held
const passOn = (options) => byFlag(1, options);
async function both() { await once(false); await once(true); }
export const save = (file) => db.transaction(async () => {
  await byKey({ bytes: file });
  await passOn({ notify: false });
  await byDefault(1);
  await byKind({ kind: 'bytes' });
  await fallsThrough('a');
  await taken({ url: file });
  await unknown({ ...file });
  await both();
});`,
  }),
)('%s', (_, text) => {
  const files = filesIn(text.replaceAll('CALL', "fetch('https://a.example.com')") + DB);
  const { findings } = project(files);
  for (const [name, code] of Object.entries<string>(files)) {
    const held = code.split('\n').flatMap((line, index) => (line.endsWith('// held') ? index + 1 : []));
    const reported = findings(name).filter(({ rule }) => rule === 'call-in-transaction');
    expect(
      reported.map(({ line }) => line),
      name,
    ).toEqual(held);
  }
});
