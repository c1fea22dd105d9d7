import { expect, test } from 'vitest';
import { namesApart } from '../../server/src/lsp/site-names';
import { project } from '../support/project';
import { app, DB, risksIn, route } from './support';

const get = (host: string, options = '') => `await fetch('https://${host}.example.com/x'${options})`;
const within = (ms: number) => `, { signal: AbortSignal.timeout(${ms}) }`;
const hosts = (...names: string[]) => names.map((name) => `${name}.example.com`);

test('a held connection outranks busier routes, and a daily ping, a forgotten call and start-up come last', () => {
  const { risks, order } = risksIn({
    'db.ts': DB,
    'app.ts': app(
      `import { db } from './db';`,
      `${get('aboot')};`,
      `setInterval(async () => { ${get('bping')}; }, 86_400_000);`,
      route('/forget', `void fetch('https://cforgotten.example.com/x')`),
      ...['/a', '/b', '/c'].map((path) => route(path, 'await search()')),
      `async function search() { ${get('search')}; }`,
      route('/one', get('single')),
      route('/menu', `await db('menu').select()`),
      route(
        '/orders',
        `await db.transaction(async (trx) => { ${get('tax')}; await trx('orders').insert({}); })`,
      ),
    ),
  });
  expect(order.slice(0, 3)).toEqual(hosts('tax', 'search', 'single'));
  expect(order.slice(3).sort()).toEqual(hosts('aboot', 'bping', 'cforgotten'));
  expect(risks[0]!.why).toMatch(/inside a transaction.*one of the 5 connections/);
  expect(risks[0]!.alsoLost.map(({ entry }) => entry.name)).toContain('GET /menu');
  expect(risks[0]!.held).toMatchObject([{ kind: 'pool', size: 5 }]);
  const why = (name: string) => risks.find(({ dependency }) => dependency.startsWith(name))!.why;
  expect(why('bping')).toContain('runs every 24 h');
  expect(why('cforgotten')).toContain('not awaited');
  expect(why('aboot')).toContain('once for each process');
  expect(why('single')).not.toMatch(/a second/);
});

test('a daily job cannot fill a pool', () => {
  const { risks, order } = risksIn({
    'db.ts': DB,
    'app.ts': app(
      `import { db } from './db';`,
      `setInterval(() => db.transaction(async () => { ${get('nightly')}; }), 86_400_000);`,
      route('/menu', `await db('menu').select(); ${get('menu')}`),
    ),
  });
  expect(order).toEqual(hosts('menu', 'nightly'));
  expect(risks[1]!.alsoLost).toEqual([]);
  expect(risks[1]!.why).toContain('too few run at once');
});

test('a longer hold and a host that the request names rank higher', () => {
  const { order, risks } = risksIn({
    'app.ts': app(
      route('/a', get('brief', within(1000))),
      route('/b', get('long', within(25_000))),
      route('/c', get('endless')),
      route('/d', 'await fetch(req.query.url)'),
    ),
  });
  expect(order.slice(1)).toEqual(hosts('endless', 'long', 'brief'));
  expect(risks[0]!.why).toContain('names the host');
});

test('configured traffic decides between equal calls', () => {
  const routes = { 'GET /a': { perSecond: 0.1 }, 'GET /b': { perSecond: 40 } };
  const { order, risks } = risksIn({
    'seawall.json': JSON.stringify({ services: { shop: { folder: '.', routes } } }),
    'app.ts': app(route('/a', get('quiet')), route('/b', get('busy'))),
  });
  expect(order).toEqual(hosts('busy', 'quiet'));
  expect(risks[0]!.why).toContain('GET /b runs 40 times a second (configured)');
});

test('measured traffic decides too, and a route that the traces never show comes last', () => {
  const seen = (perSecond: number) => ({ requests: 100, perSecond, by: 'traces' });
  const figures = {
    routes: { 'GET /b': seen(0.2), 'GET /c': seen(0.5), 'GET /d': seen(50) },
    dependencies: { 'cached.example.com': { calls: 90, successes: 90, perSecond: 0.3, by: 'traces' } },
  };
  const { order, risks } = risksIn({
    'seawall-measurements.json': JSON.stringify({ version: 1, services: { '.': figures } }),
    'app.ts': app(
      route('/a', get('unseen')),
      route('/b', get('quiet')),
      route('/c', get('busy')),
      route('/d', get('cached')),
    ),
  });
  expect(order).toEqual(hosts('busy', 'cached', 'quiet', 'unseen'));
  expect(risks[0]!.why).toContain('GET /c runs every 2 s (measured)');
});

