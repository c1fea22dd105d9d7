import { describe, expect, test } from 'vitest';
import { applicationOf } from '../../server/src/resources/application';
import { type Files, project } from '../support/project';

function serviceOf(files: Files) {
  const made = project({ 'package.json': '{ "name": "shop" }', ...files });
  const read = () => applicationOf(made.reviewer)[0]!;
  const users = () =>
    read()
      .routes.filter(({ uses }) => uses.length > 0)
      .map(({ entry }) => entry.name)
      .sort();
  return { ...made, ...read(), users };
}

const PAY = `await fetch('https://pay.example.com');`;
const EXPRESS = `import express from 'express';\nconst app = express();\n`;
const DB = `import { Pool } from 'pg';\nexport const pool = new Pool();\nexport const version = () => 1;`;

describe('a route needs a pool', () => {
  test('through imports, index files and named handlers, and not through their neighbours', () => {
    const { users } = serviceOf({
      'db.ts': DB,
      'menu.ts': `import * as db from './db';
export const menu = { list: () => again(), title: () => db.version() };
function again() { return Math.random() > 0.5 ? menu.list() : db.pool.query('SELECT 1'); }`,
      'index.ts': `export * from './menu';`,
      'app.ts': `${EXPRESS}import { menu } from './index';
const show = async () => menu.list();
app.get('/inline', () => menu.list());
app.get('/named', wrap(show));
app.get('/title', () => menu.title());`,
    });
    expect(users()).toEqual(['GET /inline', 'GET /named']);
  });

  test('in CommonJS, with a tagged query', () => {
    const { users } = serviceOf({
      'db.js': `const postgres = require('postgres');\nconst sql = postgres();\nmodule.exports = { sql, now: () => 1 };`,
      'app.js': `const { sql, now } = require('./db');\nconst app = require('express')();
app.get('/menu', () => sql\`SELECT 1\`);\napp.get('/now', () => now());`,
    });
    expect(users()).toEqual(['GET /menu']);
  });

  test('through injected services and interfaces, method by method', () => {
    const { users, resources } = serviceOf({
      'module.ts': `import { TypeOrmModule } from '@nestjs/typeorm';\nTypeOrmModule.forRoot({ type: 'postgres', poolSize: 4 });`,
      'menus.ts': `import { Repository } from 'typeorm';
export interface Menus { list(): unknown; title(): string }
export class StoredMenus implements Menus {
  constructor(private readonly rows: Repository<object>) {}
  list() { return this.rows.find(); }
  title() { return 'Menu'; }
}`,
      'controller.ts': `import { Controller, Get } from '@nestjs/common';\nimport { Menus } from './menus';
@Controller() export class MenuController {
  constructor(private readonly menus: Menus) {}
  @Get('menu') menu() { return this.menus.list(); }
  @Get('title') title() { return this.menus.title(); }
}`,
    });
    expect(users()).toEqual(['GET /menu']);
    expect(resources).toMatchObject([{ kind: 'pool', size: 4, origin: 'read' }]);
  });

  test('and not the other pool beside it', () => {
    const { routes, resources } = serviceOf({
      'app.ts': `${EXPRESS}import { Pool } from 'pg';
const main = new Pool({ max: 3 });\nconst reports = new Pool({ max: 2 });
app.get('/a', () => main.query(''));\napp.get('/b', () => reports.query(''));`,
    });
    expect(
      routes.map(({ uses }) => uses.map((id) => resources.find((each) => each.id === id)!.size)),
    ).toEqual([[3], [2]]);
  });

  test('until an edit of another file takes the query away', () => {
    const { users, reviewer, root } = serviceOf({
      'db.ts': `${DB}\nexport const load = () => pool.query('');`,
      'app.ts': `${EXPRESS}import { load } from './db';\napp.get('/menu', () => load());`,
    });
    expect(users()).toEqual(['GET /menu']);
    reviewer.workspace.setUnsaved(`${root}/db.ts`, `${DB}\nexport const load = () => [];`);
    expect(users()).toEqual([]);
  });
});