test('one client is one risk, fixed where it is made', () => {
  const { risks } = risksIn({
    'client.ts': `import axios from 'axios';\nexport const api = axios.create({ baseURL: 'https://stock.example.com' });`,
    'a.ts': app(`import { api } from './client';`, route('/a', `await api.get('/a')`)),
    'b.ts': app(`import { api } from './client';`, route('/b', `await api.get('/b')`)),
  });
  expect(risks).toMatchObject([
    { place: 'client.ts:2', cause: 'timeout', calls: [{}, {}], routes: [{}, {}] },
  ]);
});

test('one wrapper is one risk, named after the host that does the most harm', () => {
  const { risks } = risksIn({
    'http.ts': `export function load(url: string) {\n  return fetch(url);\n}`,
    'app.ts': app(
      `import { load } from './http';`,
      route('/a', `await load('https://rare.example.com/a')`),
      route('/b', `await load('https://usual.example.com/b')`),
      route('/c', `await load('https://usual.example.com/c')`),
    ),
  });
  expect(risks).toMatchObject([{ place: 'http.ts:2', dependency: 'usual.example.com', calls: [{}, {}, {}] }]);
  expect(risks[0]!.why).toContain('also reaches rare.example.com');
});

test('a fan-out is the place to fix only if most entry points pass through it', () => {
  const causeWith = (...others: string[]) =>
    risksIn({
      'app.ts': app(
        `async function load(id) { ${get('items', within(1000))}; }`,
        route('/all', 'await Promise.all(req.body.ids.map((id) => load(id)))'),
        ...others.map((path) => route(path, 'await load(1)')),
      ),
    }).risks.map(({ cause, place }) => `${cause} ${place}`);
  expect(causeWith()).toEqual(['load app.ts:4']);
  expect(causeWith('/a', '/b')).toEqual(['isolation app.ts:3']);
});

test('a call with a timeout, a breaker and a bulkhead is no risk', () => {
  const { order } = risksIn({
    'app.ts': app(
      `import { bulkhead, circuitBreaker, ConsecutiveBreaker, handleAll, wrap } from 'cockatiel';`,
      `const policy = wrap(bulkhead(5, 0), circuitBreaker(handleAll, { halfOpenAfter: 10_000, breaker: new ConsecutiveBreaker(5) }));`,
      route('/a', `await policy.execute(async () => ${get('safe', within(1000))})`),
      route('/b', get('bare')),
    ),
  });
  expect(order).toEqual(hosts('bare'));
});

test('an unknown timeout is not called missing', () => {
  const { risks, order } = risksIn({
    'app.ts': app(
      `import { options } from 'elsewhere';`,
      route('/a', get('unknown', ', options')),
      route('/b', get('bare')),
    ),
  });
  expect(order).toEqual(hosts('bare', 'unknown'));
  expect(risks[1]!.cause).toBe('isolation');
  expect(risks[1]!.summary + risks[1]!.why).not.toMatch(/no timeout|for ever/);
});

test('ignore comments and rules that are off are respected', () => {
  const rules = { 'missing-breaker': 'off', 'missing-bulkhead': 'off' };
  const { order, risks } = risksIn({
    'seawall.json': JSON.stringify({ rules }),
    'app.ts': app(
      '// seawall-ignore missing-timeout -- it is on this machine',
      route('/a', get('ignored')),
      route('/b', get('bare')),
    ),
  });
  expect(order).toEqual(hosts('bare'));
  expect(risks[0]!.why).not.toMatch(/breaker|bulkhead/);
});

test('an unbounded store client is a risk, and a bounded one is not', () => {
  const { risks } = risksIn({
    'a.ts': `import { Pool } from 'pg';\nexport const pool = new Pool({ max: 4 });`,
    'b.ts': `import { Pool } from 'pg';\nexport const pool = new Pool({ connectionTimeoutMillis: 1000 });`,
  });
  expect(risks).toMatchObject([{ dependency: 'PostgreSQL', cause: 'client', place: 'a.ts:2', calls: [] }]);
  expect(risks[0]!.fix).toContain('connectionTimeoutMillis');
});

test("the side bar's rows are named by function, or else by request or line", () => {
  const { calls, reviewer } = project({
    'api.ts': `export class Films {
  async getFilm() { await fetch('https://films.example.com/film'); }
  async getBoth() {
    await fetch('https://films.example.com/cast');
    await fetch('https://films.example.com/crew');
    await fetch('https://films.example.com/crew');
  }
}`,
  });
  const names = namesApart(calls('api.ts'), ({ at }) => reviewer.workspace.position(at.file, at.start).line);
  expect(names).toEqual(['getFilm', 'GET /cast', 'getBoth:5', 'getBoth:6']);
});