test.each([
  [`import { Worker } from 'bullmq'; new Worker('a', run, { concurrency: 4 });`, 4, 'read'],
  [
    `import { Worker } from 'bullmq'; new Worker('a', run, { concurrency: +process.env.N });`,
    undefined,
    undefined,
  ],
  [`import Queue from 'bull'; new Queue('a').process('named', run);`, 1, 'default'],
  [`import Queue from 'bull'; new Queue('a').process('named', 3, run);`, 3, 'read'],
  [`import Agenda from 'agenda'; new Agenda().define('a', run);`, 5, 'default'],
  [
    `import { Kafka } from 'kafkajs'; new Kafka({}).consumer({}).run({ eachMessage: async () => run() });`,
    1,
    'default',
  ],
  [
    `import amqp from 'amqplib'; const channel = await (await amqp.connect('')).createChannel(); channel.prefetch(6); channel.consume('a', run);`,
    6,
    'read',
  ],
  [
    `import { Processor, WorkerHost } from '@nestjs/bullmq'; @Processor('a') class A extends WorkerHost { process() { return run(); } }`,
    1,
    'default',
  ],
])('a worker: %s', (source, size, origin) => {
  const { resources, routes } = serviceOf({ 'app.ts': `${source}\nasync function run() { ${PAY} }` });
  expect(resources).toMatchObject([{ kind: 'worker', size, origin }]);
  expect(routes[0]!.calls[0]!.holds).toEqual([resources[0]!.id]);
});

test.each([
  [`const dispatcher = new Agent({ connections: 4 });`, '', [4]],
  ['', `const dispatcher = new Agent({ connections: 4 });`, []],
])('an agent limits calls only if they share it', (outside, inside, sizes) => {
  const { resources } = serviceOf({
    'app.ts': `${EXPRESS}import { Agent } from 'undici';\n${outside}
app.get('/a', async () => { ${inside} await fetch('https://pay.example.com', { dispatcher }); });`,
  });
  expect(resources.map(({ size }) => size)).toEqual(sizes);
});

describe("the server's deadline", () => {
  const ROUTES = `app.get('/api/a', () => {});\napp.get('/b', () => {});\n`;
  const TIMEOUT = `${EXPRESS}import timeout from 'connect-timeout';\n`;
  const FASTIFY = `import Fastify from 'fastify';\n`;
  test.each([
    [`${EXPRESS}${ROUTES}const server = app.listen(80);\nserver.setTimeout(5000);`, [5000, 5000]],
    [`${EXPRESS}${ROUTES}const server = app.listen(80);\nserver.timeout = 6000;`, [6000, 6000]],
    [`${TIMEOUT}app.use(timeout('3s'));\n${ROUTES}`, [3000, 3000]],
    [`${TIMEOUT}app.use('/api', timeout('3s'));\n${ROUTES}`, [3000, undefined]],
    [`${TIMEOUT}app.get('/a', () => {});\napp.get('/b', timeout(900), () => {});`, [undefined, 900]],
    [`${FASTIFY}const app = Fastify({ connectionTimeout: 7000 });\n${ROUTES}`, [7000, 7000]],
    [`${FASTIFY}const app = Fastify({ requestTimeout: 7000 });\n${ROUTES}`, [undefined, undefined]],
  ])('%s', (source, deadlines) =>
    expect(serviceOf({ 'app.ts': source }).routes.map(({ deadline }) => deadline?.ms)).toEqual(deadlines),
  );
});

describe('a platform', () => {
  const app = `${EXPRESS}app.get('/a', async () => { ${PAY} });`;
  const knative = (metadata: string, spec: string) =>
    `apiVersion: serving.knative.dev/v1\nkind: Service\nmetadata: { ${metadata} }\nspec: { template: { spec: { ${spec} } } }\n`;
  const CLOUD_RUN = 'annotations: { run.googleapis.com/ingress: all }';

  test.each([
    [`\uFEFF${knative(CLOUD_RUN, 'containerConcurrency: 12').replaceAll('\n', '\r\n')}`, [[12, 'read']]],
    [knative(CLOUD_RUN, ''), [[80, 'default']]],
    [knative('', 'containerConcurrency: 0'), []],
    [knative('', 'containerConcurrency: {{ .Values.n'), []],
    [`steps:\n  - args: ['run', 'deploy', 'shop', '--concurrency', '30']`, [[30, 'read']]],
  ])('%s', (text, limits) => {
    const { resources } = serviceOf({ 'app.ts': app, 'deploy/run.yaml': text });
    expect(resources.map(({ size, origin }) => [size, origin])).toEqual(limits);
  });

  test('limits each serverless function apart', () => {
    const handler = `export const handler = async () => { ${PAY} };`;
    const { routes, resources } = serviceOf({
      'a.ts': handler,
      'b.ts': handler,
      'serverless.yml': `functions:\n  a: { handler: a.handler, reservedConcurrency: 5, timeout: 20, role: !Ref Role }\n  b: { handler: b.handler }`,
    });
    expect(resources).toMatchObject([{ kind: 'platform', size: 5 }]);
    expect(routes.map(({ uses, deadline }) => [uses.length, deadline?.ms])).toEqual([
      [1, 20_000],
      [0, 6000],
    ]);
  });
});
